/**
 * Gives the objects of a newly parsed document the ids that they had in an earlier version. The text holds no ids, so
 * objects are matched by content.
 */
import { fieldOf, type Fields, giveId, idOf, isSame, recordsAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import {
  byAllBut,
  byFields,
  byRole,
  bySubject,
  listNamesOf,
  pairItems,
  type Rule,
  pairBy,
  sameContent,
  sharingItems,
} from './pair-items.js';

const sameButForTime = pairBy(byAllBut('at', 'from', 'to'));
const sameTime = pairBy(byFields('at', 'from'));

/**
 * Pairs keys by time, but only if every old time still has a key, which shows that no key has moved. Values often
 * repeat, so they do not identify a key.
 */
const keysInPlace: Rule = (items, candidates) => {
  if (!candidates.every((candidate) => 'value' in candidate)) return [];
  const pairs = sameTime(items, candidates);
  return pairs.length === candidates.length ? pairs : [];
};

/** The rules that are sure enough to follow an item into another track. */
const SURE_ITEM_RULES: readonly Rule[] = [
  sameContent,
  pairBy(byAllBut('id')),
  pairBy(byFields('id')),
  keysInPlace,
  sameButForTime,
];

/** The rules run from the surest to the weakest. An item that no rule matches counts as removed and added. */
const ITEM_RULES: readonly Rule[] = [
  ...SURE_ITEM_RULES,
  pairBy(byFields('name')),
  sameTime,
  // This rule runs again, because the rules above may have paired all similar items except the one that moved.
  sameButForTime,
  pairBy(byFields('src', 'clip', 'text', 'camera')),
];

const TRACK_RULES: readonly Rule[] = [
  sameContent,
  sharingItems(byRole),
  pairBy(byAllBut()),
  pairBy(byRole),
  sharingItems(bySubject),
  sharingItems(byFields('type'), 0.5),
  pairBy(byFields('name')),
];

/**
 * Returns a document that equals `parsed` and shares all that it can with `known`. An unchanged object is reused, and a
 * changed object gets the id of the object that it came from.
 */
export function restoreIds(parsed: unknown, known: Fields | undefined): unknown {
  const document = restoreIdsIn(parsed, known, ITEM_RULES);
  if (known && isRecord(document)) restoreIdsOfMoved(document, known);
  return document;
}

function restoreIdsIn(parsed: unknown, known: unknown, rules: readonly Rule[]): unknown {
  if (isSame(parsed, known)) return known;
  if (Array.isArray(parsed) && Array.isArray(known)) {
    const pairs = pairItems(parsed.filter(isRecord), known.filter(isRecord), rules);
    return parsed.map((item: unknown) => (isRecord(item) ? restoreIdsIn(item, pairs.get(item), ITEM_RULES) : item));
  }
  if (!isRecord(parsed) || !isRecord(known)) return parsed;
  const fields = Object.entries(parsed).map(([name, value]) => {
    return [name, restoreIdsIn(value, fieldOf(known, name), name === 'tracks' ? TRACK_RULES : ITEM_RULES)] as const;
  });
  return giveId(Object.fromEntries(fields), known);
}

/** An item that has left one track and has appeared in another of its type keeps its id. */
function restoreIdsOfMoved(document: Fields, known: Fields): void {
  const [now, before] = [itemsInChangedTracks(document, known), itemsInChangedTracks(known, document)];
  const onlyIn = (list: readonly Fields[], other: readonly Fields[]): Fields[] => {
    const ids = new Set(other.map(idOf));
    return list.filter((item) => !ids.has(idOf(item)));
  };
  for (const [kind, items] of now) {
    const old = before.get(kind) ?? [];
    for (const [item, was] of pairItems(onlyIn(items, old), onlyIn(old, items), SURE_ITEM_RULES)) giveId(item, was);
  }
}

/** Groups items by track type and list name. Keys are left out, since equal keys in two tracks are common. */
function itemsInChangedTracks(document: Fields, other: Fields): Map<string, Fields[]> {
  const unchanged = new Set(recordsAt(other, ['tracks']));
  const items = new Map<string, Fields[]>();
  for (const track of recordsAt(document, ['tracks']).filter((each) => !unchanged.has(each)))
    for (const name of listNamesOf(track).filter((each) => each !== 'keys')) {
      const kind = JSON.stringify([track.type, name]);
      items.set(kind, (items.get(kind) ?? []).concat(recordsAt(track, [name])));
    }
  return items;
}
