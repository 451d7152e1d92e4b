/** Compares two states of a document, to find the errors and the track conflicts that an edit has added. */
import { isSame, valueAt } from '../../../compiler/index.js';
import { type Diagnostic, formatPath } from '../../../core/index.js';
import type { DocumentState } from './document-state.js';
import type { Lane } from './lane.js';
import { BAD_SHOT } from './shot-diagnostics.js';
import type { TrackConflict } from './track-conflicts.js';

export function newErrors(before: DocumentState, after: DocumentState): Diagnostic[] {
  // An edit can renumber the old errors, so they are also compared by their paths without the indexes.
  const kindOf = ({ path }: Diagnostic): string => formatPath(path).replace(/\d+/g, '');
  return after.errors.filter((error) => {
    const { code, path } = error;
    // As with audio, a clip may name a shot that is not finished yet.
    if (code === BAD_SHOT) return false;
    const hasGrown = (test: (each: Diagnostic) => boolean): boolean =>
      after.errors.filter(test).length > before.errors.filter(test).length;
    const hasSameValue = isSame(valueAt(before.document, path), valueAt(after.document, path));
    if (hasSameValue && !hasGrown((each) => each.code === code && isSame(each.path, path))) return false;
    const isOfKind = (each: Diagnostic): boolean => kindOf(each) === kindOf(error);
    // An item with an unknown field may be copied, although the copy has that field too.
    return code === 'unknown-field' ? !before.errors.some(isOfKind) : hasGrown(isOfKind);
  });
}

export function newConflicts(before: DocumentState, after: DocumentState): TrackConflict[] {
  return after.conflicts.filter(({ id }) => !before.conflicts.some((old) => old.id === id));
}

/**
 * Finds a new track conflict that is a reason to reject the edit. A conflict is allowed if one of its tracks is new or
 * had an error, or if the edit adds a clip whose motion is only partly overridden by existing keys.
 */
export function blockingConflict(before: DocumentState, after: DocumentState): TrackConflict | undefined {
  const wasValid = ({ id }: Lane): boolean => {
    const index = before.lane(id)?.path[1];
    return index !== undefined && !before.errors.some(({ path }) => path[0] === 'tracks' && path[1] === index);
  };
  return newConflicts(before, after).find(
    ({ lanes, keysOverPart }) => lanes.every(wasValid) && !(keysOverPart && before.lane(keysOverPart.id)?.compiled),
  );
}
