import { HeardTime } from '../sync/heard-time.js';
import type { Warning } from '../time/warning.js';
import { claimAudioSession } from './audio-session.js';
import type { Host } from './host.js';
import { Unlocker } from './unlocker.js';

/** A context that is allowed to start has done so by now, in seconds of frames that were really drawn. */
const START_GRACE = 0.4;
/** A running device that renders nothing for this long past its own buffer has frozen. */
const FROZEN_AFTER = 0.25;
/** A blocked main thread hears no news of the device, so a long frame counts as no more than this. */
const LONGEST_WATCHED_FRAME = 0.05;

const BLOCKED: Warning = {
  code: 'autoplay-blocked',
  message:
    'The browser blocked autoplay, so the picture runs on frame time. The sound joins at the first click or key press; call play() from one to have it from the start.',
};
const SUSPENDED: Warning = {
  code: 'audio-suspended',
  message:
    'The AudioContext is suspended or interrupted, so the picture runs on frame time. The sound joins when the context resumes.',
};
const CLOSED: Warning = {
  code: 'audio-unavailable',
  message: 'The AudioContext is closed, so the picture runs on frame time. Make a new mixer.',
};
const FROZEN: Warning = {
  code: 'audio-stalled',
  message: 'The audio device has stalled, so the picture runs on frame time. The sound joins when the device goes on.',
};

/** An AudioContext as a clock that may fail: what is being heard, and if nothing is, why. */
export class Device {
  readonly heardTime: HeardTime;

  readonly #unlocker: Unlocker;
  readonly #releaseSession = claimAudioSession();
  /** Set from a call of `wake` until the context runs; a suspended context is then starting, not stopped. */
  #isWaking = false;
  #hasMoved = false;
  #stillSeconds = 0;
  #currentTime = 0;
  #watchedMs = 0;

  constructor(
    readonly context: AudioContext,
    private readonly host: Host,
    unlocks: boolean,
  ) {
    this.heardTime = new HeardTime(context, { now: () => host.now() });
    this.#unlocker = new Unlocker(context, host, unlocks);
  }

  /** Whether sound is known not to be coming for now. */
  get hasFailed(): boolean {
    const { state, baseLatency = 0 } = this.context as Partial<AudioContext>;
    if (state === 'running') return this.#hasMoved && this.#stillSeconds > FROZEN_AFTER + baseLatency;
    if (state === 'closed' || !this.#isWaking || this.#unlocker.wasRefused) return true;
    return this.#stillSeconds > START_GRACE && !this.host.mayAutoplay();
  }

  /** Whether it is not rendering, so that a fade begun now would be heard only much later. */
  get isStopped(): boolean {
    return this.context.state !== 'running' || this.hasFailed;
  }

  /** Why nothing is heard, supposing that the device is at fault. */
  explain(): Warning {
    const { state, currentTime } = this.context;
    if (state === 'running') return FROZEN;
    if (state === 'closed') return CLOSED;
    return state === 'suspended' && currentTime === 0 ? BLOCKED : SUSPENDED;
  }

  /** Starts the context, now or at the player's next gesture. */
  wake(): void {
    const { state } = this.context;
    if (state === 'running' || state === 'closed') return;
    this.#isWaking = true;
    this.#hasMoved = false;
    this.#stillSeconds = 0;
    this.#unlocker.unlock();
  }

  dispose(): void {
    this.#unlocker.dispose();
    this.#releaseSession();
  }

  /** Notes whether the device has moved. Call it once a frame. */
  watch(nowMs: number): void {
    const { state, currentTime } = this.context;
    const seconds = Math.min(LONGEST_WATCHED_FRAME, Math.max(0, nowMs - this.#watchedMs) / 1000);
    const moved = currentTime > this.#currentTime;
    this.#watchedMs = Math.max(nowMs, this.#watchedMs);
    this.#currentTime = currentTime;
    this.#stillSeconds = moved ? 0 : this.#stillSeconds + seconds;
    this.#hasMoved = state === 'running' && (this.#hasMoved || moved);
    this.#isWaking &&= state !== 'running';
  }
}
