import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { speedOf } from '../edits/dilation.js';
import type { Edge } from '../edits/move.js';
import { FLAG_WIDTH, isKeyed, rampHandles, visibleEnd, yOfSpeed } from './layout.js';
import { rowAt, trackRows } from '../sheet/rows.js';
import type { View } from './view.js';

/** On the sheet, in pixels. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export type Hit = { readonly item: Item } & (
  { readonly part: 'body' } | { readonly part: 'edge' | 'ramp'; readonly edge: Edge }
);

/** How far from a key or an edge it can be taken hold of. */
const GRIP = 6;
const EDGES = ['start', 'end'] as const;

/** What is under a point. Of several, that which is nearest, and then that which is selected or lies on top. */
export function hitAt(
  edition: DocumentState,
  view: View,
  selection: ReadonlySet<number>,
  point: Point,
): Hit | undefined {
  const items = rowAt(edition, view, point.y)?.lane.items ?? [];
  let best: { hit: Hit; distance: number } | undefined;
  items.forEach((item, index) => {
    const [left, right] = [view.x(item.at), view.x(visibleEnd(item, items[index + 1], edition.timeline.duration))];
    const flag = item.isRange || isKeyed(item.lane) || item.lane.isDilation ? 0 : FLAG_WIDTH;
    const away = Math.max(0, left - point.x, point.x - right - flag);
    const hit = away <= GRIP ? partOf(item, edition, view, point) : undefined;
    // A key of the dilation wins over the span that it lies in.
    const distance = away - (selection.has(item.id) ? 0.5 : 0) - (item.lane.isDilation && !item.isRange ? GRIP : 0);
    if (hit && distance <= (best?.distance ?? Infinity)) best = { hit, distance };
  });
  return best?.hit;
}

/** The items that a box touches. */
export function itemsIn(
  edition: DocumentState,
  view: View,
  [left, top, right, bottom]: readonly [number, number, number, number],
): Item[] {
  const [from, to] = [view.timeAt(left), view.timeAt(right)];
  return trackRows(edition, view)
    .filter((row) => row.top < bottom && row.top + row.height > top)
    .flatMap(({ lane }) => lane.items.filter(({ at, end }) => at <= to && end >= from));
}

function partOf(item: Item, edition: DocumentState, view: View, { x, y }: Point): Hit | undefined {
  if (item.lane.isDilation) {
    const isLevel = Math.abs(y - yOfSpeed(speedOf(item.value))) <= GRIP + 1;
    if (!item.isRange) return isLevel ? { item, part: 'body' } : undefined;
    const ramp = isLevel ? rampHandles(item, edition, view).findIndex((handle) => Math.abs(handle - x) <= GRIP) : -1;
    if (ramp >= 0) return { item, part: 'ramp', edge: EDGES[ramp]! };
  }
  if (!item.isRange) return { item, part: 'body' };
  const [left, right] = [view.x(item.at), view.x(item.end)];
  // A narrow one is moved by all of its inside, and trimmed from just outside.
  const inside = right - left > 4 * GRIP ? GRIP : -1.5;
  if (x < left + inside) return { item, part: 'edge', edge: 'start' };
  return x > right - inside ? { item, part: 'edge', edge: 'end' } : { item, part: 'body' };
}
