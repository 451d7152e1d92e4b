import type { Warning } from '../time/warning.js';
import { HeardTime } from './heard-time.js';
import type { EngineContext } from './polled-engine.js';
import { STALL_SECONDS } from './watchdog.js';

declare const navigator: { readonly userActivation?: { readonly hasBeenActive: boolean } } | undefined;

/** A context that is allowed to start has done so by now, in seconds of frames that were really drawn. */
const START_GRACE = 0.4;
/** A blocked main thread hears no news of the device, so a long frame counts as no more than this. */
const LONGEST_WATCHED_FRAME = 0.05;

const STARTING: Warning = {
  code: 'audio-timeout',
  message: 'The AudioContext did not start in time, so the picture runs on frame time. The sound joins when it does.',
};
const BLOCKED: Warning = {
  code: 'autoplay-blocked',
  message:
    'The browser keeps the AudioContext from starting, so the picture runs on frame time. The sound joins at the first click or key press; call play() from one to have it from the start.',
};
const SUSPENDED: Warning = {
  code: 'audio-suspended',
  message:
    'The AudioContext is suspended or interrupted, so the picture runs on frame time. The sound joins when the context resumes.',
};
const CLOSED: Warning = {
  code: 'audio-unavailable',
  message: 'The AudioContext is closed, so the picture runs on frame time. Make the sound and its clock on a new one.',
};
const FROZEN: Warning = {
  code: 'audio-stalled',
  message: 'The audio device has stalled, so the picture runs on frame time. The sound joins when the device goes on.',
};

/** The AudioContext under another engine: which of its times is at the ear, and if none is, why. */
export class PolledContext {
  readonly #heardTime: HeardTime;
  /** Set from `wake` until the context runs. One that the game suspends after that is not resumed behind its back. */
  #isWaking = false;
  #hasMoved = false;
  #stillSeconds = 0;
  #currentTime: number;

  constructor(private readonly context: EngineContext) {
    this.#heardTime = new HeardTime(context);
    this.#currentTime = context.currentTime;
  }

  get isRunning(): boolean {
    return this.context.state === 'running';
  }

  /** The latency that the context claims, in seconds. */
  get latency(): number {
    return (this.context.outputLatency ?? 0) + (this.context.baseLatency ?? 0) || 0;
  }

  /** The context time at the ear. A device that is starting has told of none yet, so its latency is taken on trust. */
  heardAt(ms: number): number {
    return this.#heardTime.at(ms) ?? this.context.currentTime - this.latency;
  }

  wake(): void {
    this.#stillSeconds = 0;
    this.#isWaking = !this.isRunning;
    this.unlock();
  }

  /** To be called inside a gesture. `resume` may reject or never settle; the state tells all that matters. */
  unlock(): void {
    const { context } = this;
    if (context.state !== 'interrupted' && !(context.state === 'suspended' && this.#isWaking)) return;
    Promise.resolve(context.resume()).catch(() => undefined);
  }

  /** Why the context makes no sound, if it makes none. Call it once a frame. */
  watch(frameSeconds: number): Warning | undefined {
    const { state, currentTime, baseLatency = 0 } = this.context;
    const moved = currentTime > this.#currentTime;
    this.#currentTime = currentTime;
    this.#stillSeconds = moved ? 0 : this.#stillSeconds + Math.min(frameSeconds, LONGEST_WATCHED_FRAME);
    this.#hasMoved = state === 'running' && (this.#hasMoved || moved);
    this.#isWaking &&= state !== 'running';

    if (state === 'running')
      return this.#hasMoved && this.#stillSeconds > STALL_SECONDS + baseLatency ? FROZEN : undefined;
    if (state === 'closed') return CLOSED;
    if (state !== 'suspended' || !this.#isWaking) return SUSPENDED;
    const hasHadGesture = typeof navigator !== 'undefined' && navigator.userActivation?.hasBeenActive;
    return this.#stillSeconds > START_GRACE && !hasHadGesture ? BLOCKED : STARTING;
  }
}
