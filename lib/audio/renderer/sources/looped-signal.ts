import type { AnalysedSignal, Steadiness } from '../../dsp/analysis/analysed-signal.js';

/**
 * How many passes through a loop a search must visit. The rest of the current pass and all of the next one cover every
 * frame that the loop will ever read.
 */
export const DISTINCT_PASSES = 2;

/** A range of frames that repeats. Its ends may be fractional. Each pass is rounded separately, to avoid drift. */
export class LoopRange {
  isLooping = false;
  #from = 0.5;
  #length = 0.5;

  /** With an infinite `to`, there is no loop. */
  set(from: number, to: number): void {
    this.isLooping = to < Infinity;
    this.#from = from;
    this.#length = Math.max(1, to - from);
  }

  /** The frame at which the first pass ends. */
  get end(): number {
    return this.#startOf(1);
  }

  /** Converts an unrolled frame, which keeps counting up through every repeat, to a frame of the source. */
  wrap(frame: number): number {
    const pass = this.#passOf(frame);
    return pass === 0 ? frame : frame - this.#startOf(pass) + this.#startOf(0);
  }

  /** The unrolled frame at which the pass that contains `frame` ends, or `limit` if that is earlier. */
  passEnd(frame: number, limit: number): number {
    return this.isLooping ? Math.min(limit, this.#startOf(this.#passOf(frame) + 1)) : limit;
  }

  #passOf(frame: number): number {
    if (!this.isLooping) return 0;
    const pass = Math.max(0, Math.floor((frame - this.#from) / this.#length));
    return frame >= this.#startOf(pass + 1) ? pass + 1 : pass;
  }

  #startOf(pass: number): number {
    return Math.round(this.#from + pass * this.#length);
  }
}

/** A signal that plays to the end of a range and then repeats the range endlessly. Filters can read across the seam. */
export class LoopedSignal implements AnalysedSignal {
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
