import { EPSILON } from '../time/epsilon.js';

/** Sound that stands still for less than this is waited for; the audience takes it for a hiccup. */
export const STALL_SECONDS = 0.25;

/** Times how long a play position has stood still, and how long the picture has held for one that is behind. */
export class Watchdog {
  /** Whether the position moved forward in the last frame. */
  moved = false;
  /** Whether it has done so since the sound was last told to start. */
  hasMoved = false;

  #position: number | undefined;
  #stillSeconds = 0;
  #stillFrames = 0;
  #patience: number | undefined;

  reset(): void {
    this.#position = this.#patience = undefined;
    this.moved = this.hasMoved = false;
    this.#stillSeconds = this.#stillFrames = 0;
  }

  observe(position: number | undefined, frameSeconds: number): void {
    this.moved = position !== undefined && this.#position !== undefined && position > this.#position;
    this.hasMoved ||= this.moved;
    this.#position = position;
    this.#stillSeconds = this.moved ? 0 : this.#stillSeconds + frameSeconds;
    this.#stillFrames = this.moved ? 0 : this.#stillFrames + 1;
  }

  /** The seconds by which the position has stood still for longer than `limit`; undefined if it has not. */
  overdue(limit: number): number | undefined {
    // One still frame proves nothing, however long: an engine may only refresh its position between frames.
    const isSure = this.#position === undefined ? this.#stillFrames > 0 : this.#stillFrames > 1;
    return isSure && this.#stillSeconds + EPSILON >= limit ? Math.max(0, this.#stillSeconds - limit) : undefined;
  }

  /** Whether sound that is `behind` the picture has had the time to close that gap, and `grace` more, in vain. */
  isLost(behind: number, frameSeconds: number, grace: number): boolean {
    this.#patience = behind > 0 ? (this.#patience ?? behind + grace) - frameSeconds : undefined;
    return this.#patience !== undefined && this.#patience < 0;
  }
}
