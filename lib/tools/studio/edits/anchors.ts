/** Ties times to the start or the end of a line or a marker, so that they follow it. */
import { EPSILON, isAbsolute, isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { idsOf, type Item } from '../document/lane.js';
import { ROUNDING } from '../document/times.js';
import { type Fields, revise } from '../text/fields.js';
import { namesIn, reviseItems, unusedName } from './items.js';
import type { Edge } from './move.js';
import { followerTest, nameOf } from './references.js';

/** An edge of a line or a marker. The end of a line is the end that is drawn, which is what `"id.end"` stands for. */
export interface Anchor {
  readonly item: Item;
  readonly edge: Edge;
  /** Its story time in the language that is heard. */
  readonly at: number;
}

/**
 * The edges of lines and markers, except those that move when the `moving` items do. Where several lie at one time,
 * the first is the one to tie to: the end of a line, since a new take moves that, then a marker, then a line's start.
 */
export function anchorsOf(edition: DocumentState, moving: ReadonlySet<number> = new Set()): Anchor[] {
  const follows = followerTest(edition, edition.itemsWith(moving));
  const [lines = [], markers = []] = ['dialogue', 'marker'].map((type) =>
    edition.lanes
      .flatMap((lane) => (lane.type === type ? lane.items : []))
      .filter(({ id, lane, value }) => !moving.has(id) && !follows(lane.heard(value.at))),
  );
  const starts = (items: Item[]): Anchor[] => items.map((item) => ({ item, edge: 'start', at: item.at }));
  const ends = (items: Item[]): Anchor[] =>
    items.flatMap((item) => (item.isRange && !follows(item.value.to) ? { item, edge: 'end', at: item.end } : []));
  return [...ends(lines), ...starts(markers), ...ends(markers), ...starts(lines)];
}

export function anchorAt(edition: DocumentState, storyTime: number): Anchor | undefined {
  return anchorsOf(edition).find(({ at }) => Math.abs(at - storyTime) < EPSILON);
}

/**
 * Times whole items from an anchor, once an edge of one of them lies on it. The others keep their distance from the
 * anchor, except any that are timed from another line or marker already.
 */
export function tieItems(edition: DocumentState, ids: ReadonlySet<number>, anchor: Anchor, leaderId?: number): Fields {
  const items = edition.itemsWith(ids);
  const follows = followerTest(edition, items);
  if (!items.some((item) => isAt(item.at, anchor) || isAt(item.end, anchor))) return edition.document;
  return tie(edition, items, anchor, ({ id, lane, value, at, end }, write) => {
    const first = 'from' in value ? 'from' : 'at';
    const start = lane.heard(value[first]);
    if (follows(start) || (id !== (leaderId ?? id) && edition.times.anchorOf(start))) return {};
    // The end of a marker is the same in all languages, so it cannot follow a start that is tied in one of them.
    const hasOwnEnd = value.to !== undefined && !follows(value.to) && !isRecord(value[first]);
    return { [first]: write(value[first], at), ...(hasOwnEnd && { to: write(value.to, end) }) };
  });
}

/** Times one edge of each item from an anchor, if that edge lies on it. An end that follows is a `to`. */
export function tieEdges(edition: DocumentState, ids: ReadonlySet<number>, edge: Edge, anchor: Anchor): Fields {
  const items = edition
    .itemsWith(ids)
    .filter((item) => item.isRange && isAt(edge === 'start' ? item.at : item.end, anchor));
  return tie(edition, items, anchor, ({ lane, value, at, end }, write) => {
    const first = 'from' in value ? 'from' : 'at';
    if (edge === 'start') return { [first]: write(value[first], at) };
    return value.to !== undefined || lane.takesEnd ? { to: write(value.to, end), duration: undefined } : {};
  });
}

function isAt(storyTime: number, anchor: Anchor): boolean {
  return Math.abs(storyTime - anchor.at) < ROUNDING;
}

/** `changesOf` gives an item's new fields, with a function that writes a story time from the anchor. */
function tie(
  edition: DocumentState,
  items: readonly Item[],
  anchor: Anchor,
  changesOf: (item: Item, write: (written: unknown, storyTime: number) => unknown) => Fields,
): Fields {
  const [owner] = edition.itemsWith(idsOf([anchor.item]));
  // What is put at 0 starts with the cinematic, even if a line does too.
  if (!owner || anchor.at < EPSILON) return edition.document;
  const name = nameOf(owner) ?? unusedName('line', namesIn(edition));
  const named = nameOf(owner) === undefined ? edition.with(withId(edition, owner, name)) : edition;
  const reference = anchor.edge === 'end' ? `${name}.end` : isAbsolute(name) ? `${name}.start` : name;
  const revisions = named.itemsWith(idsOf(items.filter(({ lane }) => lane.takesText))).flatMap((item) => {
    const write = (written: unknown, storyTime: number): unknown =>
      item.lane.withHeard(written, isAt(storyTime, anchor) ? reference : named.times.like(reference, storyTime));
    const value = revise(item.value, changesOf(item, write));
    return value === item.value ? [] : [{ item, value }];
  });
  // A name that two lines share cannot be read, and the times then stay as they are.
  const isUsable = revisions.length > 0 && isAt(named.times.read(reference) ?? NaN, anchor);
  return isUsable ? reviseItems(named.document, revisions) : edition.document;
}

function withId({ document }: DocumentState, line: Item, id: string): Fields {
  return reviseItems(document, [{ item: line, value: revise(line.value, { id }) }]);
}
