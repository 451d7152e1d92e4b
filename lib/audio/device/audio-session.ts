import { MicrophoneWatch } from './microphone-watch.js';

/** Safari's `navigator.audioSession`. */
interface AudioSession {
  type: string;
}

/**
 * On iOS the silent switch mutes Web Audio unless the page's audio session has the type `playback`. Under that type
 * Safari refuses `getUserMedia`, and ends the microphone tracks that are open. So this class sets the type only while
 * something plays, the game has chosen no type, and the microphone is not in use. All mixers of a page share one
 * instance.
 */
export class SharedAudioSession {
  readonly microphone = new MicrophoneWatch(() => this.#update());
  readonly #playing = new Set<object>();
  /** Whether this class, and not the game, set the type. */
  #hasSetType = false;

  constructor(private readonly session: AudioSession) {}

  setPlaying(playback: object, isPlaying: boolean): void {
    if (isPlaying && this.#playing.size === 0) this.microphone.checkPermission();
    if (isPlaying) this.#playing.add(playback);
    else this.#playing.delete(playback);
    this.#update();
  }

  #update(): void {
    const { session } = this;
    const isWanted = this.#playing.size > 0 && !this.microphone.mayBeInUse;
    this.#hasSetType &&= session.type === 'playback';
    if (isWanted ? session.type !== 'auto' : !this.#hasSetType) return;
    session.type = isWanted ? 'playback' : 'auto';
    this.#hasSetType = isWanted;
  }
}

const shared = /* @__PURE__ */ new WeakMap<AudioSession, SharedAudioSession>();

/** The page's audio session, or undefined in a browser that has none. */
export function sharedAudioSession(): SharedAudioSession | undefined {
  if (typeof navigator === 'undefined') return undefined;
  const { audioSession } = navigator as { audioSession?: AudioSession };
  if (!audioSession) return undefined;
  if (!shared.has(audioSession)) shared.set(audioSession, new SharedAudioSession(audioSession));
  return shared.get(audioSession);
}
