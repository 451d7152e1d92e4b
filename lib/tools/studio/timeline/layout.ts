/** Where items lie on the sheet, for painting them and for finding them under the pointer. Lengths are pixels. */
import { MAX_DILATION, MIN_DILATION } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import { rampsOf } from '../edits/dilation.js';
import { DILATION_HEIGHT, RULER } from '../sheet/rows.js';
import type { View } from './view.js';

/** Of the flag that marks a moment, such as a cue. */
export const FLAG_WIDTH = 8;
const PADDING = 7;
const PER_OCTAVE = (DILATION_HEIGHT - 2 * PADDING) / Math.log2(MAX_DILATION / MIN_DILATION);
/** A span that is narrower, in pixels, has no room for the handles of its ramps. */
const LEAST_FOR_RAMPS = 28;

/** Each halving of the speed is as far down as any other. */
export function yOfSpeed(speed: number): number {
  return RULER + PADDING - PER_OCTAVE * Math.log2(speed * MIN_DILATION);
}

export function speedAtY(y: number): number {
  return 2 ** ((RULER + PADDING - y) / PER_OCTAVE) / MIN_DILATION;
}

/** Where a span's ramps meet its level: the x of each, or none. */
export function rampHandles(span: Item, edition: DocumentState, view: View): number[] {
  if (!span.isRange || view.x(span.end) - view.x(span.at) < LEAST_FOR_RAMPS) return [];
  const [rampIn, rampOut] = rampsOf(edition, span.value);
  return [view.x(span.at + rampIn), view.x(span.end - rampOut)];
}

export function isKeyed({ type }: Lane): boolean {
  return type === 'property' || type === 'rtpc';
}

/** Where an item's box ends. A shot lasts until the next cut. */
export function visibleEnd(item: Item, next: Item | undefined, duration: number): number {
  return item.lane.type === 'camera' ? (next?.at ?? Math.max(duration, item.at + 1)) : item.end;
}
