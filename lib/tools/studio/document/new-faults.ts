import { formatPath, type Problem } from '../../../core/index.js';
import { NO_SUCH_FIELD } from '../../../compiler/index.js';
import type { Edition } from './document-state.js';

/** An edit may renumber the faults that were there, so they are told apart by all but their numbers. */
export function newFaults(before: Edition, after: Edition): Problem[] {
  const kindOf = ({ path }: Problem): string => formatPath(path).replace(/\d+/g, '');
  const known = before.faults.map(kindOf);
  const isOld = (fault: Problem): boolean => before.faults.some(({ message }) => message === fault.message);
  // A copy of an item that has a field which is not known has that field too.
  return after.faults.filter((fault) => !isOld(fault) && (!known.includes(kindOf(fault)) || isGrowing(fault)));

  function isGrowing(fault: Problem): boolean {
    const count = (faults: readonly Problem[]): number =>
      faults.filter((each) => kindOf(each) === kindOf(fault)).length;
    return !fault.message.includes(NO_SUCH_FIELD) && count(after.faults) > count(before.faults);
  }
}
