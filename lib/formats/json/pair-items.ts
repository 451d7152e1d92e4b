/** Rules that match the items of one list to those of another, by their content alone. */
import { fieldOf, type Fields, listAt, recordsAt } from '../../compiler/index.js';
import { groupBy, isRecord } from '../../core/index.js';

/** Two items match if their signatures are the same text. An undefined signature matches nothing. */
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

/** Pairs each item with the first free candidate that has its signature. */
export function inOrder(signature: Signature): Rule {
  return (items, candidates) => {
    const groups = groupBy([...candidates].reverse(), signature);
    return items.flatMap((item) => {
      const candidate = groups.get(signature(item))?.pop();
      return candidate ? [[item, candidate] as const] : [];
    });
  };
}

export const sameContent: Rule = /* @__PURE__ */ inOrder((item) => JSON.stringify(item));

/** Returns the same text for the same data, whatever the order of its fields. */
export function fingerprint(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

/** Pairs items of one signature in order, but only if both lists have the same number of them. */
export function pairBy(signature: Signature): Rule {
  return (items, candidates) => {
    const groups = groupBy(candidates, signature);
    return [...groupBy(items, signature)].flatMap(([key, group]) => {
      const matches = groups.get(key);
      return matches?.length === group.length ? group.map((item, index) => [item, matches[index]!] as const) : [];
    });
  };
}

/**
 * Pairs tracks that have the same signature, those with the most identical items first. The identical items must be
 * more than the fraction `leastShare` of the longer track.
 */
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

/** Matches items that have the same type and the same values in the fields `names`. One of those fields must be set. */
export function byFields(...names: readonly string[]): Signature {
  return (item) =>
    names.some((name) => fieldOf(item, name) !== undefined)
      ? JSON.stringify([item.type, ...names.map((name) => fieldOf(item, name))])
      : undefined;
}

/** Matches items that are equal in all fields except `names`. The order of the fields does not matter. */
export function byAllBut(...names: readonly string[]): Signature {
  return (item) =>
    JSON.stringify(
      Object.keys(item)
        .filter((name) => !names.includes(name))
        .sort()
        .map((name) => [name, item[name]]),
    );
}

/**
 * Matches tracks that have the same type, target, speaker and RTPC. A field that both tracks lack counts as the same.
 */
export const bySubject: Signature = ({ type, target, speaker, rtpc }) =>
  type === undefined ? undefined : JSON.stringify([type, target, speaker, rtpc]);

/** Matches tracks as {@link bySubject} does, if they also have the same name. */
export const byRole: Signature = (track) => bySubject(track)?.concat(JSON.stringify([track.name]));

/** The fields of a track that hold its items. */
export function listNamesOf(track: Fields): string[] {
  return Object.keys(track).filter(
    (name) => Array.isArray(track[name]) && (listAt(track, [name]).length === 0 || recordsAt(track, [name]).length > 0),
  );
}
