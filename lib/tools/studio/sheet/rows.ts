import type { DocumentState } from '../document/document-state.js';
import type { Lane } from '../document/lane.js';
import type { View } from '../timeline/view.js';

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

function heightOf({ type }: Lane): number {
  return type === 'audio' || type === 'dialogue' ? 46 : 28;
}

/** Of all the tracks together. */
export function fullHeight({ lanes }: DocumentState): number {
  return lanes.slice(1).reduce((sum, lane) => sum + heightOf(lane), 0);
}

/** Every track's, as they lie with the view's scroll. */
export function trackRows({ lanes }: DocumentState, view: View): Row[] {
  let top = PINNED - view.scrollTop.value;
  return lanes.slice(1).map((lane) => {
    const row = { lane, top, height: heightOf(lane) };
    top += row.height;
    return row;
  });
}

export function visibleRows(edition: DocumentState, view: View): Row[] {
  return trackRows(edition, view).filter(({ top, height }) => top + height > PINNED && top < view.height.value);
}

export function dilationRow(edition: DocumentState): Row {
  return { lane: edition.dilation, top: RULER, height: DILATION_HEIGHT };
}

export function rowAt(edition: DocumentState, view: View, y: number): Row | undefined {
  if (y < PINNED) return y < RULER ? undefined : dilationRow(edition);
  return visibleRows(edition, view).find(({ top, height }) => y >= top && y < top + height);
}

export function scrollTo(edition: DocumentState, view: View, scrollTop: number): void {
  view.scrollTop.value = Math.max(0, Math.min(fullHeight(edition) - (view.height.value - PINNED), scrollTop));
}

export function revealLane(edition: DocumentState, view: View, lane: Lane | undefined): void {
  const row = trackRows(edition, view).find((each) => each.lane === lane);
  const below = row ? row.top + row.height - view.height.value : 0;
  scrollTo(edition, view, view.scrollTop.value + Math.min(Math.max(0, below), row ? row.top - PINNED : 0));
}
