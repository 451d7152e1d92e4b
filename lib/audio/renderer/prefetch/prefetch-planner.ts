import type { Anchor } from '../../../core/index.js';
import { nearestFrame } from '../../dsp/player.js';
import type { Clip } from '../clip.js';
import type { StemPositionMap } from '../position-map.js';
import { DISTINCT_PASSES } from '../sources/looped-signal.js';

/** A stretcher reads less than this many seconds on either side of its course, at any speed. */
const REACH = 0.3;
/** The most of a stem to look through, in its own seconds, so that fast motion does not fill the memory. */
const FURTHEST = 12;

/** Looks along a stem's course for the parts of its streams that it is going to read. */
export class PrefetchPlanner {
  readonly #reach: number;
  readonly #furthest: number;
  #frame = 0;
  #position = 0;

  constructor(
    private readonly clips: readonly Clip[],
    private readonly course: StemPositionMap,
    sampleRate: number,
  ) {
    this.#reach = Math.ceil(REACH * sampleRate);
    this.#furthest = Math.ceil(FURTHEST * sampleRate);
  }

  /** Looks from an output frame on, along the course that play from `anchor` takes. */
  aim(anchor: Anchor, frame: number): void {
    this.course.follow(anchor);
    this.#frame = frame;
    this.#position = this.#positionAt(frame);
  }

  /**
   * Asks for what the next `frames` of output will read, and for as many frames of the stem at least, since slow
   * motion can end at any moment. Gives whether all of that is here.
   */
  wish(frames: number): boolean {
    const { loop } = this.course;
    const played = Math.max(frames, this.#positionAt(this.#frame + frames) - this.#position);
    const last = this.#position + Math.min(played, this.#furthest) + this.#reach;
    let first = this.#position - this.#reach;
    let isHere = true;
    for (let pass = 0; pass < DISTINCT_PASSES && first < last; pass++) {
      const end = loop.passEnd(first, last);
      const start = loop.wrap(first);
      for (let index = 0; index < this.clips.length; index++) {
        isHere = this.clips[index]!.wish(start, start + end - first) && isHere;
      }
      first = end;
    }
    return isHere;
  }

  #positionAt(frame: number): number {
    const position = nearestFrame(this.course, frame);
    return position < this.course.stop ? position : Math.floor(this.course.stop);
  }
}
