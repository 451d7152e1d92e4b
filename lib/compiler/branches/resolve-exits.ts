/** Works out where the jumps and the choices of one document lead, and the order of what happens at one time. */
import { type DocumentPath, EPSILON, groupBy, type Place, SHORTEST_LOOP, type Wait } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { PlacedJump, PlacedWait } from '../contents.js';
import { isClosing } from '../times.js';
import type { DocumentTime } from '../track-type.js';
import type { WrittenJump } from '../tracks/jump.js';
import type { WrittenWait } from '../tracks/wait.js';

/**
 * The order of the things that have the same time. A jump is taken when it is played into, and not when it is landed
 * on. What has a jump's time therefore belongs to the branch that starts there, unless it closes the branch before: its
 * time is the `.end` of a line, a marker or a shot.
 */
export const ORDER = {
  closingCue: -1,
  closingWait: -0.75,
  endOfRepeat: -0.5,
  jump: 0,
  landing: 0.5,
  wait: 1,
  question: 1.5,
  cue: 2,
  /** Is added at the start of a shot, and subtracted at its end, so that all of a shot lies between its parent's things. */
  edgeOfShot: 10,
} as const;

/** Negative for the order of something at the end of a shot, positive at the start of one, and otherwise 0. */
export function edgesIn(order: number): number {
  return Math.round(order / ORDER.edgeOfShot);
}

/** Less than the difference between the orders of any two waits. */
export const NEXT_ORDER = 1e-7;

/** The place to go to so that a wait comes next. `order` is that of its end. */
export function placeBefore({ at, end }: Pick<Wait, 'at' | 'end'>, order: number): Place {
  return { at, order: end > at ? ORDER.landing : order - NEXT_ORDER };
}

/** `waitInShot` gives the place before the wait with a name such as `s1/ask`, if there is one. */

export function resolveExits(
  writtenWaits: readonly WrittenWait[],
  writtenJumps: readonly WrittenJump[],
  waitInShot: (name: string) => Place | undefined,
  compilation: Compilation,
): { waits: PlacedWait[]; jumps: PlacedJump[] } {
  const orders = writtenWaits.map((wait, index) => orderOf(wait, writtenJumps) + 10 * NEXT_ORDER * index);
  const waitsByName = groupBy<number, DocumentTime>(writtenWaits.keys(), (index) => writtenWaits[index]!.name);

  /** A `goTo` is a time or, if no line or marker has that name, the name of a wait. */
  const waitNamed = (goTo: DocumentTime, path: DocumentPath): Place | undefined => {
    const [index, ...others] = compilation.isNamed(goTo) ? [] : (waitsByName.get(goTo) ?? []);
    if (index === undefined) return undefined;
    if (others.length > 0) compilation.refuse(path, goTo, 'Several waits have this name. Rename all but one.');
    return placeBefore(writtenWaits[index]!, orders[index]!);
  };
  const timeNamed = (goTo: DocumentTime, path: DocumentPath): Place => {
    const at = compilation.time(goTo, path);
    compilation.reach(at);
    return (typeof goTo === 'string' ? waitInShot(goTo.trim()) : undefined) ?? { at, order: ORDER.landing };
  };

  const waits = writtenWaits.map(({ path, times, choices, ...wait }, index): PlacedWait => {
    const exits = (choices ?? []).map(({ goTo }, row) => {
      if (goTo === undefined) return undefined;
      const goToPath = [...path, 'choices', row, 'goTo'];
      const named = waitNamed(goTo, goToPath);
      const exit = named ?? timeNamed(goTo, goToPath);
      // A choice that leads to its own wait's time goes on from there. To ask again, it names the wait.
      return !named && wait.at === wait.end && Math.abs(exit.at - wait.end) <= EPSILON ? undefined : exit;
    });
    const placed = choices ? { ...wait, choices: choices.map((choice) => ({ ...choice, goTo: NaN })) } : wait;
    return { wait: placed, fullName: wait.name, order: orders[index]!, exits, path, times };
  });

  const jumps = writtenJumps.map(({ at, goTo, path, time }): PlacedJump => {
    const exit = waitNamed(goTo, [...path, 'goTo']) ?? timeNamed(goTo, [...path, 'goTo']);
    if (at - exit.at > EPSILON && at - exit.at < SHORTEST_LOOP)
      compilation.refuse([...path, 'goTo'], goTo, 'A jump back must go back by at least 1 ms.');
    return { at, order: ORDER.jump, exit, path, time };
  });
  return { waits, jumps };
}

function orderOf({ at, end, choices, times }: WrittenWait, jumps: readonly WrittenJump[]): number {
  if (end > at) return ORDER.endOfRepeat;
  if (choices) return ORDER.question;
  return isClosing(times[0]) && jumps.some((jump) => Math.abs(jump.at - at) <= EPSILON)
    ? ORDER.closingWait
    : ORDER.wait;
}
