import type { TransportSegment } from '../../../core/index.js';
import { mappedFrame } from '../../dsp/player.js';
import type { Clip } from '../clip.js';
import type { StemPositionMap } from '../position-map.js';
import { DISTINCT_PASSES } from '../sources/looped-signal.js';

/** At any speed, a stretcher reads less than this many seconds on either side of its mapped position. */
export const REACH_SECONDS = 0.3;
/** Prefetching covers at most this many seconds of a stem, so that fast motion does not fill the memory. */
const FURTHEST_SECONDS = 12;

/** Looks ahead along a stem's position map for the parts of its streams that will be read. */
export class PrefetchPlanner {
  readonly #reach: number;
  readonly #furthest: number;
  #frame = 0;
  #position = 0;

  constructor(
    private readonly clips: readonly Clip[],
    private readonly positions: StemPositionMap,
    sampleRate: number,
  ) {
    this.#reach = Math.ceil(REACH_SECONDS * sampleRate);
    this.#furthest = Math.ceil(FURTHEST_SECONDS * sampleRate);
  }

  /** Sets the transport segment and the output frame from which `request` looks ahead. */
  startAt(segment: TransportSegment, frame: number): void {
    this.positions.follow(segment);
    this.#frame = frame;
    this.#position = this.#positionAt(frame);
  }

  /**
   * Requests what the next `frames` of output will read. That is at least as many frames of the stem, because slow
   * motion can end at any moment. Returns whether all of it has arrived.
   */
  request(frames: number): boolean {
    const { loop } = this.positions;
    const played = Math.max(frames, this.#positionAt(this.#frame + frames) - this.#position);
    const last = this.#position + Math.min(played, this.#furthest) + this.#reach;
    let first = this.#position - this.#reach;
    let hasArrived = true;
    for (let pass = 0; pass < DISTINCT_PASSES && first < last; pass++) {
      const end = loop.passEnd(first, last);
      const start = loop.wrap(first);
      for (let index = 0; index < this.clips.length; index++) {
        hasArrived = this.clips[index]!.request(start, start + end - first) && hasArrived;
      }
      first = end;
    }
    return hasArrived;
  }

  /** Requests the first `frames` after the range of a wait, because the story may leave that range at any moment. */
  requestPastWait(frames: number): void {
    const { segment, loop } = this.positions;
    if (!segment.loop?.isWait || !loop.isLooping) return;
    for (let index = 0; index < this.clips.length; index++)
      this.clips[index]!.request(loop.end, loop.end + frames + this.#reach);
  }

  #positionAt(frame: number): number {
    const position = mappedFrame(this.positions, frame);
    return position < this.positions.stop ? position : Math.floor(this.positions.stop);
  }
}
