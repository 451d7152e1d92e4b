import { type Diagnostic, formatPath } from '../../../core/index.js';
import type { DocumentState } from './document-state.js';

/** An edit may renumber the faults that were there, so they are told apart by all but their numbers. */
export function newFaults(before: DocumentState, after: DocumentState): Diagnostic[] {
  const kindOf = ({ path }: Diagnostic): string => formatPath(path).replace(/\d+/g, '');
  const known = before.faults.map(kindOf);
  const isOld = (fault: Diagnostic): boolean => before.faults.some(({ message }) => message === fault.message);
  // A copy of an item that has a field which is not known has that field too.
  return after.faults.filter((fault) => !isOld(fault) && (!known.includes(kindOf(fault)) || isGrowing(fault)));

  function isGrowing(fault: Diagnostic): boolean {
    const count = (faults: readonly Diagnostic[]): number =>
      faults.filter((each) => kindOf(each) === kindOf(fault)).length;
    return fault.code !== 'unknown-field' && count(after.faults) > count(before.faults);
  }
}
