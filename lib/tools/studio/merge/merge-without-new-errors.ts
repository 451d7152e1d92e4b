/** Merges two changed versions of a document, without adding an error that neither of them has. */
import type { Fields } from '../../../compiler/index.js';
import type { Diagnostic } from '../../../core/index.js';
import type { DocumentSource } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { newConflicts, newErrors } from '../document/new-diagnostics.js';
import { alignMoves } from './align-moves.js';
import { alignFrameRates, alignNames } from './align-times.js';
import { combine, differencesOf, ONE_AT_A_TIME, timeReader, type Versions } from './three-way-merge.js';

/** Two versions of a file, and the `base` that both were made from. Their objects must share ids. */
export type Sources = Readonly<Record<'base' | 'own' | 'other', DocumentSource>>;

export interface Merged {
  /** Has every change of `own`, and the changes of `other` that are compatible with them. */
  readonly kept: DocumentSource;
  /** Set if some changes conflict. It has every change of `other`, and the compatible changes of `own`. */
  readonly alternative?: DocumentSource;
}

/**
 * Limits the work of a merge, because each validity test compiles the document. When a merge has passed both limits, it
 * stops testing, and the user is asked about the remaining changes.
 */
const TEST_BUDGET = { tests: 60, compiledItems: 60_000 };

/**
 * Merges `own` and `other`. The result has the comments and the formatting of the side that `layout` names. `state`
 * supplies the compiler.
 */
export function merge(sources: Sources, state: DocumentState, layout: 'own' | 'other'): Merged {
  const { base, own, other } = sources;
  const baseText = base.text;
  if (own === base || own.text === baseText) return { kept: other };
  if (other === base || other.text === baseText) return { kept: own };

  const versions = alignNames(alignFrameRates(versionsOf(sources, state), state));
  const isAllowed = validityTest(versions, state);
  const print = (document: Fields): DocumentSource =>
    layout === 'own' ? own.with(document, other) : other.with(document, own);
  const itemCount = state.lanes.reduce((sum, { items }) => sum + items.length, 1);
  const mostTests = Math.max(TEST_BUDGET.tests, TEST_BUDGET.compiledItems / itemCount);
  const [document, hasAll] = takeAllowed(versions, isAllowed, mostTests);
  const kept = print(document);
  if (hasAll) return { kept };
  const [alternative] = takeAllowed({ ...versions, own: versions.other, other: versions.own }, isAllowed, mostTests);
  return { kept, alternative: print(alternative) };
}

export function versionsOf({ base, own, other }: Sources, state: DocumentState): Versions {
  return { base: base.document, own: own.document, other: other.document, timeOf: timeReader(state) };
}

/**
 * Merges the changes of `other` into `own`. Tries all at once, then bisects to leave out those that fail `isAllowed`.
 */
function takeAllowed(given: Versions, isAllowed: Test, mostTests: number): [document: Fields, hasAll: boolean] {
  const [versions, hasConflict] = alignMoves(given);
  const differences = differencesOf(versions);
  const withOnly = (indexes: ReadonlySet<number>): Fields => combine(versions, (index) => indexes.has(index));
  let taken = new Set<number>();
  const left: number[] = [];
  let tests = 0;
  const take = (group: readonly number[]): boolean => {
    if (tests++ >= mostTests) return false;
    const next = new Set([...taken, ...group]);
    const isTaken = isAllowed(withOnly(next));
    if (isTaken) taken = next;
    return isTaken;
  };
  const takeMost = (group: readonly number[]): void => {
    if (take(group)) return;
    if (group.length <= 1) return void left.push(...group);
    takeMost(group.slice(0, group.length >> 1));
    takeMost(group.slice(group.length >> 1));
  };
  takeMost(differences.flatMap(({ isConflict }, index) => (isConflict ? [] : index)));
  // A change may have failed only because it needs a change that was taken later.
  for (const index of left) take([index]);
  return [withOnly(taken), !hasConflict && taken.size === differences.length];
}

type Test = (document: Fields) => boolean;

/** Makes a test that fails for a document with an error, a track conflict or a hidden key that neither side has. */
function validityTest(versions: Versions, state: DocumentState): Test {
  const [own, other] = [state.with(versions.own), state.with(versions.other)];
  const [ownHidden, otherHidden] = [countHiddenKeys(own), countHiddenKeys(other)];
  const sharedHidden = Math.min(ownHidden, otherHidden) && countHiddenKeys(state.with(versions.base));
  const mostHidden = Math.max(ownHidden, otherHidden, ownHidden + otherHidden - sharedHidden);
  return (document) => {
    const result = own.with(document);
    const newSince = (side: DocumentState): Diagnostic[] => [...newErrors(side, result), ...newConflicts(side, result)];
    const notInOther = new Set(newSince(other));
    return !newSince(own).some((diagnostic) => notInOther.has(diagnostic)) && countHiddenKeys(result) <= mostHidden;
  };
}

/** Counts the keys and cuts that have no effect because another is at the same time. They are not errors. */
function countHiddenKeys({ lanes }: DocumentState): number {
  return lanes
    .filter(({ listName }) => ONE_AT_A_TIME.has(listName))
    .reduce((sum, { items }) => sum + items.length - new Set(items.map(({ at }) => at.toFixed(6))).size, 0);
}
