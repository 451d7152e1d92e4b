import type { Timeline } from '../../../core/index.js';
import type { Session } from '../session.js';

/** Poses the scene for a story time at once, and puts the stopped playhead there. A seek alone poses it on the next frame. */
export function poseNow({ player, recordings }: Session, timeline: Timeline, storyTime: number): void {
  const supplied = recordings.supply(timeline);
  // The director poses whenever it is fed, but it cannot seek past the end of the timeline that it has.
  if (storyTime > player.director.timeline.duration) player.feeder.feed(supplied);
  player.seek(storyTime);
  player.feeder.feed(supplied);
}
