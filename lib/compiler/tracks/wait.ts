import * as v from 'valibot';
import { type DocumentPath, EPSILON, SHORTEST_LOOP, type Wait } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import { extent, fields, list, name, text } from '../fields.js';
import { byTime, round } from '../times.js';
import { defineTrack } from '../track-type.js';

export interface PlacedWait extends Wait {
  readonly path: DocumentPath;
  /** The wait's `at` and `to`, as the document writes them. */
  readonly times: readonly unknown[];
}

const waitSchema = fields({
  type: v.literal('wait'),
  name,
  waits: list(fields({ name: text('Write a name for the wait.'), ...extent })),
});

export const waitTrack = defineTrack({
  type: 'wait',
  schema: waitSchema,
  compile: ({ waits }, context) =>
    waits.map((wait, index): PlacedWait => {
      const path = ['waits', index];
      const at = context.time(wait.at, [...path, 'at']);
      const end = at + (context.extent(wait, path, at) ?? 0);
      context.reach(end);
      return { name: wait.name, at, end, path: [...context.trackPath, ...path], times: [wait.at, wait.to] };
    }),
});

/**
 * Sorts the waits of all tracks, and moves any that start inside another. Waits past the `duration` are kept, with a
 * warning.
 */
export function orderWaits(placed: PlacedWait[], duration: number, compilation: Compilation): Wait[] {
  const waits: Wait[] = [];
  let last: PlacedWait | undefined;
  for (const wait of byTime(placed.sort((a, b) => a.end - b.end))) {
    if (wait.at > duration + EPSILON) {
      const message = `The wait "${wait.name}" at ${round(wait.at)} s is never reached, because the timeline ends at ${round(duration)} s. Move it, or raise "duration".`;
      compilation.warn('unreachable-cue', message, [...wait.path, 'at']);
      waits.push({ name: wait.name, at: wait.at, end: wait.end });
      continue;
    }
    if (last && wait.at < last.end - EPSILON) {
      const fix = `It starts inside the wait "${last.name}", which repeats until ${round(last.end)} s. Waits may touch but not overlap.`;
      compilation.conflict(
        [...wait.times, ...last.times],
        [...wait.path, 'name'],
        wait.name,
        fix,
        'It is moved to the end of that.',
      );
    }
    const at = Math.min(duration, Math.max(wait.at, waits.at(-1)?.end ?? 0));
    const end = Math.min(duration, wait.end);
    waits.push({ name: wait.name, at, end: end - at < SHORTEST_LOOP ? at : end });
    last = wait;
  }
  return waits;
}
