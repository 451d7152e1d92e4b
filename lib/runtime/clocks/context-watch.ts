import { NoSoundWarning, type Warning } from '../../core/index.js';
import { STALL_SECONDS } from '../follower/stall-watchdog.js';
import type { FrameLength } from './clock-source.js';
import type { DeviceClock } from './device-clock.js';

/** A context that is allowed to start does so within this many seconds of drawn frames. */
const START_GRACE = 0.4;
/** A blocked main thread gets no news of the device, so a long frame counts as only this many seconds. */
const LONGEST_WATCHED_FRAME = 0.05;

export const BLOCKED = /* @__PURE__ */ new NoSoundWarning(
  'autoplay-blocked',
  (consequence) =>
    `The browser blocked autoplay, ${consequence}. The sound joins at the first click or key press; call play() from one to have it from the start.`,
);
export const SUSPENDED = /* @__PURE__ */ new NoSoundWarning(
  'audio-suspended',
  (consequence) =>
    `The AudioContext is suspended or interrupted, ${consequence}. The sound joins when the context resumes.`,
);
export const CLOSED = /* @__PURE__ */ new NoSoundWarning(
  'audio-unavailable',
  (consequence) => `The AudioContext is closed, ${consequence}. Make a new one, and a new mixer or clock on it.`,
);
const FROZEN = /* @__PURE__ */ new NoSoundWarning(
  'audio-stalled',
  (consequence) => `The audio device has stalled, ${consequence}. The sound joins when the device goes on.`,
);

/** Tells an AudioContext that is starting from one that has failed, and gives the reason for a failure. */
export class ContextWatch {
  /** True from a call of `wake` until the context runs. A suspended context counts as starting meanwhile. */
  protected isWaking = false;

  /** Whether the browser has allowed a start at any time since `wake`. In WebKit a gesture allows it only briefly. */
  #wasAllowed = false;
  #hasMoved = false;
  #stillSeconds = 0;
  /**
   * The context time at the last frame. It starts as 0, since a field that starts undefined allocates at each write.
   */
  #currentTime = 0;

  constructor(
    protected readonly context: DeviceClock,
    private readonly mayAutoplay: () => boolean,
  ) {
    this.#currentTime = context.currentTime;
  }

  /** Whether sound is known not to be coming for now. */
  get hasFailed(): boolean {
    const { state, baseLatency = 0 } = this.context;
    if (state === 'running') return this.#hasMoved && this.#stillSeconds > STALL_SECONDS + baseLatency;
    return state !== 'suspended' || !this.isWaking || this.#isBlocked;
  }

  get #isBlocked(): boolean {
    return this.isWaking && this.#stillSeconds > START_GRACE && !this.#wasAllowed;
  }

  /** The reason for silence, supposing that the context is the cause. */
  explain(): Warning {
    const { state, currentTime } = this.context;
    if (state === 'running') return FROZEN;
    if (state === 'closed') return CLOSED;
    return state === 'suspended' && (currentTime === 0 || this.#isBlocked) ? BLOCKED : SUSPENDED;
  }

  /** Records that sound is wanted, and returns whether the context has to be resumed. */
  wake(): boolean {
    const { state } = this.context;
    if (state === 'running' || state === 'closed') return false;
    const isAllowed = this.mayAutoplay();
    // A context that is known to be blocked gets no second grace period, so the picture starts at once.
    if (isAllowed || !this.#isBlocked) this.#stillSeconds = 0;
    this.#wasAllowed = isAllowed;
    this.#hasMoved = false;
    return (this.isWaking = true);
  }

  /** Records whether the context's time has advanced, and for how long it has stood still. Call this once a frame. */
  observe(frame: FrameLength): void {
    const { state, currentTime } = this.context;
    const moved = currentTime > this.#currentTime;
    this.#currentTime = currentTime;
    this.#stillSeconds = moved ? 0 : this.#stillSeconds + Math.min(frame.seconds, LONGEST_WATCHED_FRAME);
    this.#hasMoved = state === 'running' && (this.#hasMoved || moved);
    this.isWaking &&= state !== 'running';
    this.#wasAllowed ||= this.isWaking && this.mayAutoplay();
  }
}
