/** Joins the waits and the jumps of a document and of all its shots. */
import { comparePlaces, EPSILON, type Exit, type Fork, type Place, SHORTEST_LOOP } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { PlacedJump, PlacedWait } from '../contents.js';
import { round } from '../times.js';
import { NEXT_ORDER } from './resolve-exits.js';

/** A fork, and where the document writes it. */
export interface WrittenFork extends Fork {
  readonly path: PlacedJump['path'];
}

/**
 * Sorts the waits, moves any that start inside another, and completes their choices. Waits past the `duration` are
 * kept, with a warning, and so are those that a trim has cut off.
 */
export function orderWaits(
  placed: readonly PlacedWait[],
  compareTimes: (a: number, b: number) => number,
  duration: number,
  compilation: Compilation,
): PlacedWait[] {
  let last: PlacedWait | undefined;
  const sorted = [...placed].sort(
    (a, b) => compareTimes(a.wait.at, b.wait.at) || compareTimes(a.wait.end, b.wait.end) || a.order - b.order,
  );
  return sorted.map((entry) => {
    const { wait, path, times, exits } = entry;
    if (entry.isTrimmed) return entry;
    if (wait.at > duration + EPSILON) {
      const message = `The wait "${wait.name}" at ${round(wait.at)} s is never reached, because the timeline ends at ${round(duration)} s. Move it, or raise "duration".`;
      compilation.warn('unreachable-cue', message, [...path, 'at']);
      return { ...entry, isTrimmed: true };
    }
    if (last && wait.at < last.wait.end - EPSILON) {
      const fix = `It starts inside the wait "${last.wait.name}", which repeats until ${round(last.wait.end)} s. Waits may touch but not overlap.`;
      compilation.conflict(
        [...times, ...last.times],
        [...path, 'name'],
        wait.name,
        fix,
        'It is moved to the end of that.',
      );
    }
    const at = Math.min(duration, Math.max(wait.at, last?.wait.end ?? 0));
    const end = Math.min(duration, wait.end) - at < SHORTEST_LOOP ? at : Math.min(duration, wait.end);
    const choices = wait.choices?.map((choice, row) => ({
      ...choice,
      goTo: Math.min(duration, exits[row]?.at ?? end),
    }));
    return (last = { ...entry, wait: { ...wait, at, end, ...(choices && { choices }) } });
  });
}

/** The forks of some jumps, and of the waits that have choices, in order of place. */
export function forksOf(waits: readonly PlacedWait[], jumps: readonly PlacedJump[], duration: number): WrittenFork[] {
  const inTimeline = ({ at, order }: Place): Place => ({ at: Math.min(at, duration), order });
  const questions = waits.flatMap(({ wait, order, exits, path, isTrimmed }): WrittenFork[] => {
    if (!wait.choices || isTrimmed) return [];
    const onwards = { at: wait.end, order: order + NEXT_ORDER };
    const all = wait.choices.map(({ name }, row): Exit => ({ ...inTimeline(exits[row] ?? onwards), choice: name }));
    const rank = ({ choice }: Exit): number => Number(choice !== wait.default);
    return [{ at: wait.end, order, wait, exits: all.sort((a, b) => rank(a) - rank(b)), path }];
  });
  const taken = jumps
    .filter(({ at }) => at <= duration + EPSILON)
    .map(({ at, order, exit, path }) => ({ at, order, wait: undefined, exits: [inTimeline(exit)], path }));
  return [...questions, ...taken].sort(comparePlaces);
}

/** Moves each jump that lies inside a wait's range to the end of that range, and reports jumps that have one time. */
export function checkJumps(
  jumps: readonly PlacedJump[],
  waits: readonly PlacedWait[],
  compilation: Compilation,
): PlacedJump[] {
  const ranges = waits.filter(({ wait, isTrimmed }) => wait.end > wait.at && !isTrimmed);
  return [...jumps].sort(comparePlaces).map((jump, index, sorted) => {
    const { at, path, time } = jump;
    const before = sorted[index - 1];
    if (before && comparePlaces(before, jump) === 0) {
      const fix = `Another jump is at ${round(at)} s too. Remove one.`;
      compilation.conflict([time, before.time], [...path, 'at'], time, fix, 'The first is taken.');
    }
    const around = ranges.find(({ wait }) => wait.at + EPSILON < at && at < wait.end - EPSILON);
    if (!around) return jump;
    const fix = `It is inside the wait "${around.wait.name}", which repeats until ${round(around.wait.end)} s.`;
    compilation.conflict([time, ...around.times], [...path, 'at'], time, fix, 'It is moved to the end of that.');
    return { ...jump, at: around.wait.end };
  });
}
