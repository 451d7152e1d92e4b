/** How a play moves to a corrected timeline, when a file whose length was guessed has arrived. */
import type { Timeline } from '../../core/index.js';
import { fromRelativePosition, toRelativePosition } from './relative-position.js';
import type { SavedPlay } from './snapshot.js';

export type SavedPosition = Pick<SavedPlay, 'storyTime' | 'passedCues' | 'owedCues' | 'passedWaits' | 'path'>;

/** The best compilation of a timeline so far. It is the timeline itself, unless a length was guessed. */
export function latestOf(timeline: Timeline): Timeline {
  return timeline.retiming?.latest ?? timeline;
}

/**
 * The same position in a corrected timeline, with the same cues and waits ahead. `isMoving` is true once a play has
 * started.
 */
export function positionAfterCorrection(
  position: SavedPosition,
  from: Timeline,
  to: Timeline,
  isMoving: boolean,
): SavedPosition {
  const { storyTime } = position;
  const counterparts = <Item>(items: readonly Item[], old: readonly Item[], fresh: readonly Item[]): Item[] =>
    items.map((item) => fresh[old.indexOf(item)]!);
  return {
    path: position.path,
    storyTime: isMoving ? timeInPlay(position, from, to) : timeAtRest(storyTime, from, to),
    passedCues: counterparts(position.passedCues, from.authored.cues, to.authored.cues),
    owedCues: counterparts(position.owedCues, from.authored.cues, to.authored.cues),
    passedWaits: counterparts(position.passedWaits, from.authored.waits, to.authored.waits),
  };
}

/**
 * Converts a time that is not playing, as after a seek or a restore. It keeps its fraction of the way through its line.
 */
function timeAtRest(time: number, from: Timeline, to: Timeline): number {
  return time === 0 || from.lines.length === 0 ? time : byLandmarks(time, from, to);
}

/**
 * Converts the time of a running play. The time changes only if the current wait, the current line or an earlier line
 * has moved.
 */
function timeInPlay({ storyTime: time, passedWaits }: SavedPosition, from: Timeline, to: Timeline): number {
  const isInWait = from.waits.some((wait) => wait.at <= time && time <= wait.end && !passedWaits.includes(wait));
  if (isInWait) return byLandmarks(time, from, to);

  const lines = from.authored.lines.map((old, index) => ({ old, fresh: to.authored.lines[index]! }));
  const spoken = lines.find(({ old }) => old.at <= time && time < old.end);
  if (spoken) return Math.min(time + (spoken.fresh.at - spoken.old.at), spoken.fresh.end);
  const hasPassedChange = lines.some(({ old, fresh }) => old.end <= time && old.end !== fresh.end);
  return hasPassedChange ? byLandmarks(time, from, to) : time;
}

function byLandmarks(time: number, from: Timeline, to: Timeline): number {
  return fromRelativePosition(toRelativePosition(time, from), to) ?? time;
}
