/**
 * Tells whether the game is using the microphone. Browsers have no event for that, so between `start` and `stop` the
 * game's calls of `getUserMedia` pass through this class, with their arguments and results unchanged.
 */
export class MicrophoneWatch {
  #users = 0;
  /** The game's requests and this class's permission checks that the browser has not answered yet. */
  #unanswered = 0;
  #tracks: MediaStreamTrack[] = [];
  #hasSeenRequest = false;
  /** Whether the page got the microphone before `start`. If so, we cannot see when the game stops using it. */
  #wasGrantedUnseen = false;
  #unwrap: (() => void) | undefined;

  /** `onChange` is called before each request reaches the browser, and again when the browser has answered it. */
  constructor(private readonly onChange: () => void) {}

  get mayBeInUse(): boolean {
    this.#tracks = this.#tracks.filter((track) => track.readyState !== 'ended');
    return this.#unanswered > 0 || this.#tracks.length > 0 || this.#wasGrantedUnseen;
  }

  /** Each mixer calls this, and later `stop`. The watch lasts until the last mixer has stopped it. */
  start(): void {
    // An insecure page has no `mediaDevices`.
    const devices = navigator.mediaDevices as Partial<Pick<MediaDevices, 'getUserMedia'>> | undefined;
    const original = devices?.getUserMedia;
    if (this.#users++ > 0 || !devices || !original) return;
    const wasOwnProperty = Object.hasOwn(devices, 'getUserMedia');
    const wrapper: MediaDevices['getUserMedia'] = (...args) => {
      if (!args[0]?.audio) return original.apply(devices, args);
      this.#hasSeenRequest = true;
      return this.#ask(async () => {
        const stream = await original.apply(devices, args);
        this.#tracks.push(...stream.getAudioTracks());
        return stream;
      });
    };
    devices.getUserMedia = wrapper;
    this.#unwrap = () => {
      // Another library has wrapped the method since, and still calls this wrapper.
      if (devices.getUserMedia !== wrapper) return;
      if (wasOwnProperty) devices.getUserMedia = original;
      else delete devices.getUserMedia;
    };
    this.checkPermission();
  }

  stop(): void {
    if (--this.#users === 0) this.#unwrap?.();
  }

  /** Checks whether the microphone was opened before `start`. Until the answer comes, `mayBeInUse` is true. */
  checkPermission(): void {
    const { permissions } = navigator as Partial<Navigator>;
    if (!permissions || this.#hasSeenRequest || this.#wasGrantedUnseen) return;
    this.#ask(async () => {
      if ((await permissions.query({ name: 'microphone' })).state === 'granted') this.#wasGrantedUnseen = true;
    }).catch(() => undefined); // The browser does not know this permission.
  }

  async #ask<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    this.#unanswered++;
    this.onChange();
    try {
      return await request();
    } finally {
      this.#unanswered--;
      this.onChange();
    }
  }
}
