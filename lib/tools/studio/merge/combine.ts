/** The three-way comparison of documents, field by field and item by item. Items are known by their ids. */
import { type DocumentPath, isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { fieldOf, type Fields, giveId, idOf, isSameInAnyOrder, revise } from '../text/fields.js';
import {
  byAllBut,
  byFields,
  byRole,
  listNamesOf,
  pairItems,
  type Rule,
  same,
  sameContent,
  sharingItems,
} from '../text/pairing.js';

/** Two documents, and the one that both were made from. */
export interface Versions {
  readonly base: Fields;
  readonly own: Fields;
  readonly other: Fields;
  /** The story time of an item, by which a list stays in order. */
  readonly timeOf: (item: Fields) => number | undefined;
}

/** A field or an item that `other` has changed, and that is different in `own`. A missing value is undefined. */
export interface Difference {
  /** In `own`; or in `other`, for an item that `own` lacks. */
  readonly path: DocumentPath;
  /** The tracks and items that hold it, from the outermost. */
  readonly holders: readonly Fields[];
  readonly own: unknown;
  readonly other: unknown;
  /** Whether `own` has changed it too. */
  readonly isConflict: boolean;
}

type Place = Pick<Difference, 'path' | 'holders'>;

/** An item's id. Anything else in a list of items is a fault, and is known by its text. */
type Key = number | string;

/** Two new tracks are one if they drive the same thing, share an item, or differ in nothing but their items. */
const TWIN_TRACK_RULES: readonly Rule[] = [
  sharingItems(byRole),
  same((track) => byFields('target', 'speaker', 'rtpc')(track) && byRole(track)),
  same((track) => byAllBut(...listNamesOf(track))(track)),
];

/** Lists in which two items at one time cannot both count. */
export const ONE_AT_A_TIME = new Set<unknown>(['keys', 'cuts']);

export function timeReader({ times }: DocumentState): Versions['timeOf'] {
  return ({ at, from }) => times.read(at ?? from);
}

/** Whether a list holds only items, each with a time that is no earlier than the one before. */
export function isInOrder(list: readonly unknown[], timeOf: Versions['timeOf']): boolean {
  const times = list.map((item) => (isRecord(item) ? timeOf(item) : undefined));
  return times.every((time, index) => time !== undefined && time >= (times[index - 1] ?? 0));
}

/** Always in the same order, so that {@link combine} can take them by their numbers. */
export function differencesOf(versions: Versions): Difference[] {
  const found: Difference[] = [];
  new Combiner(versions, (difference) => (found.push(difference), false)).run();
  return found;
}

/** Gives `own` with some of the differences of `other`, by their indexes in {@link differencesOf}. */
export function combine(versions: Versions, taken: Iterable<number>): Fields {
  const indexes = new Set(taken);
  let index = 0;
  return new Combiner(versions, () => indexes.has(index++)).run();
}

/** Gives `base` with the changes that both sides have made alike. */
export function commonPart(versions: Versions): Fields {
  const stepsOf = ({ path, holders }: Difference): string[] => {
    const ids = holders.map(idOf);
    return path.map((step) => JSON.stringify(typeof step === 'number' ? ids.shift() : step));
  };
  // A change is not common if the two sides differ in it, or anywhere inside it.
  const differing = new Set(
    differencesOf(versions).flatMap((each) =>
      stepsOf(each).map((_, index, steps) => String(steps.slice(0, index + 1))),
    ),
  );
  const changes = { ...versions, own: versions.base };
  const common = differencesOf(changes).flatMap((each, index) => (differing.has(String(stepsOf(each))) ? [] : index));
  return combine(changes, common);
}

class Combiner {
  constructor(
    private readonly versions: Versions,
    private readonly takes: (difference: Difference) => boolean,
  ) {}

  run(): Fields {
    const { base, own, other } = this.versions;
    return this.#value(base, own, other, { path: [], holders: [] }) as Fields;
  }

  #value(base: unknown, own: unknown, other: unknown, place: Place): unknown {
    if (other === base || other === own) return own;
    if (isRecord(own) && isRecord(other)) return this.#fields(isRecord(base) ? base : {}, own, other, place);
    // A list that is missing is like an empty one, so that one side can remove its last item while the other adds one.
    const [baseItems, ownItems = [], otherItems = []] = [Array.isArray(base) ? base : [], own, other];
    if (Array.isArray(ownItems) && Array.isArray(otherItems) && mergesByItem(baseItems, ownItems, otherItems)) {
      const items = this.#items(baseItems, ownItems, otherItems, place);
      return items.length === 0 && (own === undefined || other === undefined) ? undefined : items;
    }
    if (isSameInAnyOrder(other, base) || isSameInAnyOrder(other, own)) return own;
    return this.takes({ ...place, own, other, isConflict: !isSameInAnyOrder(own, base) }) ? other : own;
  }

  #fields(base: Fields, own: Fields, other: Fields, { path, holders }: Place): Fields {
    const changes = Object.keys({ ...own, ...other }).map((name) => {
      const place = { path: [...path, name], holders };
      return [name, this.#value(fieldOf(base, name), fieldOf(own, name), fieldOf(other, name), place)] as const;
    });
    return revise(own, Object.fromEntries(changes));
  }

  #items(base: readonly unknown[], own: readonly unknown[], other: readonly unknown[], place: Place): unknown[] {
    const [baseById, ownById] = [byId(base), byId(own)];
    this.#joinTwins(baseById, own, other, place);
    const otherById = byId(other);
    const merged = new Map<Key, unknown>();
    const visit = (id: Key, item: unknown, index: number): void => {
      const itemPlace = { path: [...place.path, index], holders: [...place.holders, isRecord(item) ? item : {}] };
      const value = this.#value(baseById.get(id), ownById.get(id), otherById.get(id), itemPlace);
      if (value !== undefined) merged.set(id, value);
    };
    [...ownById].forEach(([id, item], index) => visit(id, item, index));
    [...otherById].forEach(([id, item], index) => ownById.has(id) || visit(id, item, index));

    const order = mergeOrders([...baseById.keys()], [...ownById.keys()], [...otherById.keys()]);
    const items = order.filter((id) => merged.has(id)).map((id) => merged.get(id));
    const { timeOf } = this.versions;
    // If only one side has changed the list, its order is already right.
    const needsSort = own !== base && isInOrder(own, timeOf) && isInOrder(other, timeOf);
    return needsSort ? (items as Fields[]).sort((a, b) => timeOf(a)! - timeOf(b)!) : items;
  }

  /** An item that both sides have added is one item. In `other` it gets the id that it has in `own`, for good. */
  #joinTwins(
    base: ReadonlyMap<Key, unknown>,
    own: readonly unknown[],
    other: readonly unknown[],
    { path }: Place,
  ): void {
    const addedOnlyIn = (list: readonly unknown[], opposite: ReadonlyMap<Key, unknown>): Fields[] =>
      list.filter(isRecord).filter((item) => !base.has(idOf(item)) && !opposite.has(idOf(item)));
    const sameTime = same((item) => this.versions.timeOf(item)?.toFixed(6));
    const list = path.at(-1);
    const rules = list === 'tracks' ? TWIN_TRACK_RULES : [ONE_AT_A_TIME.has(list) ? sameTime : same(byFields('id'))];
    const [added, candidates] = [addedOnlyIn(other, byId(own)), addedOnlyIn(own, byId(other))];
    for (const [item, twin] of pairItems(added, candidates, [sameContent, same(byAllBut()), ...rules]))
      giveId(item, twin);
  }
}

