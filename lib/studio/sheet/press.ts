import { idsOf, type Item } from '../edition/lane.js';
import type { Session } from '../session.js';
import type { Point } from './hit.js';
import { snap } from './snapping.js';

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

/** The story time at a place, after snapping. */
export function timeUnder(session: Session, { x, isFree }: Pick<Press, 'x' | 'isFree'>, toPlayhead = true): number {
  const time = Math.max(0, session.view.timeAt(x));
  return Math.max(0, time + snapper(session, [], toPlayhead)([time], isFree));
}

/** Gives a function from some times to the shift that snaps them, among the landmarks that there are now. */
export function snapper(
  { editor, view, recordings, player }: Session,
  moving: readonly Item[],
  toPlayhead = true,
): (times: number[], isFree: boolean) => number {
  const playhead = toPlayhead && player.rate.value === 0 ? player.time.value : undefined;
  const snapping = { edition: editor.edition.value, view, recordings, playhead, moving: idsOf(moving) };
  return (times, isFree) => {
    const { shift, landmark } = snap(snapping, times, isFree);
    if (editor.gesture.value) view.snapped.value = landmark;
    return shift;
  };
}
