/** The edits that all others are made of. Each gives a new document. */
import { isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import { type Fields, idOf, listAt, reviseAt } from '../text/fields.js';

/** In seconds: a key this close to a time is the one meant. */
export const SAME_TIME = 1e-4;

/** What an edit comes to, and what is to be selected after it. */
export interface Change {
  readonly document: Fields;
  readonly selects?: readonly Fields[];
  /** A track to make the current one. */
  readonly track?: Fields;
}

/** An edit that cannot be made. The message says what to do instead. */
export class Refusal extends Error {}

/** An item's new value, or undefined to remove it; and its new story time, if it has moved. */
export interface Revision {
  readonly item: Item;
  readonly value: Fields | undefined;
  readonly at?: number;
}

/** @throws {@link Refusal} if a key or a cut would move onto another. */
export function reviseItems(document: Fields, revisions: readonly Revision[]): Fields {
  const byLane = new Map<Lane, Map<number, Revision>>();
  for (const revision of revisions) {
    const { lane, id } = revision.item;
    byLane.set(lane, (byLane.get(lane) ?? new Map<number, Revision>()).set(id, revision));
  }
  // From the last lane on, since to remove a track renumbers those after it.
  const lanes = [...byLane].sort(([a], [b]) => Number(b.path[1] ?? -1) - Number(a.path[1] ?? -1));
  return lanes.reduce((result, [lane, byId]) => {
    if (!lane.hasList) return reviseAt(result, lane.path, [...byId.values()][0]!.value);
    const [hidden] = coveredBy([...byId.values()]);
    if (hidden) {
      const noun = lane.type === 'camera' ? 'cut' : 'key';
      throw new Refusal(
        `There is another ${noun} at that time. Move or delete it first, or drag this ${noun} onto it to replace it.`,
      );
    }
    const list = listAt(result, lane.path).flatMap((value) => {
      const revision = isRecord(value) ? byId.get(idOf(value)) : undefined;
      return revision ? (revision.value ?? []) : [value];
    });
    const moved = [...byId].flatMap(([id, { at }]) => (at === undefined ? [] : [[id, at] as const]));
    return reviseAt(result, lane.path, moved.length > 0 ? inOrder(lane, list, new Map(moved)) : list);
  }, document);
}

export function isSameTime(a: number, b: number): boolean {
  return Math.abs(a - b) < SAME_TIME;
}

/** Whether an item is a key or a cut. Of two of those at one time, the second hides the first. */
export function isKeyOrCut(lane: Lane, value: Fields): boolean {
  return lane.listName === 'keys' || lane.type === 'camera' || (lane.isDilation && 'at' in value);
}

/** The keys and cuts that stay in place, and that others would be moved onto. */
export function coveredBy(revisions: readonly Revision[]): Item[] {
  const leaving = new Set(revisions.flatMap(({ item, value, at }) => (!value || at !== undefined ? item.id : [])));
  const covered = revisions.flatMap(({ item, value, at }) =>
    value && at !== undefined && !isSameTime(at, item.at) && isKeyOrCut(item.lane, value)
      ? keysUnder(item.lane, at)
      : [],
  );
  return [...new Set(covered)].filter(({ id }) => !leaving.has(id));
}

/** Adds items to a lane, each with its story time. A key or a cut takes the place of those that `covered` finds. */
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

/** The items of a lane that start at a time. It searches by halves, because a lane may have many thousand keys. */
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
 * The keys or cuts that one which is dropped at a time lies on. A drop on a frame also meets the nearest within half a
 * frame, such as a key at 1 s under frame 24 at 23.976 fps, because the two would be drawn as one.
 */
export function keysUnder(lane: Lane, storyTime: number): Item[] {
  const { times } = lane.edition;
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

/** The names of the lines and the markers. */
export function namesIn({ timeline }: DocumentState): Set<string> {
  return new Set(
    [...timeline.lines.flatMap(({ id }) => id ?? []), ...timeline.markers.map(({ name }) => name)].map((name) =>
      name.normalize(),
    ),
  );
}

/** `wanted`, or that with a number. The result is added to `taken`. */
export function unusedName(wanted: string, taken: Set<string>): string {
  const stem = wanted.replace(/_\d+$/, '');
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

/** A list that was written in order of time stays so. Any other order is the author's, and is left alone. */
function inOrder(lane: Lane, list: unknown[], times: ReadonlyMap<number, number>): unknown[] {
  const { items } = lane;
  const wasInOrder = items.every(({ path }, index) => path.at(-1) === index);
  const timeOf = new Map([...items.map(({ id, at }) => [id, at] as const), ...times]);
  if (!wasInOrder || !list.every((value) => isRecord(value) && timeOf.has(idOf(value)))) return list;
  return (list as Fields[]).sort((a, b) => timeOf.get(idOf(a))! - timeOf.get(idOf(b))!);
}
