import { FALLS_BACK, type Warning } from '../../core/index.js';
import { STALL_SECONDS } from '../follower/stall-watchdog.js';
import type { FrameLength } from './clock-source.js';
import type { DeviceClock } from './heard-time/heard-time.js';

/** A context that is allowed to start has done so by now, in seconds of frames that were really drawn. */
const START_GRACE = 0.4;
/** A blocked main thread hears no news of the device, so a long frame counts as no more than this. */
const LONGEST_WATCHED_FRAME = 0.05;

const BLOCKED: Warning = {
  code: 'autoplay-blocked',
  message: `The browser blocked autoplay, ${FALLS_BACK}. The sound joins at the first click or key press; call play() from one to have it from the start.`,
};
export const SUSPENDED: Warning = {
  code: 'audio-suspended',
  message: `The AudioContext is suspended or interrupted, ${FALLS_BACK}. The sound joins when the context resumes.`,
};
export const CLOSED: Warning = {
  code: 'audio-unavailable',
  message: `The AudioContext is closed, ${FALLS_BACK}. Make a new one, and a new mixer or clock on it.`,
};
const FROZEN: Warning = {
  code: 'audio-stalled',
  message: `The audio device has stalled, ${FALLS_BACK}. The sound joins when the device goes on.`,
};

/** Tells an AudioContext that is starting from one that has failed, and says how it has. */
export class ContextWatch {
  /** Set from a call of `wake` until the context runs; a suspended context is then starting, not stopped. */
  isWaking = false;

  /** Whether the browser has allowed a start at any time since `wake`. In WebKit a gesture allows it only briefly. */
  #wasAllowed = false;
  #hasMoved = false;
  #stillSeconds = 0;
  /** A field that starts as undefined would allocate for each number that is stored in it. */
  #currentTime = 0;

  constructor(
    private readonly context: DeviceClock,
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

  /** Why nothing is heard, supposing that the context is at fault. */
  explain(): Warning {
    const { state, currentTime } = this.context;
    if (state === 'running') return FROZEN;
    if (state === 'closed') return CLOSED;
    return state === 'suspended' && (currentTime === 0 || this.#isBlocked) ? BLOCKED : SUSPENDED;
  }

  /** Notes that sound is wanted. Gives whether the context has to be resumed for it. */
  wake(): boolean {
    const { state } = this.context;
    if (state === 'running' || state === 'closed') return false;
    const isAllowed = this.mayAutoplay();
    // A context that is known to be blocked gets no second grace, so the picture starts at once.
    if (isAllowed || !this.#isBlocked) this.#stillSeconds = 0;
    this.#wasAllowed = isAllowed;
    this.#hasMoved = false;
    return (this.isWaking = true);
  }

  /** Call it once a frame. */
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
