import { carryOver, latestOf, type SavedPlace } from '../timeline/retiming.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Playhead } from './playhead.js';
import type { Run } from './run.js';

/** A corrected timeline, and the playhead's place in it. */
interface Correction {
  readonly timeline: Timeline;
  readonly place: SavedPlace;
}

/** Decides when a director changes to the corrected timeline, after a file whose length was guessed has arrived. */
export class Corrections {
  /** A correction that came too late for the play that is under way. */
  #postponed: Timeline | undefined;

  /** The correction to change to now, if there is one that would not make the story jump. */
  due(current: Timeline, playhead: Playhead, run: Run | undefined): Correction | undefined {
    const timeline = latestOf(current);
    if (timeline === current || (run && timeline === this.#postponed)) return undefined;
    const place = carryOver(playhead.save([]), current, timeline, run?.hasStarted ?? false);
    // Another engine would have to restart its sound.
    if (place && (!run?.playback || run.playback.takeOver)) return { timeline, place };
    this.#postponed = timeline;
    return undefined;
  }
}
