/** The part of the document that a text field edits, and how that part is found again after a reload. */
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import type { Editor } from '../editor.js';
import { idOf } from '../../../compiler/index.js';

export const OWNER_KINDS = ['items', 'track', 'document', 'scene'] as const;

export interface FieldOwner {
  readonly kind: (typeof OWNER_KINDS)[number];
  /** The ids of the items, or the id of the track. */
  readonly ids: readonly number[];
  /** A name such as `line "warn"`. It is empty if the field's label is enough. */
  readonly title: string;
}

/** Identifies an item or a track by its content and its path. Unlike an id, it means the same in another page. */
export interface Description {
  readonly content: string;
  readonly path: string;
}

export const SCENE_OWNER: FieldOwner = { kind: 'scene', ids: [], title: '' };

export function describeOwner(state: DocumentState, { kind, ids }: FieldOwner): Description[] {
  if (kind === 'items') return state.itemsWith(new Set(ids)).map(describeItem);
  const lane = laneOfTrack(state, ids[0]);
  return lane ? [describeTrack(lane)] : [];
}

/** The ids of the described parts. The list is empty if any of them is gone. */
export function findOwnerIds(
  { lanes }: DocumentState,
  kind: FieldOwner['kind'],
  wanted: readonly Description[],
): number[] {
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
export function canShowOwner(state: DocumentState, { kind, ids }: FieldOwner): boolean {
  if (kind === 'items') return ids.length > 0 && state.itemsWith(new Set(ids)).length === ids.length;
  return kind === 'document' || laneOfTrack(state, ids[0]) !== undefined;
}

export function showOwner(editor: Editor, owner: FieldOwner): void {
  const state = editor.state.peek();
  if (!canShowOwner(state, owner)) return;
  if (owner.kind === 'items') editor.select(state.itemsWith(new Set(owner.ids)));
  else editor.select([], laneOfTrack(state, owner.ids[0]) ?? null);
}

export function laneOfTrack({ lanes }: DocumentState, id: number | undefined): Lane | undefined {
  return lanes.find(({ track }) => track && idOf(track) === id);
}

function describeItem({ lane, value, path }: Item): Description {
  return { content: JSON.stringify([lane.type, lane.label, value.id ?? value]), path: String(path) };
}

function describeTrack({ type, label, trackPath }: Lane): Description {
  return { content: JSON.stringify([type, label]), path: String(trackPath) };
}