/** A list of plain values, such as a vector, is one value. So is a list whose plain values both sides have changed. */
function mergesByItem(...lists: readonly [base: unknown[], own: unknown[], other: unknown[]]): boolean {
  const [base, own, other] = lists.map((list) => list.filter((item) => !isRecord(item)));
  const agree = isSameInAnyOrder(own, base) || isSameInAnyOrder(other, base) || isSameInAnyOrder(own, other);
  return agree && lists.some((list) => list.some(isRecord));
}

function byId(items: readonly unknown[]): Map<Key, unknown> {
  const counts = new Map<string, number>();
  const keyOf = (item: unknown): Key => {
    if (isRecord(item)) return idOf(item);
    const text = JSON.stringify(item);
    return `${text} ${counts.set(text, (counts.get(text) ?? 0) + 1).get(text)!}`;
  };
  return new Map(items.map((item) => [keyOf(item), item]));
}

/** The order of the side that has reordered the list, with each item of the other side after its neighbour there. */
function mergeOrders(base: readonly Key[], own: readonly Key[], other: readonly Key[]): Key[] {
  const among = (ids: readonly Key[], set: ReadonlySet<Key>): string => String(ids.filter((id) => set.has(id)));
  const hasReordered = (ids: readonly Key[]): boolean => among(ids, new Set(base)) !== among(base, new Set(ids));
  const [leading, rest] = hasReordered(other) && !hasReordered(own) ? [other, own] : [own, other];
  const placed = new Set(leading);
  /** By the id that they follow; those at the start are under undefined. */
  const followers = new Map<Key | undefined, Key[]>();
  let previous: Key | undefined;
  for (const id of rest)
    if (placed.has(id)) previous = id;
    else (followers.get(previous) ?? followers.set(previous, []).get(previous)!).push(id);
  return [...(followers.get(undefined) ?? []), ...leading.flatMap((id) => [id, ...(followers.get(id) ?? [])])];
}
