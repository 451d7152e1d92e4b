/** The three-way merge of documents, field by field and item by item. Items are matched by their ids. */
import { fieldOf, type Fields, giveId, idOf, isSameInAnyOrder, revise } from '../../../compiler/index.js';
import { type DocumentPath, isRecord } from '../../../core/index.js';
import {
  byAllBut,
  byFields,
  byRole,
  listNamesOf,
  pairItems,
  type Rule,
  pairBy,
  sameContent,
  sharingItems,
} from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';

/** Two versions of a document, and the `base` that both were made from. */
export interface Versions {
  readonly base: Fields;
  readonly own: Fields;
  readonly other: Fields;
  /** The story time of an item, for keeping lists sorted. */
  readonly timeOf: (item: Fields) => number | undefined;
}

/** A field or an item that `other` has changed, and that is different in `own`. A missing value is undefined. */
export interface Difference {
  /** The path in `own`, or in `other` for an item that `own` lacks. */
  readonly path: DocumentPath;
  /** The tracks and items that contain the difference, outermost first. */
  readonly holders: readonly Fields[];
  readonly own: unknown;
  readonly other: unknown;
  /** Whether `own` has changed it too. */
  readonly isConflict: boolean;
}

type Place = Pick<Difference, 'path' | 'holders'>;

/** An item's id. A value that is not an object is an invalid item, and its key is made from its JSON text. */
type Key = number | string;

/** Tracks that both sides have added are one track if they share an item, have the same target, or differ only in their items. */
const TWIN_TRACK_RULES: readonly Rule[] = [
  sharingItems(byRole),
  pairBy((track) => byFields('target', 'speaker', 'rtpc')(track) && byRole(track)),
  pairBy((track) => byAllBut(...listNamesOf(track))(track)),
];

/** The lists in which the second of two items at one time hides the first. */
export const ONE_AT_A_TIME = new Set<unknown>(['keys', 'cuts']);

export function timeReader({ times }: DocumentState): Versions['timeOf'] {
  return ({ at, from }) => times.read(at ?? from);
}

/** Whether a list holds only items, each with a time that is no earlier than the one before. */
export function isInOrder(list: readonly unknown[], timeOf: Versions['timeOf']): boolean {
  const times = list.map((item) => (isRecord(item) ? timeOf(item) : undefined));
  return times.every((time, index) => time !== undefined && time >= (times[index - 1] ?? 0));
}

/** Lists the differences, always in the same order, so that {@link combine} can choose them by index. */
export function differencesOf(versions: Versions): Difference[] {
  const differences: Difference[] = [];
  combine(versions, (_, difference) => (differences.push(difference), false));
  return differences;
}

/** Returns `base` with only the changes that both sides have made alike. */
export function commonPart(versions: Versions): Fields {
  const stepsOf = ({ path, holders }: Difference): string[] => {
    const ids = holders.map(idOf);
    return path.map((step) => JSON.stringify(typeof step === 'number' ? ids.shift() : step));
  };
  // A change is not common if the two sides differ at its place, or anywhere inside it.
  const differing = new Set(
    differencesOf(versions).flatMap((each) =>
      stepsOf(each).map((_, index, steps) => String(steps.slice(0, index + 1))),
    ),
  );
  return combine({ ...versions, own: versions.base }, (_, each) => !differing.has(String(stepsOf(each))));
}

