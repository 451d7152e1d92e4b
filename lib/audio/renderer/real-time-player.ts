import { BLOCK_FRAMES, mappedFrame, type Player } from '../dsp/player.js';
import { ClipSchedule } from './clip-schedule.js';
import { type Clip, channelCountOf } from './clip.js';
import type { StemPositionMap } from './position-map.js';

/** A tolerance, because rounding can move a clip that is due just after a wait to a frame before the wait. */
const MARGIN_FRAMES = 2;

/**
 * Plays a `realtime` stem in a timeline with waits. A sounding clip continues through a wait. A start or a fade-out
 * that is still to come is postponed by the length of the wait, so that it keeps its place in the story.
 */
export class RealTimePlayer implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  readonly #schedule: ClipSchedule;
  #outputFrame = 0;
  #frame = 0;
  /** The number of frames by which the clips have been postponed. */
  #waited = 0;

  constructor(
    clips: readonly Clip[],
    private readonly positions: StemPositionMap,
  ) {
    this.channelCount = channelCountOf(clips);
    this.#schedule = new ClipSchedule(clips);
  }

  start(outputFrame: number, pausedAt: number | undefined): void {
    this.#outputFrame = outputFrame;
    this.#frame = mappedFrame(this.positions, outputFrame);
    if (pausedAt !== undefined) return;
    // Reset the clips, and postpone them by all the waits since the last seek. Just after a seek there are none, but
    // there may be some if this player replaces another during play.
    const waited = (this.#waited = this.positions.framesWaitedBy(outputFrame));
    const { clips } = this.#schedule;
    for (let index = 0; index < clips.length; index++) {
      clips[index]!.reset();
      if (waited > 0) clips[index]!.postpone(this.#frame - waited - MARGIN_FRAMES, waited);
    }
    this.#schedule.refresh();
  }

  render(count: number, out: readonly Float32Array[]): void {
    const { channelCount } = this;
    const schedule = this.#schedule;
    const { clips } = schedule;
    const { loop } = this.positions;
    const more = this.positions.framesWaitedBy((this.#outputFrame += count) + MARGIN_FRAMES) - this.#waited;
    if (more > 0) {
      this.#waited += more;
      for (let index = 0; index < clips.length; index++) clips[index]!.postpone(this.#frame, more);
      schedule.refresh();
    }

    for (let channel = 0; channel < channelCount; channel++) out[channel]!.fill(0, 0, count);
    for (let done = 0; done < count;) {
      const frames = (loop.passEnd(this.#frame, this.#frame + Math.min(BLOCK_FRAMES, count - done)) - this.#frame) | 0;
      const from = loop.wrap(this.#frame);
      const to = from + frames;
      for (let index = schedule.next(0, from, to); index >= 0; index = schedule.next(index + 1, from, to))
        clips[index]!.addTo(from, frames, out, channelCount, done);
      this.#frame += frames;
      done += frames;
    }
  }
}
