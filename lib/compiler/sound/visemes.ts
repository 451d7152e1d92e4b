import * as v from 'valibot';
import type { Visemes } from '../../core/index.js';
import { fields, list, time } from '../fields.js';
import { byTime } from '../times.js';
import { openingsOf } from './viseme-sets.js';

export const visemeKeys = list(fields({ at: time, viseme: v.string('Write the name of a mouth shape.') }));

/** How far the jaw opens for a shape that no known lip-sync tool uses. */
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
