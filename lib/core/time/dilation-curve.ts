import { lastAtOrBelow } from './binary-search.js';
import { type Ease, linear, step } from './ease.js';
import { type DilationSegment, MAX_DILATION, MIN_DILATION, TimeMap } from './time-map.js';

/** Sets the dilation from `at` on. `ease` shapes the change from this key to the next. */
export interface DilationKey {
  readonly at: number;
  readonly dilation: number;
  readonly ease: Ease;
}

/** Overrides the keys over [from, to), with a ramp inside each end. */
export interface DilationSpan {
  readonly from: number;
  readonly to: number;
  readonly dilation: number;
  readonly rampIn: number;
  readonly rampOut: number;
  readonly ease: Ease;
}

/**
 * An eased ramp is approximated by this many straight segments, which keeps the steepest ramp within 1 % of its curve.
 */
const CHORDS_PER_EASE = 64;

/** Compiles keys and spans, each sorted by time, into a map. Spans may touch but not overlap. */
export function buildTimeMap(keys: readonly DilationKey[], spans: readonly DilationSpan[]): TimeMap {
  const keyed: DilationSegment[] = [];
  append(keyed, flat(0, 1));
  keys.forEach((key, index) => {
    const next = keys[index + 1];
    if (next) ramp(keyed, key.at, next.at, key.dilation, next.dilation, key.ease);
    else append(keyed, flat(key.at, key.dilation));
  });

  const base = new TimeMap(keyed);
  const starts = Float64Array.from(keyed, (segment) => segment.from);
  const segments: DilationSegment[] = [];
  const followKeys = (from: number, to: number): void => {
    let index = lastAtOrBelow(starts, from);
    append(segments, { from, dilation: base.dilationAt(from), growth: keyed[index]!.growth });
    while (++index < keyed.length && starts[index]! < to) append(segments, keyed[index]!);
  };

  let reached = 0;
  for (const { from, to, dilation, rampIn, rampOut, ease } of spans) {
    followKeys(reached, from);
    ramp(segments, from, from + rampIn, base.dilationAt(from), dilation, ease);
    append(segments, flat(from + rampIn, dilation));
    // The ramp out uses the ease of the ramp in, reversed.
    ramp(segments, to - rampOut, to, dilation, base.dilationAt(to), ease === linear ? ease : (x) => 1 - ease(1 - x));
    reached = to;
  }
  followKeys(reached, Infinity);
  return new TimeMap(segments);
}

function flat(from: number, dilation: number): DilationSegment {
  return { from, dilation, growth: 0 };
}

/** Appends a segment, and removes the segments that start at or after it. */
function append(segments: DilationSegment[], segment: DilationSegment): void {
  while (segments.length > 0 && segments.at(-1)!.from >= segment.from) segments.pop();
  segments.push(segment);
}

/**
 * Appends the segments of a ramp from the dilation `first` to `last`. The ease applies to the logarithm of the
 * dilation, so that halving the speed takes equally long anywhere on the ramp.
 */
function ramp(segments: DilationSegment[], from: number, to: number, first: number, last: number, ease: Ease): void {
  if (to <= from) return;
  if (ease === step || first === last) {
    append(segments, flat(from, first));
    return;
  }
  const chords = ease === linear ? 1 : CHORDS_PER_EASE;
  const length = (to - from) / chords;
  let dilation = first;
  for (let chord = 0; chord < chords; chord++) {
    const eased = first * (last / first) ** ease((chord + 1) / chords);
    const next = Math.min(MAX_DILATION, Math.max(MIN_DILATION, eased));
    append(segments, { from: from + chord * length, dilation, growth: Math.log(next / dilation) / length });
    dilation = next;
  }
}
