import type { DocumentState } from '../document/document-state.js';
import { type Fields, idOf, isItemList, isSameInAnyOrder, recordsAt, revise } from '../text/fields.js';
import type { Source } from '../text/source.js';
import { merge } from './merge.js';

/** One edit, as the states on its two sides. */
export interface Transition {
  readonly before: Source;
  readonly after: Source;
}

/** How much of an edit could be taken back. What has been changed since by another page or in the file stays. */
export type Extent = 'all' | 'part' | 'none';

/** Takes an edit out of the present state, which may hold later changes from elsewhere. */
export function revert(
  { before, after }: Transition,
  present: Source,
  edition: DocumentState,
): { readonly source: Source; readonly extent: Extent } {
  if (present === after) return { source: before, extent: 'all' };
  const other = before.with(withSharedTracks(before.document, after.document, present.document), after);
  const { kept, alternative } = merge({ base: after, own: present, other }, edition, 'own');
  if (kept.text === present.text) return { source: present, extent: 'none' };
  return { source: kept, extent: alternative ? 'part' : 'all' };
}

/** A track that the edit added has to stay if it has been changed since. Only the edit's own items then leave it. */
function withSharedTracks(before: Fields, after: Fields, present: Fields): Fields {
  const tracksOf = (document: Fields): Map<number, Fields> =>
    new Map(recordsAt(document, ['tracks']).map((track) => [idOf(track), track]));
  const [old, now] = [tracksOf(before), tracksOf(present)];
  const emptied = [...tracksOf(after)]
    .filter(([id, track]) => !old.has(id) && now.has(id) && !isSameInAnyOrder(now.get(id), track))
    .map(([, track]) => {
      const lists = Object.keys(track).filter((name) => isItemList(track[name]));
      return revise(track, Object.fromEntries(lists.map((name) => [name, []])));
    });
  return emptied.length === 0 ? before : revise(before, { tracks: [...old.values(), ...emptied] });
}
