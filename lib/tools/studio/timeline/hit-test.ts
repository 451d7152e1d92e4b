import type { DocumentState } from '../document/document-state.js';
import type { Edge, Item } from '../document/lane.js';
import { speedOf } from '../edits/dilation.js';
import type { Session } from '../session.js';
import { FLAG_WIDTH, hasKeys, rampHandles, visibleEnd, yOfSpeed } from './layout.js';
import type { Pointer } from './pointer.js';
import type { Box, View } from './zoom-and-scroll.js';

export type Hit = { readonly item: Item } & (
  { readonly part: 'body' } | { readonly part: 'edge' | 'ramp'; readonly edge: Edge }
);

/** A key or an edge can be grabbed from this many pixels away. */
const GRIP = 6;

/** Finds the item nearest to the pointer. Selected items get a half-pixel advantage. In a tie, the top one wins. */
export function hitAt(
  { editor, view }: Session,
  pointer: Pointer,
  selection = editor.selection.value,
): Hit | undefined {
  const state = editor.state.value;
  const items = view.laneAt(pointer.y)?.items ?? [];
  let best: { hit: Hit; distance: number } | undefined;
  items.forEach((item, index) => {
    const [left, right] = [view.x(item.at), view.x(visibleEnd(item, items[index + 1], state.timeline.duration))];
    const flag = item.isRange || hasKeys(item.lane) || item.lane.isDilation ? 0 : FLAG_WIDTH;
    const away = Math.max(0, left - pointer.x, pointer.x - right - flag);
    const hit = away <= GRIP ? partOf(item, state, view, pointer) : undefined;
    // A key of the dilation wins over the span that it lies in.
    const distance = away - (selection.has(item.id) ? 0.5 : 0) - (item.lane.isDilation && !item.isRange ? GRIP : 0);
    if (hit && distance <= (best?.distance ?? Infinity)) best = { hit, distance };
  });
  return best?.hit;
}

/** The items that a box touches. */
export function itemsIn(view: View, [left, top, right, bottom]: Box): Item[] {
  const [from, to] = [view.timeAt(left), view.timeAt(right)];
  return view
    .trackRows()
    .filter((row) => row.top < bottom && row.top + row.height > top)
    .flatMap(({ lane }) => lane.items.filter(({ at, end }) => at <= to && end >= from));
}

function partOf(item: Item, state: DocumentState, view: View, { x, y }: Pointer): Hit | undefined {
  if (item.lane.isDilation) {
    const isLevel = Math.abs(y - yOfSpeed(speedOf(item.value))) <= GRIP + 1;
    if (!item.isRange) return isLevel ? { item, part: 'body' } : undefined;
    const ramp = isLevel ? rampHandles(item, state, view.x).findIndex((handle) => Math.abs(handle - x) <= GRIP) : -1;
    if (ramp >= 0) return { item, part: 'ramp', edge: ramp === 0 ? 'start' : 'end' };
  }
  if (!item.isRange) return { item, part: 'body' };
  const [left, right] = [view.x(item.at), view.x(item.end)];
  // A press anywhere inside a narrow item moves it. To trim it, grab just outside its edges.
  const inside = right - left > 4 * GRIP ? GRIP : -1.5;
  if (x < left + inside) return { item, part: 'edge', edge: 'start' };
  return x > right - inside ? { item, part: 'edge', edge: 'end' } : { item, part: 'body' };
}
