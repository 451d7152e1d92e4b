/** What a field belongs to, and how that is found again after a reload. */
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import type { Editor } from '../editor.js';
import { idOf } from '../text/fields.js';

export const OWNER_KINDS = ['items', 'track', 'document', 'scene'] as const;

export interface Owner {
  readonly kind: (typeof OWNER_KINDS)[number];
  /** The `idOf` each of the items, or of the track. */
  readonly ids: readonly number[];
  /** Such as `line "warn"`. It is empty where a field's label says it all. */
  readonly title: string;
}

/** An item or a track, told by what it holds and where it is. Unlike an id, this means the same in another page. */
export interface Description {
  readonly content: string;
  readonly path: string;
}

export const SCENE_OWNER: Owner = { kind: 'scene', ids: [], title: '' };

export function describeOwner(edition: DocumentState, { kind, ids }: Owner): Description[] {
  if (kind === 'items') return edition.itemsWith(new Set(ids)).map(describeItem);
  const lane = laneOfTrack(edition, ids);
  return lane ? [describeTrack(lane)] : [];
}

/** The ids of what is described, or none unless all of it is there. */
export function findOwnerIds({ lanes }: DocumentState, kind: Owner['kind'], wanted: readonly Description[]): number[] {
  if (wanted.length === 0) return [];
  const all =
    kind === 'items'
      ? lanes.flatMap(({ items }) => items.map((item) => ({ ...describeItem(item), id: item.id })))
      : lanes.flatMap((lane) => (lane.track ? { ...describeTrack(lane), id: idOf(lane.track) } : []));
  const ids = wanted.flatMap(({ content, path }) => {
    const alike = all.filter((other) => other.content === content);
    return (alike.find((other) => other.path === path) ?? alike[0])?.id ?? [];
  });
  return ids.length === wanted.length ? ids : [];
}

/** Whether the inspector can show the owner's fields. */
export function canShowOwner(edition: DocumentState, { kind, ids }: Owner): boolean {
  if (kind === 'items') return ids.length > 0 && edition.itemsWith(new Set(ids)).length === ids.length;
  return kind === 'document' || laneOfTrack(edition, ids) !== undefined;
}

export function showOwner(editor: Editor, owner: Owner): void {
  const edition = editor.edition.peek();
  if (!canShowOwner(edition, owner)) return;
  if (owner.kind === 'items') editor.select(edition.itemsWith(new Set(owner.ids)));
  else editor.select([], laneOfTrack(edition, owner.ids) ?? null);
}

function laneOfTrack({ lanes }: DocumentState, [id]: readonly number[]): Lane | undefined {
  return lanes.find(({ track }) => track && idOf(track) === id);
}

function describeItem({ lane, value, path }: Item): Description {
  return { content: JSON.stringify([lane.type, lane.label, value.id ?? value]), path: String(path) };
}

function describeTrack({ type, label, trackPath }: Lane): Description {
  return { content: JSON.stringify([type, label]), path: String(trackPath) };
}
