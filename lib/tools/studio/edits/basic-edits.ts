/** The basic edits that all other edits are built from. Each returns a new document. */
import { type Fields, idOf, listAt, revise, reviseAt } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { FormatError } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import { timeNamesOf } from '../document/time-names.js';

/** Two times that are closer than this many seconds count as the same. */
export const SAME_TIME = 1e-4;

/** The result of an edit. */
export interface Change {
  readonly document: Fields;
  /** The items to select afterwards. */
  readonly selects?: readonly Fields[];
  /** A track to make the current one. */
  readonly track?: Fields;
}

/** Thrown by an edit that cannot be made. The message tells the user what to do instead. */
export class EditError extends Error {}

/** Returns the message of an error that rejects an edit. Any other error is a bug, and is thrown again. */
export function reasonForRejection(error: unknown): string {
  if (error instanceof EditError || error instanceof FormatError) return error.message;
  throw error;
}

/** `value` is the item's new value, or undefined to remove it. `at` is its new story time, if it has moved. */
export interface ItemChange {
  readonly item: Item;
  readonly value: Fields | undefined;
  readonly at?: number;
}

/**
 * Replaces, moves or removes items.
 *
 * @throws {@link EditError} if a key or a cut would move onto another.
 */
export function reviseItems(document: Fields, changes: readonly ItemChange[]): Fields {
  const byLane = new Map<Lane, Map<number, ItemChange>>();
  for (const change of changes) {
    const { lane, id } = change.item;
    byLane.set(lane, (byLane.get(lane) ?? new Map<number, ItemChange>()).set(id, change));
  }
  // The last lane goes first, because removing a track renumbers the tracks after it.
  const lanes = [...byLane].sort(([a], [b]) => Number(b.path[1] ?? -1) - Number(a.path[1] ?? -1));
  return lanes.reduce((result, [lane, byId]) => {
    if (!lane.hasList) return reviseAt(result, lane.path, [...byId.values()][0]!.value);
    const [hidden] = coveredBy([...byId.values()]);
    if (hidden) {
      const noun = lane.type === 'camera' ? 'cut' : 'key';
      throw new EditError(
        `There is another ${noun} at that time. Move or delete it first, or drag this ${noun} onto it to replace it.`,
      );
    }
    const list = listAt(result, lane.path).flatMap((value) => {
      const change = isRecord(value) ? byId.get(idOf(value)) : undefined;
      return change ? (change.value ?? []) : [value];
    });
    const moved = [...byId].flatMap(([id, { at }]) => (at === undefined ? [] : [[id, at] as const]));
    return reviseAt(result, lane.path, moved.length > 0 ? inOrder(lane, list, new Map(moved)) : list);
  }, document);
}

export function reviseItem(document: Fields, item: Item, fields: Fields): Fields {
  return reviseItems(document, [{ item, value: revise(item.value, fields) }]);
}

export function removalsOf(items: readonly Item[]): ItemChange[] {
  return items.map((item) => ({ item, value: undefined }));
}

export function isSameTime(a: number, b: number): boolean {
  return Math.abs(a - b) < SAME_TIME;
}

/** Whether an item is a key or a cut. If two of these share a time, the second hides the first. */
export function isKeyOrCut(lane: Lane, value: Fields): boolean {
  return lane.listName === 'keys' || lane.type === 'camera' || (lane.isDilation && 'at' in value);
}

/** The existing keys and cuts that the moved items would land on. */
export function coveredBy(changes: readonly ItemChange[]): Item[] {
  const leaving = new Set(changes.flatMap(({ item, value, at }) => (!value || at !== undefined ? item.id : [])));
  const covered = changes.flatMap(({ item, value, at }) =>
    value && at !== undefined && !isSameTime(at, item.at) && isKeyOrCut(item.lane, value)
      ? keysUnder(item.lane, at)
      : [],
  );
  return [...new Set(covered)].filter(({ id }) => !leaving.has(id));
}

/** Adds items with their story times to a lane. A key or a cut replaces the items that `covered` finds at its time. */
export function addItems(
  document: Fields,
  lane: Lane,
  added: readonly (readonly [Fields, number])[],
  covered = keysAt,
): Fields {
  const replaced = new Set(
    added.flatMap(([value, at]) => (isKeyOrCut(lane, value) ? covered(lane, at).map(({ id }) => id) : [])),
  );
  const list = [
    ...listAt(document, lane.path).filter((value) => !isRecord(value) || !replaced.has(idOf(value))),
    ...added.map(([value]) => value),
  ];
  return reviseAt(document, lane.path, inOrder(lane, list, new Map(added.map(([value, at]) => [idOf(value), at]))));
}

/** The items of a lane that start at a time. This is a binary search, because a lane may have thousands of keys. */
export function itemsAt({ items }: Lane, storyTime: number, within = SAME_TIME): Item[] {
  let first = 0;
  for (let last = items.length; first < last;) {
    const middle = (first + last) >> 1;
    if (items[middle]!.at <= storyTime - within) first = middle + 1;
    else last = middle;
  }
  let end = first;
  while (end < items.length && items[end]!.at < storyTime + within) end++;
  return items.slice(first, end);
}

/**
 * The keys or cuts that a drop at a time lands on. A drop on a frame also hits the nearest key within half a frame,
 * such as a key at 1 s under frame 24 at 23.976 fps, because the two would be drawn as one.
 */
export function keysUnder(lane: Lane, storyTime: number): Item[] {
  const { times } = lane.state;
  const within = isSameTime(times.onFrame(storyTime), storyTime) ? times.frame / 2 + SAME_TIME : SAME_TIME;
  const [nearest] = itemsAt(lane, storyTime, within)
    .filter(({ value }) => isKeyOrCut(lane, value))
    .sort((a, b) => Math.abs(a.at - storyTime) - Math.abs(b.at - storyTime));
  return nearest ? keysAt(lane, nearest.at) : [];
}

function keysAt(lane: Lane, storyTime: number): Item[] {
  return itemsAt(lane, storyTime).filter(({ value }) => isKeyOrCut(lane, value));
}

export function addTracks(document: Fields, tracks: readonly Fields[]): Fields {
  return reviseAt(document, ['tracks'], [...listAt(document, ['tracks']), ...tracks]);
}

/** The names of the lines, the markers and the shots. */
export function namesIn({ timeline }: DocumentState): Set<string> {
  return new Set(timeNamesOf(timeline).map(({ name }) => name.normalize()));
}

/** Returns `wanted`, with a number if it is taken, and adds the result to `taken`. */
export function unusedName(wanted: string, taken: Set<string>): string {
  const stem = wanted.replace(/_\d+$/, '');
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

/** Sorts a list by time if it was sorted before the edit. An unsorted list keeps the order that its author chose. */
function inOrder(lane: Lane, list: unknown[], times: ReadonlyMap<number, number>): unknown[] {
  const { items } = lane;
  const wasInOrder = items.every(({ path }, index) => path.at(-1) === index);
  const timeOf = new Map([...items.map(({ id, at }) => [id, at] as const), ...times]);
  if (!wasInOrder || !list.every((value) => isRecord(value) && timeOf.has(idOf(value)))) return list;
  return (list as Fields[]).sort((a, b) => timeOf.get(idOf(a))! - timeOf.get(idOf(b))!);
}
