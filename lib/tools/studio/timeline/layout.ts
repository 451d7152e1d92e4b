/** Where things lie on the timeline canvas, for painting and for hit testing. Lengths are CSS pixels. */
import { MAX_DILATION, MIN_DILATION } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item, Lane } from '../document/lane.js';
import { rampsOf } from '../edits/dilation.js';

export const STORY_RULER_HEIGHT = 26;
/** The height of the story ruler and the running-time ruler together. */
export const RULER_HEIGHT = STORY_RULER_HEIGHT + 18;
export const DILATION_HEIGHT = 78;
/** The rulers and the dilation lane stay in place, and the tracks scroll under them. */
export const PINNED_HEIGHT = RULER_HEIGHT + DILATION_HEIGHT;
/** The width of the flag that marks an item with no length, such as a cue. */
export const FLAG_WIDTH = 8;
const PADDING = 7;
const PIXELS_PER_OCTAVE = (DILATION_HEIGHT - 2 * PADDING) / Math.log2(MAX_DILATION / MIN_DILATION);
/** A narrower span has no room for the handles of its ramps. */
const LEAST_WIDTH_FOR_RAMPS = 28;

export interface Row {
  readonly lane: Lane;
  readonly top: number;
  readonly height: number;
}

/** If `least` is greater than `most`, the result is `least`. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function hasSound({ type }: Lane): boolean {
  return type === 'audio' || type === 'dialogue';
}

export function hasKeys({ type }: Lane): boolean {
  return type === 'property' || type === 'rtpc';
}

export function heightOf(lane: Lane): number {
  return hasSound(lane) ? 46 : 28;
}

/** The dilation lane has a logarithmic scale. */
export function yOfSpeed(speed: number): number {
  return RULER_HEIGHT + PADDING - PIXELS_PER_OCTAVE * Math.log2(speed * MIN_DILATION);
}

export function speedAtY(y: number): number {
  return 2 ** ((RULER_HEIGHT + PADDING - y) / PIXELS_PER_OCTAVE) / MIN_DILATION;
}

/** The x of the end of a span's first ramp, and of the start of its second. Empty if the span has no handles. */
export function rampHandles(span: Item, state: DocumentState, x: (storyTime: number) => number): number[] {
  if (!span.isRange || x(span.end) - x(span.at) < LEAST_WIDTH_FOR_RAMPS) return [];
  const [rampIn, rampOut] = rampsOf(state, span.value);
  return [x(span.at + rampIn), x(span.end - rampOut)];
}

/** The story time at which an item's box ends. A camera's shot lasts until the next cut. */
export function visibleEnd(item: Item, next: Item | undefined, duration: number): number {
  return item.lane.type === 'camera' ? (next?.at ?? Math.max(duration, item.at + 1)) : item.end;
}
