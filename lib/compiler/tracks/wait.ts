import * as v from 'valibot';
import { type DocumentPath, EPSILON, lockFields, SHORTEST_LOOP } from '../../core/index.js';
import { type BuiltInTrack, byTime, type Compilation, round } from '../compilation.js';
import { extent, fields, list, name, text } from '../fields.js';

/** A place where the story goes no further until the game releases it. */
export interface Wait {
  /** What the game knows it by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** The same as `at` where the story stands still. Otherwise [at, end) repeats. */
  readonly end: number;
}

export interface PlacedWait extends Wait {
  readonly path: DocumentPath;
  /** As the document gives them. */
  readonly times: readonly unknown[];
}

const waitSchema = fields({
  type: v.literal('wait'),
  name,
  waits: list(fields({ name: text('Write a name for the wait, in quotes.'), ...extent })),
});

export const waitTrack: BuiltInTrack<v.InferOutput<typeof waitSchema>, PlacedWait[]> = {
  type: 'wait',
  schema: waitSchema,
  compile: ({ waits }, compilation) =>
    waits.map((wait, index) => {
      const path = ['waits', index];
      const at = compilation.time(wait.at, [...path, 'at']);
      const end = at + (compilation.extent(wait, path, at) ?? 0);
      compilation.reach(end);
      return { name: wait.name, at, end, path: [...compilation.place, ...path], times: [wait.at, wait.to] };
    }),
};

/** The waits of all tracks in order, with none inside another. Those that play cannot reach lie past the `duration`. */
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
      compilation.clash(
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
  return waits.map(lockFields);
}
