/** Merges two changed versions of a document into one that is as valid as both of them. */
import type { Diagnostic } from '../../../core/index.js';
import { addedConflicts } from '../document/conflicts.js';
import type { DocumentState } from '../document/document-state.js';
import { newFaults } from '../document/new-faults.js';
import type { Fields } from '../text/fields.js';
import type { Source } from '../text/source.js';
import { combine, differencesOf, ONE_AT_A_TIME, timeReader, type Versions } from './combine.js';
import { withFrameRateAgreed } from './frame-rates.js';
import { withMovesAgreed } from './moves.js';
import { withNamesAgreed } from './names.js';

/** Two states of a document's file, and the one that both were made from. They must share their ids. */
export type Sources = Readonly<Record<'base' | 'own' | 'other', Source>>;

export interface Merged {
  /** It has every change of `own`, and those of `other` that go with them. */
  readonly kept: Source;
  /** If some changes do not go together: every change of `other`, and those of `own` that go with them. */
  readonly alternative: Source | undefined;
}

/**
 * Each test of a merged document compiles it. A merge stops testing when it has passed both of these counts, and the
 * changes that are left are asked about.
 */
const TEST_BUDGET = { tests: 60, compiledItems: 60_000 };

/**
 * `edition` is any state of the document, through which the others are compiled. The result has the comments and the
 * layout of the side that `layout` names.
 */
export function merge(sources: Sources, edition: DocumentState, layout: 'own' | 'other'): Merged {
  const { base, own, other } = sources;
  const baseText = base.text;
  if (own === base || own.text === baseText) return { kept: other, alternative: undefined };
  if (other === base || other.text === baseText) return { kept: own, alternative: undefined };

  const versions = withNamesAgreed(withFrameRateAgreed(versionsOf(sources, edition), edition));
  const isAllowed = validityTest(versions, edition);
  const print = ({ document }: Attempt): Source =>
    layout === 'own' ? own.with(document, other) : other.with(document, own);
  const itemCount = edition.lanes.reduce((sum, { items }) => sum + items.length, 1);
  const mostTests = Math.max(TEST_BUDGET.tests, TEST_BUDGET.compiledItems / itemCount);
  const first = takeAllowed(versions, isAllowed, mostTests);
  const swapped = { ...versions, own: versions.other, other: versions.own };
  return {
    kept: print(first),
    alternative: first.isWhole ? undefined : print(takeAllowed(swapped, isAllowed, mostTests)),
  };
}

export function versionsOf({ base, own, other }: Sources, edition: DocumentState): Versions {
  return { base: base.document, own: own.document, other: other.document, timeOf: timeReader(edition) };
}

interface Attempt {
  readonly document: Fields;
  /** Whether it has every change of both sides. */
  readonly isWhole: boolean;
}

/** Takes the changes of `other` all at once. If that is not allowed, it halves them to find those that are in the way. */
function takeAllowed(given: Versions, isAllowed: (document: Fields) => boolean, mostTests: number): Attempt {
  const { versions, hasConflict } = withMovesAgreed(given);
  const differences = differencesOf(versions);
  let taken: readonly number[] = [];
  const left: number[] = [];
  let tests = 0;
  const take = (group: readonly number[]): boolean => {
    const isTaken = tests++ < mostTests && isAllowed(combine(versions, [...taken, ...group]));
    if (isTaken) taken = [...taken, ...group];
    return isTaken;
  };
  const takeMost = (group: readonly number[]): void => {
    if (take(group)) return;
    if (group.length <= 1) return void left.push(...group);
    takeMost(group.slice(0, group.length >> 1));
    takeMost(group.slice(group.length >> 1));
  };
  takeMost(differences.flatMap(({ isConflict }, index) => (isConflict ? [] : index)));
  // A change may have been refused only because it needs one that came later.
  for (const index of left) take([index]);
  return { document: combine(versions, taken), isWhole: !hasConflict && taken.length === differences.length };
}

/** Gives a test that refuses a document which has a fault, or keys that cancel one another, that neither side has. */
function validityTest(versions: Versions, edition: DocumentState): (document: Fields) => boolean {
  const [own, other] = [edition.with(versions.own), edition.with(versions.other)];
  const [ownHidden, otherHidden] = [countHiddenKeys(own), countHiddenKeys(other)];
  const sharedHidden = Math.min(ownHidden, otherHidden) && countHiddenKeys(edition.with(versions.base));
  const mostHidden = Math.max(ownHidden, otherHidden, ownHidden + otherHidden - sharedHidden);
  return (document) => {
    const result = own.with(document);
    const problemsBeyond = (side: DocumentState): Diagnostic[] => [
      ...newFaults(side, result),
      ...addedConflicts(side, result),
    ];
    const notInOther = new Set(problemsBeyond(other));
    return !problemsBeyond(own).some((problem) => notInOther.has(problem)) && countHiddenKeys(result) <= mostHidden;
  };
}

/** A key or a cut at the time of another is valid, but one of the two has no effect. */
function countHiddenKeys({ lanes }: DocumentState): number {
  return lanes
    .filter(({ listName }) => ONE_AT_A_TIME.has(listName))
    .reduce((sum, { items }) => sum + items.length - new Set(items.map(({ at }) => at.toFixed(6))).size, 0);
}
