import * as v from 'valibot';
import { lastAtOrBelow } from '../core/index.js';
import { byTime } from './compilation.js';
import { fields, list, time } from './fields.js';
import { openingsOf } from './viseme-sets.js';

export const visemeKeys = list(fields({ at: time, viseme: v.string('Write the name of a mouth shape, in quotes.') }));

/** Mouth shapes, each of which holds until the next. Before the first, the mouth is at rest. */
export interface Visemes {
  readonly times: Float64Array;
  readonly names: readonly string[];
  /** How far each opens a jaw, from 0 to 1. */
  readonly openings: Float64Array;
  /** The names that belong to no known set. */
  readonly unknown: readonly string[];
}

/** One shape becomes the next over this many seconds, half before its key and half after: two frames of film. */
export const BLEND = 0.08;

/** How far a shape of no known set opens a jaw. */
export const UNKNOWN_OPENING = 0.5;

export function compileVisemes(times: readonly number[], keys: readonly { readonly viseme: string }[]): Visemes {
  const sorted = byTime(keys.map(({ viseme }, index) => ({ at: times[index]!, viseme })));
  const names = sorted.map((key) => key.viseme);
  const known = openingsOf(names);
  return {
    times: Float64Array.from(sorted, (key) => key.at),
    names,
    openings: Float64Array.from(names, (name) => known.get(name) ?? UNKNOWN_OPENING),
    unknown: [...new Set(names)].filter((name) => !known.has(name)),
  };
}

/** The mean of `valueOf` over the shapes around a time. So a shape that is very short is only half made, as in speech. */
export function blendVisemes(
  { times, names, openings }: Visemes,
  time: number,
  valueOf: (viseme: string, opening: number) => number,
): number {
  const from = time - BLEND / 2;
  const to = time + BLEND / 2;
  let sum = 0;
  for (let key = Math.max(0, lastAtOrBelow(times, from)); key < times.length && times[key]! < to; key++) {
    const end = key + 1 < times.length ? Math.min(to, times[key + 1]!) : to;
    sum += valueOf(names[key]!, openings[key]!) * (end - Math.max(from, times[key]!));
  }
  return Math.min(1, sum / (to - from));
}
