/** Ties times to the start or the end of a line, a marker or a shot. To tie a time is to make it relative to that anchor. */
import { type Fields, revise } from '../../../../compiler/index.js';
import { EPSILON, isAbsolute, isRecord } from '../../../../core/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { type Edge, idsOf, type Item, startFieldOf } from '../../document/lane.js';
import { ROUNDING } from '../../document/read-and-write-times.js';
import { namesIn, reviseItem, reviseItems, unusedName } from '../basic-edits.js';
import { followerTest, nameOf } from './follow-anchors.js';

/** The start or the end of a line, a marker or a shot. The end of a line is the end that is drawn, as in `"id.end"`. */
export interface Anchor {
  readonly item: Item;
  readonly edge: Edge;
  /** The story time in the chosen language. */
  readonly at: number;
}

/**
 * Lists the anchors that stay in place when the `moving` items move. The best to tie to come first, in case several
 * share a time: the ends of lines and shots, because a new take moves them, then markers, then their starts.
 */
export function anchorsOf(state: DocumentState, moving: ReadonlySet<number> = new Set()): Anchor[] {
  const follows = followerTest(state, state.itemsWith(moving));
  const [lines = [], markers = [], shots = []] = ['dialogue', 'marker', 'sequence'].map((type) =>
    state.itemsOfType(type).filter(({ id, lane, value }) => !moving.has(id) && !follows(lane.activeTime(value.at))),
  );
  const starts = (items: Item[]): Anchor[] => items.map((item) => ({ item, edge: 'start', at: item.at }));
  const ends = (items: Item[]): Anchor[] =>
    items.flatMap((item) => (item.isRange && !follows(item.value.to) ? { item, edge: 'end', at: item.end } : []));
  return [...ends(lines), ...ends(shots), ...starts(markers), ...ends(markers), ...starts(lines), ...starts(shots)];
}

export function anchorAt(state: DocumentState, storyTime: number): Anchor | undefined {
  return anchorsOf(state).find(({ at }) => Math.abs(at - storyTime) < EPSILON);
}

/**
 * Ties all the items to an anchor, if any of them starts or ends on it. Each item keeps its distance from the anchor.
 * With a `leaderId`, such as the id of the dragged item, other items that are already tied are left alone.
 */
export function tieItems(state: DocumentState, ids: ReadonlySet<number>, anchor: Anchor, leaderId?: number): Fields {
  const items = state.itemsWith(ids);
  const follows = followerTest(state, items);
  if (!items.some((item) => isAt(item.at, anchor) || isAt(item.end, anchor))) return state.document;
  return tie(state, items, anchor, ({ id, lane, value, at, end }, write) => {
    const first = startFieldOf(value);
    const start = lane.activeTime(value[first]);
    if (follows(start) || (id !== (leaderId ?? id) && state.times.anchorOf(start))) return {};
    // A marker's `to` is the same in all languages, so it cannot follow a start that is given by language.
    const hasOwnEnd = value.to !== undefined && !follows(value.to) && !isRecord(value[first]);
    return { [first]: write(value[first], at), ...(hasOwnEnd && { to: write(value.to, end) }) };
  });
}

/** Ties one edge of each item to an anchor, if that edge lies on it. A tied end is written as `to`. */
export function tieEdges(state: DocumentState, ids: ReadonlySet<number>, edge: Edge, anchor: Anchor): Fields {
  const items = state
    .itemsWith(ids)
    .filter((item) => item.isRange && isAt(edge === 'start' ? item.at : item.end, anchor));
  return tie(state, items, anchor, ({ lane, value, at, end }, write) => {
    if (edge === 'start') return { [startFieldOf(value)]: write(value.from ?? value.at, at) };
    const takesTo = value.to !== undefined || lane.itemShape.fields.has('to');
    return takesTo ? { to: write(value.to, end), duration: undefined } : {};
  });
}

function isAt(storyTime: number, anchor: Anchor): boolean {
  return Math.abs(storyTime - anchor.at) < ROUNDING;
}

/**
 * Ties items to an anchor, and gives the anchor's line or shot an id if it has none. `changesOf` returns an item's new fields,
 * and can call `write` to turn a story time into a time relative to the anchor.
 */
function tie(
  state: DocumentState,
  items: readonly Item[],
  anchor: Anchor,
  changesOf: (item: Item, write: (written: unknown, storyTime: number) => unknown) => Fields,
): Fields {
  const [owner] = state.itemsWith(idsOf([anchor.item]));
  // An item at 0 is meant to start with the cinematic, even if a line starts there too.
  if (!owner || anchor.at < EPSILON) return state.document;
  const name = nameOf(owner) ?? unusedName(owner.lane.type === 'sequence' ? 'shot' : 'line', namesIn(state));
  const named = nameOf(owner) === undefined ? state.with(reviseItem(state.document, owner, { id: name })) : state;
  const reference = anchor.edge === 'end' ? `${name}.end` : isAbsolute(name) ? `${name}.start` : name;
  const changes = named.itemsWith(idsOf(items.filter(({ lane }) => lane.acceptsTextTimes))).flatMap((item) => {
    const write = (written: unknown, storyTime: number): unknown =>
      item.lane.withActiveTime(
        written,
        isAt(storyTime, anchor) ? reference : named.times.rewrite(reference, storyTime),
      );
    const value = revise(item.value, changesOf(item, write));
    return value === item.value ? [] : { item, value };
  });
  // If two lines share the name, no time can refer to it, and nothing is tied.
  const isUsable = changes.length > 0 && isAt(named.times.read(reference) ?? NaN, anchor);
  return isUsable ? reviseItems(named.document, changes) : state.document;
}
