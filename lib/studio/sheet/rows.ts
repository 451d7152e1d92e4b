import type { Cut } from '../cut/cut.js';
import type { Lane } from '../cut/lane.js';
import type { View } from './view.js';

export const STORY_RULER = 26;
export const RULER = STORY_RULER + 18;
export const DILATION_HEIGHT = 78;
/** The ruler and the dilation stay, and the tracks scroll under them. */
export const PINNED = RULER + DILATION_HEIGHT;

export interface Row {
  readonly lane: Lane;
  /** From the top of the sheet. */
  readonly top: number;
  readonly height: number;
}

export function heightOf({ type }: Lane): number {
  return type === 'audio' || type === 'dialogue' ? 46 : 28;
}

/** Of all the tracks together. */
export function fullHeight({ lanes }: Cut): number {
  return lanes.slice(1).reduce((sum, lane) => sum + heightOf(lane), 0);
}

/** Every track's, as they lie with the view's scroll. */
export function trackRows({ lanes }: Cut, view: View): Row[] {
  let top = PINNED - view.scrollTop.value;
  return lanes.slice(1).map((lane) => {
    const row = { lane, top, height: heightOf(lane) };
    top += row.height;
    return row;
  });
}

export function visibleRows(cut: Cut, view: View): Row[] {
  return trackRows(cut, view).filter(({ top, height }) => top + height > PINNED && top < view.height.value);
}

export function dilationRow(cut: Cut): Row {
  return { lane: cut.dilation, top: RULER, height: DILATION_HEIGHT };
}

export function rowAt(cut: Cut, view: View, y: number): Row | undefined {
  if (y < PINNED) return y < RULER ? undefined : dilationRow(cut);
  return visibleRows(cut, view).find(({ top, height }) => y >= top && y < top + height);
}

export function scrollTo(cut: Cut, view: View, scrollTop: number): void {
  view.scrollTop.value = Math.max(0, Math.min(fullHeight(cut) - (view.height.value - PINNED), scrollTop));
}

export function revealLane(cut: Cut, view: View, lane: Lane | undefined): void {
  const row = trackRows(cut, view).find((each) => each.lane === lane);
  const below = row ? row.top + row.height - view.height.value : 0;
  scrollTo(cut, view, view.scrollTop.value + Math.min(Math.max(0, below), row ? row.top - PINNED : 0));
}
