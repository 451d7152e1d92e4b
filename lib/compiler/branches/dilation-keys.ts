import {
  createEase,
  type DilationKey,
  EPSILON,
  type Fork,
  type Section,
  sectionsFrom,
  START,
  startsIn,
} from '../../core/index.js';

/**
 * Makes each dilation key hold only to the end of its branch. All paths share one time map, so wherever a jump can land
 * without having played the key before, this adds a key with the dilation that all paths there have had.
 *
 * @param keys In order of time.
 */
export function endKeysWithBranches(keys: readonly DilationKey[], forks: readonly Fork[]): DilationKey[] {
  const all = [...keys];
  const landings = new Set(keys.length > 0 ? forks.flatMap(({ exits }) => exits.map(({ at }) => at)) : []);
  for (const landing of [...landings].sort((a, b) => a - b)) {
    const count = all.filter(({ at }) => at <= landing + EPSILON).length;
    let index = count - 1;
    while (index >= 0 && all[index]!.at < landing - EPSILON && canArriveWithout(all[index]!.at, landing, forks))
      index--;
    if (index === count - 1) continue;
    all.splice(count, 0, { at: landing, dilation: all[index]?.dilation ?? 1, ease: createEase('step') });
  }
  return all;
}

/** Whether play can come to `landing`, by a jump or by playing on, without having played the key. */
function canArriveWithout(keyTime: number, landing: number, forks: readonly Fork[]): boolean {
  const playsKey = ({ start, fork }: Section): boolean =>
    startsIn(keyTime, { from: start.at, to: fork?.at ?? Infinity });
  for (const [{ start, fork }] of sectionsFrom(forks, [START], playsKey)) {
    const getsThere = start.at === landing || startsIn(landing, { from: start.at, to: fork?.at ?? Infinity });
    if (getsThere && !startsIn(keyTime, { from: start.at, to: landing })) return true;
  }
  return false;
}
