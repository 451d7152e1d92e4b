import { EPSILON } from '../../core/index.js';

/** If the sound stands still, the picture waits for up to this many seconds. */
export const STALL_SECONDS = 0.25;
/** A frame longer than this, in seconds, is a hitch. The page gets no news of the sound during a hitch. */
export const HITCH_SECONDS = 0.1;
/** The display lead varies with the frame rate and shifts the position, so a move must be larger than this, in seconds. */
const LEAST_MOVE = 0.002;

/** Times how long the sound has stood still, and how long the picture has held for sound that is behind it. */
export class StallWatchdog {
  /** Whether the position moved forward in the last frame. */
  moved = false;
  /** Whether the position has moved since the sound was last told to start. */
  hasMoved = false;
  /** Whether {@link isLost} has ever been true, as it is for a short file that loops. */
  wasLost = false;

  /** The position at the last move, or the lowest position since then. */
  #position: number | undefined;
  #stillSeconds = 0;
  /** Stall time that came from a hitch. The sound may have advanced unseen, so it counts only from the next frame on. */
  #unconfirmedSeconds = 0;
  /** The seconds that sound behind the picture has left in which to catch up. */
  #secondsLeft: number | undefined;

  reset(): void {
    this.#position = this.#secondsLeft = undefined;
    this.moved = this.hasMoved = false;
    this.#stillSeconds = this.#unconfirmedSeconds = 0;
  }

  /** Keeps this frame from counting as a stall. Call this whenever the sound is meant to stand still, as at a wait. */
  allowStandstill(): void {
    this.reset();
    this.moved = true;
  }

  observe(position: number | undefined, frameSeconds: number): void {
    this.moved = position !== undefined && this.#position !== undefined && position > this.#position + LEAST_MOVE;
    this.hasMoved ||= this.moved;
    const hitch = Math.max(0, frameSeconds - HITCH_SECONDS);
    // A position that first appears after a hitch may have been there throughout the hitch.
    const hasAppeared = position !== undefined && this.#position === undefined;
    this.#position = position === undefined || this.moved ? position : Math.min(position, this.#position ?? position);
    this.#stillSeconds = this.moved ? 0 : this.#stillSeconds + frameSeconds - (hasAppeared ? hitch : 0);
    this.#unconfirmedSeconds = hasAppeared ? Infinity : hitch;
  }

  /** The seconds by which a stall is longer than `limit`, or undefined if it is not longer. */
  overdue(limit: number): number | undefined {
    if (this.moved || this.#stillSeconds - this.#unconfirmedSeconds + EPSILON < limit) return undefined;
    return Math.max(0, this.#stillSeconds - limit);
  }

  /**
   * Whether the sound has failed to catch up with the picture in time. `behind` is its lag in seconds. When it first
   * falls behind, it is given that lag plus `grace` seconds.
   */
  isLost(behind: number, frameSeconds: number, grace: number): boolean {
    // Sound that is level with the picture, to within rounding, neither starts the countdown nor ends it.
    const isBehind = behind > (this.#secondsLeft === undefined ? EPSILON : -EPSILON);
    this.#secondsLeft = isBehind ? (this.#secondsLeft ?? behind + grace) - frameSeconds : undefined;
    const isLost = this.#secondsLeft !== undefined && this.#secondsLeft < 0;
    this.wasLost ||= isLost;
    return isLost;
  }
}
