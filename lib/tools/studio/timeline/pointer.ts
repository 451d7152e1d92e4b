import { idsOf, type Item } from '../document/lane.js';
import type { Anchor } from '../edits/anchors.js';
import type { Session } from '../session.js';
import type { Point } from './hit-test.js';
import { snap, type Snapped } from './snapping.js';

export interface Press extends Point {
  /** Shift, Ctrl or Command: it adds to the selection. */
  readonly adds: boolean;
  /** Alt: nothing snaps. */
  readonly isFree: boolean;
}

export interface Drag {
  move(to: Press): void;
  /** `isKept` is false after Escape. */
  end(isKept: boolean): void;
}

/** A press that moves by fewer pixels is a click. */
export const SLOP = 3;

/** A story time, and the edge of a line or a marker if it has snapped to one. */
export interface Spot {
  readonly at: number;
  readonly anchor?: Anchor;
}

/** What is at a place, after snapping. */
export function spotUnder(session: Session, { x, isFree }: Pick<Press, 'x' | 'isFree'>, toPlayhead = true): Spot {
  const time = Math.max(0, session.view.timeAt(x));
  const { shift, anchor } = snapper(session, [], toPlayhead)([time], isFree);
  return { at: Math.max(0, time + shift), anchor };
}

export function timeUnder(session: Session, press: Pick<Press, 'x' | 'isFree'>, toPlayhead = true): number {
  return spotUnder(session, press, toPlayhead).at;
}

/** Gives a function from some times to how they snap, among the landmarks that there are now. */
export function snapper(
  { editor, view, recordings, player }: Session,
  moving: readonly Item[],
  toPlayhead = true,
): (times: number[], isFree: boolean) => Snapped {
  const playhead = toPlayhead && player.rate.value === 0 ? player.time.value : undefined;
  const snapping = { edition: editor.edition.value, view, recordings, playhead, moving: idsOf(moving) };
  return (times, isFree) => {
    const snapped = snap(snapping, times, isFree);
    if (editor.gesture.value) view.snapped.value = snapped.landmark;
    return snapped;
  };
}
