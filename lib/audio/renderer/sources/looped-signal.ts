import type { AnalysedSignal, Steadiness } from '../../dsp/analysis/analysed-signal.js';

/** The rest of one pass through a loop and all of the next: later passes read nothing new. */
export const DISTINCT_PASSES = 2;

/** The frames of a range that repeats. They may be fractional: each pass is rounded by itself, so none drifts. */
export class LoopRange {
  #isLooping = false;
  #from = 0.5;
  #length = 0.5;

  /** With an infinite `to`, there is no loop. */
  set(from: number, to: number): void {
    this.#isLooping = to < Infinity;
    this.#from = from;
    this.#length = Math.max(1, to - from);
  }

  /** The frame of the source that plays at a frame counted on through the passes. */
  wrap(frame: number): number {
    const pass = this.#passOf(frame);
    return pass === 0 ? frame : frame - this.#startOf(pass) + this.#startOf(0);
  }

  /** The frame at which the pass of `frame` is over; or `limit`, if that comes first. */
  passEnd(frame: number, limit: number): number {
    return this.#isLooping ? Math.min(limit, this.#startOf(this.#passOf(frame) + 1)) : limit;
  }

  #passOf(frame: number): number {
    if (!this.#isLooping) return 0;
    const pass = Math.max(0, Math.floor((frame - this.#from) / this.#length));
    return frame >= this.#startOf(pass + 1) ? pass + 1 : pass;
  }

  #startOf(pass: number): number {
    return Math.round(this.#from + pass * this.#length);
  }
}

/** Material that plays up to the end of a range and then repeats the range for ever. Filters read across the seam. */
export class LoopedMaterial implements AnalysedSignal {
  readonly channelCount: number;

  constructor(
    private readonly source: AnalysedSignal,
    readonly range = new LoopRange(),
  ) {
    this.channelCount = source.channelCount;
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    for (let from = start; from < start + count;) {
      const to = this.range.passEnd(from, start + count);
      this.source.read(this.range.wrap(from), (to - from) | 0, out, (offset + from - start) | 0);
      from = to;
    }
  }

  nextAttack(after: number, limit: number): number {
    for (let from = after + 1; from < limit;) {
      const to = this.range.passEnd(from, limit);
      const rewound = from - this.range.wrap(from);
      const attack = this.source.nextAttack(from - 1 - rewound, to - rewound) + rewound;
      if (attack < to) return attack;
      from = to;
    }
    return limit;
  }

  steadinessAt(frame: number): Steadiness {
    return this.source.steadinessAt(this.range.wrap(frame));
  }
}
