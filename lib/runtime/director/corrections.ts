import type { Timeline } from '../../core/index.js';
import { carryOver, latestOf, type SavedPosition } from '../saving/corrected-timeline.js';
import type { Playhead } from './playhead.js';
import type { Playthrough } from './playthrough.js';

/** A corrected timeline, and the playhead's place in it. */
interface Correction {
  readonly timeline: Timeline;
  readonly place: SavedPosition;
}

/** The corrected timeline that a director should change to, after a file whose length was guessed has arrived. */
export function dueCorrection(
  current: Timeline,
  playhead: Playhead,
  run: Playthrough | undefined,
): Correction | undefined {
  const timeline = latestOf(current);
  // Another engine would have to restart its sound, so its play keeps the times that it started with.
  if (timeline === current || (run?.playback && !run.playback.takeOver)) return undefined;
  return { timeline, place: carryOver(playhead.save([]), current, timeline, run?.hasStarted ?? false) };
}
