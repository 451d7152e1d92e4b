import { isSameInAnyOrder } from '../../../compiler/index.js';
import type { DocumentSource } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { addTracks } from '../edits/basic-edits.js';
import { filterItems, tracksOf } from './align-moves.js';
import { merge } from './merge-without-new-errors.js';

/** How much of an edit could be reverted. Whatever another page or the file has changed since then stays. */
export type Extent = 'all' | 'part' | 'none';

/** Undoes the edit that turned `before` into `after`. Later changes that others made to `present` are kept. */
export function revert(
  before: DocumentSource,
  after: DocumentSource,
  present: DocumentSource,
  state: DocumentState,
): { readonly source: DocumentSource; readonly extent: Extent } {
  if (present === after) return { source: before, extent: 'all' };
  // A track that the edit added has to stay if it has been changed since. Only the edit's own items are removed from it.
  const [old, now] = [tracksOf(before.document), tracksOf(present.document)];
  const staying = [...tracksOf(after.document)]
    .filter(([id, track]) => !old.has(id) && now.has(id) && !isSameInAnyOrder(now.get(id), track))
    .map(([, track]) => filterItems(track, () => false));
  const other = staying.length === 0 ? before : before.with(addTracks(before.document, staying), after);
  const { kept, alternative } = merge({ base: after, own: present, other }, state, 'own');
  if (kept.text === present.text) return { source: present, extent: 'none' };
  return { source: kept, extent: alternative ? 'part' : 'all' };
}
