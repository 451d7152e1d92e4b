/** Finds the objects of a document again in another text of it. A text holds no ids, so they are matched by content. */
import { isRecord } from '../../timeline/fields.js';
import { fieldOf, type Fields, giveId, isItemList, isSame } from './fields.js';

/** Two items match if they give the same text. Undefined matches nothing. */
export type Signature = (item: Fields) => string | undefined;

const TIME_FIELDS = new Set(['at', 'from', 'to']);

/** Matches items that agree in all of some fields, and have at least one of them. */
export function byFields(...names: readonly string[]): Signature {
  return (item) =>
    names.some((name) => fieldOf(item, name) !== undefined)
      ? JSON.stringify([item.type, ...names.map((name) => fieldOf(item, name))])
      : undefined;
}

export const byContent: Signature = (item) => JSON.stringify(item);

const byAllButTime: Signature = (item) =>
  JSON.stringify(Object.entries(item).filter(([name]) => !TIME_FIELDS.has(name)));

/** Matches tracks of one type that have the same name, or drive the same thing. */
export const byRole: Signature = ({ type, name, target, speaker, rtpc }) =>
  type === undefined ? undefined : JSON.stringify([type, name, target, speaker, rtpc]);

/** Matches tracks of one role that start with the same item, or with -1 end with it. */
const byRoleAndItem =
  (index: 0 | -1): Signature =>
  (track) =>
    byRole(track) && JSON.stringify([byRole(track), Object.values(track).find(isItemList)?.at(index)]);

const byItems: Signature = (track) =>
  byRole(track) && JSON.stringify([track.type, Object.values(track).filter(isItemList)]);

/** From the surest sign to the weakest. An item that matches by none counts as removed, and its successor as new. */
const SIGNS_OF_ONE_ITEM: readonly Signature[] = [
  byContent,
  byFields('id'),
  byAllButTime,
  byRoleAndItem(0),
  byRoleAndItem(-1),
  byRole,
  byItems,
  byFields('name'),
  byFields('at', 'from'),
  byFields('src', 'clip', 'text', 'camera'),
];

/** Pairs items of one list with items of another, by each signature in turn. Items that are alike pair in order. */
export function pairItems(
  items: readonly Fields[],
  candidates: readonly Fields[],
  signatures: readonly Signature[],
): Map<Fields, Fields> {
  const pairs = new Map<Fields, Fields>();
  const free = new Set(candidates);
  for (const signatureOf of signatures) {
    if (free.size === 0 || pairs.size === items.length) break;
    const groups = new Map<string | undefined, Fields[]>();
    for (const candidate of [...free].reverse()) {
      const signature = signatureOf(candidate);
      if (signature !== undefined) (groups.get(signature) ?? groups.set(signature, []).get(signature)!).push(candidate);
    }
    for (const item of items) {
      const match = pairs.has(item) ? undefined : groups.get(signatureOf(item))?.pop();
      if (match && free.delete(match)) pairs.set(item, match);
    }
  }
  return pairs;
}

/**
 * Gives a value that equals `parsed`, and shares all that it can with `known`. What is unchanged is the very same
 * object, and what has changed has the id of the object that it came from.
 */
export function identify(parsed: unknown, known: unknown): unknown {
  if (isSame(parsed, known)) return known;
  if (isItemList(parsed) && isItemList(known)) {
    const pairs = pairItems(parsed, known, SIGNS_OF_ONE_ITEM);
    return parsed.map((item) => identify(item, pairs.get(item)));
  }
  if (!isRecord(parsed) || !isRecord(known)) return parsed;
  const fields = Object.entries(parsed).map(([name, value]) => [name, identify(value, fieldOf(known, name))] as const);
  return giveId(Object.fromEntries(fields), known);
}
