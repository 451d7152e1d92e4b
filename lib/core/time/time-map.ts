import { lastAtOrBelow, searchFor } from './binary-search.js';
import { EPSILON } from './epsilon.js';
import { NumberBox } from './number-box.js';

/** Four times as fast. */
export const MIN_DILATION = 0.25;
/** Sixteen times as slow. */
export const MAX_DILATION = 16;

/**
 * A piece of the dilation curve, which lasts until the next one starts. Over it the logarithm of the dilation is
 * linear in story time: `dilation * exp(growth * (storyTime - from))`.
 */
export interface DilationSegment {
  readonly from: number;
  readonly dilation: number;
  readonly growth: number;
}

/**
 * Converts between story time and running time, exactly and in both directions. Sound and picture evaluate the same
 * map. The first segment starts at 0 and the last is flat; outside them the dilation holds.
 */
export class TimeMap {
  readonly #storyStarts: Float64Array;
  readonly #runningStarts: Float64Array;
  readonly #time = new NumberBox();

  constructor(readonly segments: readonly DilationSegment[]) {
    this.#storyStarts = Float64Array.from(segments, (segment) => segment.from);
    this.#runningStarts = new Float64Array(segments.length);
    for (let i = 1; i < segments.length; i++) {
      this.#integrate(i - 1, this.#time.load(segments[i]!.from));
      this.#runningStarts[i] = this.#time.value;
    }
  }

  /** Whether the dilation is anything but 1 somewhere in a range of story time. */
  isDilated(from: number, to: number): boolean {
    const inRange = this.segments.slice(
      Math.max(0, lastAtOrBelow(this.#storyStarts, from)),
      lastAtOrBelow(this.#storyStarts, to) + 1,
    );
    return inRange.some(({ dilation, growth }) => dilation !== 1 || growth !== 0);
  }

  /** The segments of a range of story time, moved by `shift`. The first is cut to start with the range. */
  segmentsIn(from: number, to: number, shift: number): DilationSegment[] {
    const first = Math.max(0, lastAtOrBelow(this.#storyStarts, from + EPSILON));
    const others = this.segments.slice(first + 1, lastAtOrBelow(this.#storyStarts, to - EPSILON) + 1);
    return [
      { from: from + shift, dilation: this.dilationAt(from), growth: this.segments[first]!.growth },
      ...others.map((segment) => ({ ...segment, from: segment.from + shift })),
    ];
  }

  /** The dilation at a story time. At the exact time of a sudden change, returns the value after the change. */
  dilationAt(storyTime: number): number {
    return this.toDilation(this.#time.load(storyTime)).value;
  }

  runningTime(storyTime: number): number {
    return this.toRunningTime(this.#time.load(storyTime)).value;
  }

  storyTime(runningTime: number): number {
    return this.toStoryTime(this.#time.load(runningTime)).value;
  }

  toDilation(time: NumberBox): NumberBox {
    const storyTime = Math.max(0, time.value);
    time.value = storyTime + EPSILON;
    const { from, dilation, growth } = this.segments[searchFor(this.#storyStarts, time)]!;
    time.value = dilation * Math.exp(growth * Math.max(0, storyTime - from));
    return time;
  }

  toRunningTime(time: NumberBox): NumberBox {
    const index = searchFor(this.#storyStarts, time);
    if (index < 0) time.value *= this.segments[0]!.dilation;
    else this.#integrate(index, time);
    return time;
  }

  toStoryTime(time: NumberBox): NumberBox {
    const index = searchFor(this.#runningStarts, time);
    const { from, dilation, growth } = this.segments[Math.max(0, index)]!;
    const flat = (time.value - this.#runningStarts[Math.max(0, index)]!) / dilation;
    time.value = from + (growth === 0 || index < 0 ? flat : Math.log1p(growth * flat) / growth);
    return time;
  }

  /**
   * Converts a story time in the segment at `index` to running time. `expm1` here, and `log1p` in the inverse, keep the
   * result precise when a ramp is nearly flat.
   */
  #integrate(index: number, time: NumberBox): void {
    const { from, dilation, growth } = this.segments[index]!;
    const length = time.value - from;
    time.value =
      this.#runningStarts[index]! + dilation * (growth === 0 ? length : Math.expm1(growth * length) / growth);
  }
}
