import { createChannels } from '../../core/index.js';
import { nearestFrame, type Player } from '../dsp/player.js';
import { Schedule } from './clip-schedule.js';
import { type Clip, widestOf } from './clip.js';
import type { StemPositionMap } from './position-map.js';
import { BLOCK_FRAMES } from './stem.js';

/** Rounding may put a clip that is due after a wait a frame before it. */
const MARGIN_FRAMES = 2;

/**
 * A real-time stem in a timeline with waits. What is sounding plays on through a wait, and what has yet to start or
 * to fade is put off by as long as the story waits, so that it still comes at its place in the story.
 */
export class WaitingPlayer implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  readonly #schedule: Schedule;
  readonly #scratch: Float32Array[];
  #outputFrame = 0;
  #frame = 0;
  /** The frames of waiting that the clips have been put off by. */
  #waited = 0;

  constructor(
    clips: readonly Clip[],
    private readonly course: StemPositionMap,
  ) {
    this.channelCount = widestOf(clips);
    this.#schedule = new Schedule(clips);
    this.#scratch = createChannels(this.channelCount, BLOCK_FRAMES);
  }

  start(outputFrame: number, leftAt: number | undefined): void {
    this.#outputFrame = outputFrame;
    this.#frame = nearestFrame(this.course, outputFrame);
    if (leftAt !== undefined) return;
    // A seek leaves nothing waited. A player that takes over in mid-play has all the waiting so far to catch up on.
    const waited = (this.#waited = this.course.framesWaitedBy(outputFrame));
    const { clips } = this.#schedule;
    for (let index = 0; index < clips.length; index++) {
      clips[index]!.reset();
      if (waited > 0) clips[index]!.putOff(this.#frame - waited - MARGIN_FRAMES, waited);
    }
    this.#schedule.refresh();
  }

  render(count: number, out: readonly Float32Array[]): void {
    const { channelCount } = this;
    const schedule = this.#schedule;
    const { clips } = schedule;
    const { loop } = this.course;
    const more = this.course.framesWaitedBy((this.#outputFrame += count) + MARGIN_FRAMES) - this.#waited;
    if (more > 0) {
      this.#waited += more;
      for (let index = 0; index < clips.length; index++) clips[index]!.putOff(this.#frame, more);
      schedule.refresh();
    }

    for (let channel = 0; channel < channelCount; channel++) out[channel]!.fill(0, 0, count);
    for (let done = 0; done < count;) {
      const frames = (loop.passEnd(this.#frame, this.#frame + Math.min(BLOCK_FRAMES, count - done)) - this.#frame) | 0;
      const from = loop.wrap(this.#frame);
      const to = from + frames;
      for (let index = schedule.next(0, from, to); index >= 0; index = schedule.next(index + 1, from, to))
        clips[index]!.addTo(from, frames, out, channelCount, done, this.#scratch);
      this.#frame += frames;
      done += frames;
    }
  }
}
