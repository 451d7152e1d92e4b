import * as v from 'valibot';
import { lastAtOrBelow } from '../time/search.js';
import { byTime } from './compilation.js';
import { fields, list, time } from './fields.js';

export const visemeKeys = list(fields({ at: time, viseme: v.string('Write the name of a mouth shape, in quotes.') }));

/** Mouth shapes, each of which holds until the next. Before the first, the mouth is at rest. */
export interface Visemes {
  readonly times: Float64Array;
  readonly names: readonly string[];
}

/** One shape becomes the next over this many seconds, half before its key and half after: two frames of film. */
export const BLEND = 0.08;

/** How far the jaw is open in the shapes of Rhubarb Lip Sync (A to H, X) and of Oculus, as judged from their sounds. */
const OPENINGS = new Map(
  Object.entries({
    ...{ X: 0, A: 0, B: 0.25, C: 0.6, D: 1, E: 0.5, F: 0.25, G: 0.15, H: 0.45 },
    ...{ sil: 0, PP: 0, FF: 0.15, TH: 0.25, DD: 0.3, kk: 0.35, CH: 0.25, SS: 0.15, nn: 0.25, RR: 0.3 },
    ...{ aa: 1, ih: 0.35, oh: 0.7, ou: 0.3, I: 0.35, O: 0.7, U: 0.3, rest: 0, '': 0 },
  }),
);
const UNKNOWN_OPENING = 0.5;

export function openingOf(viseme: string): number {
  return OPENINGS.get(viseme) ?? UNKNOWN_OPENING;
}

export function compileVisemes(times: readonly number[], keys: readonly { readonly viseme: string }[]): Visemes {
  const sorted = byTime(keys.map(({ viseme }, index) => ({ at: times[index]!, viseme })));
  return { times: Float64Array.from(sorted, (key) => key.at), names: sorted.map((key) => key.viseme) };
}

/** The mean of `valueOf` over the shapes around a time. So a shape that is very short is only half made, as in speech. */
export function blendVisemes({ times, names }: Visemes, time: number, valueOf: (viseme: string) => number): number {
  const from = time - BLEND / 2;
  const to = time + BLEND / 2;
  let sum = 0;
  for (let key = Math.max(0, lastAtOrBelow(times, from)); key < times.length && times[key]! < to; key++) {
    const end = key + 1 < times.length ? Math.min(to, times[key + 1]!) : to;
    sum += valueOf(names[key]!) * (end - Math.max(from, times[key]!));
  }
  return Math.min(1, sum / (to - from));
}