/** Returns `own` with the differences of `other` that `takes` accepts. By default it accepts all. */
export function combine(
  versions: Versions,
  takes: (index: number, difference: Difference) => boolean = () => true,
): Fields {
  const { timeOf } = versions;
  let count = 0;
  return mergeValues(versions.base, versions.own, versions.other, { path: [], holders: [] }) as Fields;

  function mergeValues(base: unknown, own: unknown, other: unknown, place: Place): unknown {
    if (other === base || other === own) return own;
    if (isRecord(own) && isRecord(other)) {
      const fields = Object.keys({ ...own, ...other }).map((name) => {
        const inner = { ...place, path: [...place.path, name] };
        const old = isRecord(base) ? fieldOf(base, name) : undefined;
        return [name, mergeValues(old, fieldOf(own, name), fieldOf(other, name), inner)] as const;
      });
      return revise(own, Object.fromEntries(fields));
    }
    // A missing list counts as empty, so that one side can remove the last item while the other adds one.
    const [baseItems, ownItems = [], otherItems = []] = [Array.isArray(base) ? base : [], own, other];
    if (Array.isArray(ownItems) && Array.isArray(otherItems) && mergesByItem(baseItems, ownItems, otherItems)) {
      const items = mergeLists(baseItems, ownItems, otherItems, place);
      return items.length === 0 && (own === undefined || other === undefined) ? undefined : items;
    }
    if (isSameInAnyOrder(other, base) || isSameInAnyOrder(other, own)) return own;
    return takes(count++, { ...place, own, other, isConflict: !isSameInAnyOrder(own, base) }) ? other : own;
  }

  function mergeLists(base: unknown[], own: unknown[], other: unknown[], { path, holders }: Place): unknown[] {
    const [baseById, ownById] = [byId(base), byId(own)];
    // If both sides have added the same item, keep it once. The copy in `other` permanently gets the id from `own`.
    const addedOnlyIn = (list: unknown[], opposite: ReadonlyMap<Key, unknown>): Fields[] =>
      list.filter(isRecord).filter((item) => !baseById.has(idOf(item)) && !opposite.has(idOf(item)));
    const twins = pairItems(addedOnlyIn(other, ownById), addedOnlyIn(own, byId(other)), twinRules(path.at(-1), timeOf));
    for (const [item, twin] of twins) giveId(item, twin);

    const otherById = byId(other);
    const merged = new Map<Key, unknown>();
    for (const side of [ownById, otherById])
      [...side].forEach(([id, item], index) => {
        if (merged.has(id)) return;
        const place = { path: [...path, index], holders: [...holders, isRecord(item) ? item : {}] };
        merged.set(id, mergeValues(baseById.get(id), ownById.get(id), otherById.get(id), place));
      });
    const order = mergeOrders([...baseById.keys()], [...ownById.keys()], [...otherById.keys()]);
    const items = order.map((id) => merged.get(id)).filter((item) => item !== undefined);
    // If only one side has changed the list, its order is already right.
    const needsSort = own !== base && isInOrder(own, timeOf) && isInOrder(other, timeOf);
    return needsSort ? (items as Fields[]).sort((a, b) => timeOf(a)! - timeOf(b)!) : items;
  }
}

/** The rules that recognise an item which both sides have added to a list. */
function twinRules(list: unknown, timeOf: Versions['timeOf']): Rule[] {
  const itemRule = pairBy(ONE_AT_A_TIME.has(list) ? (item) => timeOf(item)?.toFixed(6) : byFields('id'));
  return [sameContent, pairBy(byAllBut()), ...(list === 'tracks' ? TWIN_TRACK_RULES : [itemRule])];
}

/**
 * Whether the lists can be merged item by item. A list of plain values, such as a vector, merges as one value. So does
 * a list of both objects and plain values, if the plain values conflict.
 */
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

/**
 * Merges the order of a list, starting from the side that has reordered it. An item that only the other side has is
 * inserted after the item that comes before it on that side.
 */
function mergeOrders(base: readonly Key[], own: readonly Key[], other: readonly Key[]): Key[] {
  const among = (ids: readonly Key[], set: ReadonlySet<Key>): string => String(ids.filter((id) => set.has(id)));
  const hasReordered = (ids: readonly Key[]): boolean => among(ids, new Set(base)) !== among(base, new Set(ids));
  const [leading, rest] = hasReordered(other) && !hasReordered(own) ? [other, own] : [own, other];
  const placed = new Set(leading);
  /** The items to insert, by the id that they follow. Those at the start are under undefined. */
  const followers = new Map<Key | undefined, Key[]>();
  let previous: Key | undefined;
  for (const id of rest)
    if (placed.has(id)) previous = id;
    else (followers.get(previous) ?? followers.set(previous, []).get(previous)!).push(id);
  return [...(followers.get(undefined) ?? []), ...leading.flatMap((id) => [id, ...(followers.get(id) ?? [])])];
}
