import { EPSILON, type Loop, type TimeMap } from '../../../core/index.js';
import { SEEK_TOLERANCE } from './pending-seek.js';

/**
 * An engine with no `seek` cannot be sent back at the end of a loop, so its position may run on while the story
 * repeats. This class subtracts the difference from each position, so that the engine still sets the picture's pace.
 */
export class LoopOverrun {
  /** The engine's last position, and how far that is ahead of the story. Both are in story seconds. */
  #position = 0;
  #overrunSeconds = 0;
  /** The engine's position when it first passed the end of a loop. */
  #loopEnd = 0;

  constructor(private readonly map: TimeMap) {}

  /** The place in the story that the last position stands for. */
  get runningTime(): number {
    return this.map.runningTime(this.#position - this.#overrunSeconds);
  }

  /** Whether the engine has run on for so long that it cannot just be wrapping a little late. */
  get isAudible(): boolean {
    return this.#overrunSeconds > 0 && this.#position > this.#loopEnd + SEEK_TOLERANCE;
  }

  /** Takes the engine's position in seconds, and returns `runningTime`. An engine that jumps back is in step again. */
  read(position: number): number {
    if (position < this.#position - SEEK_TOLERANCE || position < this.#overrunSeconds - SEEK_TOLERANCE)
      this.#overrunSeconds = 0;
    this.#position = position;
    return this.runningTime;
  }

  /** Subtracts the passes of the loop that the last position has completed, and returns their number. */
  wrap(loop: Loop): number {
    // The end itself counts as inside the loop, so that rounding never puts a position before the start.
    if (this.runningTime <= loop.to + EPSILON) return 0;
    const { map } = this;
    const from = map.storyTime(loop.from);
    const to = map.storyTime(loop.to);
    const passes = Math.max(1, Math.ceil((this.#position - this.#overrunSeconds - EPSILON - to) / (to - from)));
    if (this.#overrunSeconds === 0) this.#loopEnd = to;
    this.#overrunSeconds += passes * (to - from);
    return passes;
  }

  /**
   * Clears the overrun at a seek that is near or past the engine's position. The game may move the engine there itself,
   * and `read` notices only jumps backwards.
   */
  expectSeek(runningTime: number): void {
    if (this.map.storyTime(runningTime) > this.#position - this.#overrunSeconds / 2) this.#overrunSeconds = 0;
  }
}
