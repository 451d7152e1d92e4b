/** The parts of `navigator` that concern the microphone. An insecure page has no `mediaDevices`. */
export interface MicrophoneAccess {
  readonly mediaDevices?: Partial<Pick<MediaDevices, 'getUserMedia'>>;
  readonly permissions?: Pick<Permissions, 'query'>;
}

/**
 * Tells whether the game is using the microphone. Browsers have no event for that, so between `start` and `stop` the
 * game's calls of `getUserMedia` pass through this class, with their arguments and results unchanged.
 */
export class MicrophoneWatch {
  #pendingRequests = 0;
  #tracks: MediaStreamTrack[] = [];
  #hasSeenRequest = false;
  /** Whether the page got the microphone before `start`. In that case there is no way to know when it is closed. */
  #wasGrantedUnseen = false;
  #unwrap: (() => void) | undefined;

  /** `onChange` is called before each request reaches the browser, and again when the browser has answered it. */
  constructor(
    private readonly navigator: MicrophoneAccess,
    private readonly onChange: () => void,
  ) {}

  get mayBeInUse(): boolean {
    this.#tracks = this.#tracks.filter((track) => track.readyState !== 'ended');
    return this.#pendingRequests > 0 || this.#tracks.length > 0 || this.#wasGrantedUnseen;
  }

  start(): void {
    const devices = this.navigator.mediaDevices;
    const original = devices?.getUserMedia;
    if (!devices || !original) return;
    const wasOwnProperty = Object.hasOwn(devices, 'getUserMedia');
    const wrapper: MediaDevices['getUserMedia'] = (...args) => {
      const request = (): Promise<MediaStream> => original.apply(devices, args);
      return args[0]?.audio ? this.#follow(request) : request();
    };
    devices.getUserMedia = wrapper;
    this.#unwrap = () => {
      // Another library has wrapped the method since, and still calls this wrapper.
      if (devices.getUserMedia !== wrapper) return;
      if (wasOwnProperty) devices.getUserMedia = original;
      else delete devices.getUserMedia;
    };
    void this.checkPermission();
  }

  stop(): void {
    this.#unwrap?.();
    this.#unwrap = undefined;
  }

  /** Checks whether the microphone was opened before `start`. Trust `mayBeInUse` only after the promise resolves. */
  checkPermission(): Promise<void> | undefined {
    if (this.#hasSeenRequest || this.#wasGrantedUnseen) return undefined;
    return this.navigator.permissions?.query({ name: 'microphone' }).then(
      ({ state }) => void (this.#wasGrantedUnseen ||= state === 'granted'),
      () => undefined, // The browser does not know this permission.
    );
  }

  async #follow(request: () => Promise<MediaStream>): Promise<MediaStream> {
    this.#hasSeenRequest = true;
    this.#pendingRequests++;
    this.onChange();
    try {
      const stream = await request();
      this.#tracks.push(...stream.getAudioTracks());
      return stream;
    } finally {
      this.#pendingRequests--;
      this.onChange();
    }
  }
}
