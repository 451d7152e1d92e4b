/** Rules that say which item of one list is which item of another, by their content alone. */
import { fieldOf, type Fields, listAt, recordsAt } from './fields.js';

/** Two items match if they give the same text. Undefined matches nothing. */
export type Signature = (item: Fields) => string | undefined;

/** Proposes pairs among the items and the candidates that are still free, the best pair first. */
export type Rule = (items: readonly Fields[], candidates: readonly Fields[]) => readonly (readonly [Fields, Fields])[];

/** Pairs items of one list with items of another, by each rule in turn. */
export function pairItems(
  items: readonly Fields[],
  candidates: readonly Fields[],
  rules: readonly Rule[],
): Map<Fields, Fields> {
  const pairs = new Map<Fields, Fields>();
  const [unpaired, free] = [new Set(items), new Set(candidates)];
  for (const rule of rules) {
    if (unpaired.size === 0 || free.size === 0) break;
    for (const [item, candidate] of rule([...unpaired], [...free]))
      if (unpaired.has(item) && free.delete(candidate)) {
        unpaired.delete(item);
        pairs.set(item, candidate);
      }
  }
  return pairs;
}

/** Pairs items that are written the same, in order. */
export const sameContent: Rule = (items, candidates) => {
  const groups = groupBy([...candidates].reverse(), (item) => JSON.stringify(item));
  return items.flatMap((item) => {
    const candidate = groups.get(JSON.stringify(item))?.pop();
    return candidate ? [[item, candidate] as const] : [];
  });
};

/** Pairs items of one signature, in order. If the lists have different numbers of them, any pair would be a guess. */
export function same(signature: Signature): Rule {
  return (items, candidates) => {
    const groups = groupBy(candidates, signature);
    return [...groupBy(items, signature)].flatMap(([key, group]) => {
      const matches = groups.get(key);
      return matches?.length === group.length ? group.map((item, index) => [item, matches[index]!] as const) : [];
    });
  };
}

/** Pairs tracks of one signature by how many items they share. That must be over `leastShare` of the longer track. */
export function sharingItems(signature: Signature, leastShare = 0): Rule {
  const contentsOf = (track: Fields): Set<string> =>
    new Set(listNamesOf(track).flatMap((name) => recordsAt(track, [name]).map((item) => JSON.stringify(item))));
  return (tracks, candidates) => {
    const groups = groupBy(candidates, signature);
    const scored = [...groupBy(tracks, signature)].flatMap(([key, group]) => {
      const others = (groups.get(key) ?? []).map((candidate) => ({ candidate, contents: contentsOf(candidate) }));
      return (others.length === 0 ? [] : group).flatMap((track) => {
        const own = [...contentsOf(track)];
        return others.flatMap(({ candidate, contents }) => {
          const shared = own.filter((item) => contents.has(item)).length;
          return shared > leastShare * Math.max(own.length, contents.size) ? { track, candidate, shared } : [];
        });
      });
    });
    return scored.sort((a, b) => b.shared - a.shared).map(({ track, candidate }) => [track, candidate]);
  };
}

/** Matches items that agree in all of some fields, and have at least one of them. */
export function byFields(...names: readonly string[]): Signature {
  return (item) =>
    names.some((name) => fieldOf(item, name) !== undefined)
      ? JSON.stringify([item.type, ...names.map((name) => fieldOf(item, name))])
      : undefined;
}

/** Matches items that agree in all other fields, in any order. */
export function byAllBut(...names: readonly string[]): Signature {
  return (item) =>
    JSON.stringify(
      Object.keys(item)
        .filter((name) => !names.includes(name))
        .sort()
        .map((name) => [name, item[name]]),
    );
}

/** Matches tracks of one type that drive the same thing, or that both drive nothing in particular. */
export const bySubject: Signature = ({ type, target, speaker, rtpc }) =>
  type === undefined ? undefined : JSON.stringify([type, target, speaker, rtpc]);

/** Matches tracks that also have the same name. */
export const byRole: Signature = (track) => bySubject(track)?.concat(JSON.stringify([track.name]));

/** The fields of a track that hold its items. */
export function listNamesOf(track: Fields): string[] {
  return Object.keys(track).filter(
    (name) => Array.isArray(track[name]) && (listAt(track, [name]).length === 0 || recordsAt(track, [name]).length > 0),
  );
}

function groupBy(items: readonly Fields[], signature: Signature): Map<string, Fields[]> {
  const groups = new Map<string, Fields[]>();
  for (const item of items) {
    const key = signature(item);
    if (key !== undefined) (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}
