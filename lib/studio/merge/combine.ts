/** The three-way comparison of documents, field by field and item by item. Items are known by their ids. */
import type { DocumentPath } from '../../timeline/document-error.js';
import { isRecord } from '../../timeline/fields.js';
import type { Edition } from '../edition/edition.js';
import { fieldOf, type Fields, giveId, idOf, isItemList, isSame, revise } from '../text/fields.js';
import { byContent, byFields, byRole, pairItems, type Signature } from '../text/identify.js';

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

/** Lists in which two items at one time cannot both count. */
export const ONE_AT_A_TIME = new Set<unknown>(['keys', 'cuts']);

export function timeReader({ times }: Edition): Versions['timeOf'] {
  return ({ at, from }) => times.read(at ?? from);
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
    const [baseItems, ownItems = [], otherItems = []] = [isItemList(base) ? base : [], own, other];
    if (isItemList(ownItems) && isItemList(otherItems) && baseItems.length + ownItems.length + otherItems.length > 0) {
      const items = this.#items(baseItems, ownItems, otherItems, place);
      return items.length === 0 && (own === undefined || other === undefined) ? undefined : items;
    }
    if (isSame(other, base) || isSame(other, own)) return own;
    return this.takes({ ...place, own, other, isConflict: !isSame(own, base) }) ? other : own;
  }

  #fields(base: Fields, own: Fields, other: Fields, { path, holders }: Place): Fields {
    const changes = Object.keys({ ...own, ...other }).map((name) => {
      const place = { path: [...path, name], holders };
      return [name, this.#value(fieldOf(base, name), fieldOf(own, name), fieldOf(other, name), place)] as const;
    });
    return revise(own, Object.fromEntries(changes));
  }

  #items(base: readonly Fields[], own: readonly Fields[], other: readonly Fields[], place: Place): Fields[] {
    const [baseById, ownById] = [byId(base), byId(own)];
    this.#joinTwins(baseById, own, other, place);
    const otherById = byId(other);
    const merged = new Map<number, Fields>();
    const visit = (id: number, item: Fields, index: number): void => {
      const itemPlace = { path: [...place.path, index], holders: [...place.holders, item] };
      const value = this.#value(baseById.get(id), ownById.get(id), otherById.get(id), itemPlace);
      if (value !== undefined) merged.set(id, value as Fields);
    };
    [...ownById].forEach(([id, item], index) => visit(id, item, index));
    [...otherById].forEach(([id, item], index) => ownById.has(id) || visit(id, item, index));

    const order = mergeOrders([...baseById.keys()], [...ownById.keys()], [...otherById.keys()]);
    const items = order.filter((id) => merged.has(id)).map((id) => merged.get(id)!);
    const { timeOf } = this.versions;
    const isInOrder = (list: readonly Fields[]): boolean =>
      list.every((item, index) => timeOf(item)! >= (index === 0 ? 0 : timeOf(list[index - 1]!)!));
    // If only one side has changed the list, its order is already right.
    const needsSort = own !== base && isInOrder(own) && isInOrder(other);
    return needsSort ? items.sort((a, b) => timeOf(a)! - timeOf(b)!) : items;
  }

  /** An item that both sides have added is one item. In `other` it gets the id that it has in `own`, for good. */
  #joinTwins(
    base: ReadonlyMap<number, Fields>,
    own: readonly Fields[],
    other: readonly Fields[],
    { path }: Place,
  ): void {
    const addedOnlyIn = (list: readonly Fields[], opposite: ReadonlyMap<number, Fields>): Fields[] =>
      list.filter((item) => !base.has(idOf(item)) && !opposite.has(idOf(item)));
    const byTime: Signature = (item) => this.versions.timeOf(item)?.toFixed(6);
    const list = path.at(-1);
    const sign = list === 'tracks' ? byRole : ONE_AT_A_TIME.has(list) ? byTime : byFields('id');
    const twins = pairItems(addedOnlyIn(other, byId(own)), addedOnlyIn(own, byId(other)), [byContent, sign]);
    for (const [item, twin] of twins) giveId(item, twin);
  }
}

function byId(items: readonly Fields[]): Map<number, Fields> {
  return new Map(items.map((item) => [idOf(item), item]));
}

/** The order of the side that has reordered the list, with each item of the other side after its neighbour there. */
function mergeOrders(base: readonly number[], own: readonly number[], other: readonly number[]): number[] {
  const among = (ids: readonly number[], set: ReadonlySet<number>): string => String(ids.filter((id) => set.has(id)));
  const hasReordered = (ids: readonly number[]): boolean => among(ids, new Set(base)) !== among(base, new Set(ids));
  const [leading, rest] = hasReordered(other) && !hasReordered(own) ? [other, own] : [own, other];
  const placed = new Set(leading);
  /** By the id that they follow; those at the start are under undefined. */
  const followers = new Map<number | undefined, number[]>();
  let previous: number | undefined;
  for (const id of rest)
    if (placed.has(id)) previous = id;
    else (followers.get(previous) ?? followers.set(previous, []).get(previous)!).push(id);
  return [...(followers.get(undefined) ?? []), ...leading.flatMap((id) => [id, ...(followers.get(id) ?? [])])];
}
