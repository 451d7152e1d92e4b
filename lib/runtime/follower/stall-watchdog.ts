import { EPSILON } from '../../core/index.js';

/** Sound that stands still for less than this is waited for; the audience takes it for a hiccup. */
export const STALL_SECONDS = 0.25;

/** A longer frame is a hitch, during which the page could hear no news of the sound. */
const LONGEST_WATCHFUL_FRAME = 0.1;

/** The display lead creeps with the frame rate, and takes the position along. Less than this, in seconds, is no movement. */
const LEAST_MOVE = 0.002;

/** Times how long a play position has stood still, and how long the picture has held for one that is behind. */
export class Watchdog {
  /** Whether the position moved forward in the last frame. */
  moved = false;
  /** Whether it has done so since the sound was last told to start. */
  hasMoved = false;

  /** Where it last moved to, or the lowest that it has been since. */
  #position: number | undefined;
  #stillSeconds = 0;
  /** The part of those that a hitch in the last frame has not yet proved. */
  #unproved = 0;
  #patience: number | undefined;

  reset(): void {
    this.#position = this.#patience = undefined;
    this.moved = this.hasMoved = false;
    this.#stillSeconds = this.#unproved = 0;
  }

  /** The position is meant to stand still, and will have to start again. */
  excuse(): void {
    this.reset();
    this.moved = true;
  }

  observe(position: number | undefined, frameSeconds: number): void {
    this.moved = position !== undefined && this.#position !== undefined && position > this.#position + LEAST_MOVE;
    this.hasMoved ||= this.moved;
    const hitch = Math.max(0, frameSeconds - LONGEST_WATCHFUL_FRAME);
    // A position that turns up after a hitch may have been there all along.
    const hasAppeared = position !== undefined && this.#position === undefined;
    this.#position = position === undefined || this.moved ? position : Math.min(position, this.#position ?? position);
    this.#stillSeconds = this.moved ? 0 : this.#stillSeconds + frameSeconds - (hasAppeared ? hitch : 0);
    this.#unproved = hasAppeared ? Infinity : hitch;
  }

  /** The seconds by which the position has stood still for longer than `limit`; undefined if it has not. */
  overdue(limit: number): number | undefined {
    if (this.moved || this.#stillSeconds - this.#unproved + EPSILON < limit) return undefined;
    return Math.max(0, this.#stillSeconds - limit);
  }

  /** Whether sound that is `behind` the picture has had the time to close that gap, and `grace` more, in vain. */
  isLost(behind: number, frameSeconds: number, grace: number): boolean {
    // Sound that is level with the picture, however that rounds, has neither fallen behind nor taken the lead again.
    const isBehind = behind > (this.#patience === undefined ? EPSILON : -EPSILON);
    this.#patience = isBehind ? (this.#patience ?? behind + grace) - frameSeconds : undefined;
    return this.#patience !== undefined && this.#patience < 0;
  }
}
