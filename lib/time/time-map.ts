import { EPSILON } from './epsilon.js';
import { lastAtOrBelow } from './search.js';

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

/** The integral of `exp(growth * x)` from 0 to `length`. `expm1` keeps a nearly flat ramp from cancelling. */
export function rampIntegral(growth: number, length: number): number {
  return growth === 0 ? length : Math.expm1(growth * length) / growth;
}

/** The `length` at which `rampIntegral` reaches `area`. */
export function rampLength(growth: number, area: number): number {
  return growth === 0 ? area : Math.log1p(growth * area) / growth;
}

/**
 * Converts between story time and running time, exactly and in both directions. Sound and picture evaluate the same
 * map. The first segment starts at 0 and the last is flat; outside them the dilation holds.
 */
export class TimeMap {
  readonly #storyStarts: Float64Array;
  readonly #runningStarts: Float64Array;

  constructor(readonly segments: readonly DilationSegment[]) {
    this.#storyStarts = Float64Array.from(segments, (segment) => segment.from);
    this.#runningStarts = new Float64Array(segments.length);
    for (let i = 1; i < segments.length; i++) this.#runningStarts[i] = this.#runningIn(i - 1, segments[i]!.from);
  }

  /** The length factor at a story time. Exactly on a step, it is the new value. */
  dilationAt(storyTime: number): number {
    const clamped = Math.max(0, storyTime);
    const { from, dilation, growth } = this.segments[lastAtOrBelow(this.#storyStarts, clamped + EPSILON)]!;
    return dilation * Math.exp(growth * Math.max(0, clamped - from));
  }

  /** Whether the dilation is anything but 1 somewhere in a range of story time. */
  isDilated(from: number, to: number): boolean {
    const inRange = this.segments.slice(
      Math.max(0, lastAtOrBelow(this.#storyStarts, from)),
      lastAtOrBelow(this.#storyStarts, to) + 1,
    );
    return inRange.some(({ dilation, growth }) => dilation !== 1 || growth !== 0);
  }

  runningTime(storyTime: number): number {
    const index = lastAtOrBelow(this.#storyStarts, storyTime);
    return index < 0 ? storyTime * this.segments[0]!.dilation : this.#runningIn(index, storyTime);
  }

  storyTime(runningTime: number): number {
    const index = lastAtOrBelow(this.#runningStarts, runningTime);
    if (index < 0) return runningTime / this.segments[0]!.dilation;
    const { from, dilation, growth } = this.segments[index]!;
    return from + rampLength(growth, (runningTime - this.#runningStarts[index]!) / dilation);
  }

  #runningIn(index: number, storyTime: number): number {
    const { from, dilation, growth } = this.segments[index]!;
    return this.#runningStarts[index]! + dilation * rampIntegral(growth, storyTime - from);
  }
}
