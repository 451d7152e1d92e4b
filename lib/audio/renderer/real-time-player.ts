import type { Postponement } from '../../core/index.js';
import { BLOCK_FRAMES, mappedFrame, type Player } from '../dsp/player.js';
import { ClipSchedule } from './clip-schedule.js';
import { type Clip, type ClipList, channelCountOf, SAME_LEVEL } from './clip.js';
import type { StemPositionMap } from './position-map.js';

/** A tolerance, because rounding can move a clip that is due just after a wait to a frame before the wait. */
const MARGIN_FRAMES = 2;

/**
 * Plays a `realtime` stem. A sounding clip continues through a wait and through a skip. A start or a fade-out that is
 * still to come is postponed by the length of a wait, and brought forward by a skip, so that it keeps its place in the
 * story.
 */
export class RealTimePlayer implements Player, ClipList {
  channelCount: number;
  readonly lookahead = 0;

  #schedule: ClipSchedule;
  #outputFrame = 0;
  #frame = 0;
  /** The transport's waits and skips that have been applied to the clips, in frames. */
  #applied: Postponement[] = [];
  /** The number of frames by which the clips have been postponed. This includes a wait that is not over. */
  #waited = 0;
  /** The `Postponement.at` of the latest wait, in frames. */
  #waitFrame = 0;

  constructor(
    clips: readonly Clip[],
    private readonly positions: StemPositionMap,
  ) {
    this.channelCount = channelCountOf(clips);
    this.#schedule = new ClipSchedule(clips);
    this.reset();
  }

  /** Forgets all waits and skips. Call this after a seek. */
  reset(): void {
    for (const clip of this.#schedule.clips) clip.reset();
    this.#schedule.refresh();
    this.#applied = [];
    this.#waited = 0;
  }

  /** Applies the waits and the skips that came before the position map's segment. */
  catchUp(): void {
    const { postponements } = this.positions.segment;
    while (this.#applied.length < postponements.length) {
      const { at, waited } = this.positions.inFrames(postponements[this.#applied.length]!);
      this.#postpone(at + this.#waited - MARGIN_FRAMES, waited);
      this.#applied.push({ at, waited });
    }
  }

  wouldJump(clips: readonly Clip[], outputFrame: number): boolean {
    const frame = this.positions.loop.wrap(mappedFrame(this.positions, outputFrame));
    this.#placeNew(clips);
    const sounding = (list: readonly Clip[]): Clip[] =>
      list.filter((clip) => clip.levelAt(frame) > SAME_LEVEL).sort((a, b) => a.index - b.index);
    const [before, after] = [sounding(this.#schedule.clips), sounding(clips)];
    const soundsAlike = (one: Clip, other: Clip | undefined): boolean =>
      one.index === other?.index &&
      one.start === other.start &&
      Math.abs(one.levelAt(frame) - other.levelAt(frame)) < SAME_LEVEL;
    return before.length !== after.length || !before.every((clip, index) => soundsAlike(clip, after[index]));
  }

  setClips(clips: readonly Clip[]): void {
    this.#placeNew(clips);
    this.#schedule = new ClipSchedule(clips);
    this.channelCount = channelCountOf(clips);
  }

  start(outputFrame: number): void {
    this.#outputFrame = outputFrame;
    this.#frame = mappedFrame(this.positions, outputFrame);
    this.catchUp();
    // A player may start in the middle of a wait, as after a restart of the worklet.
    this.#followWait(outputFrame, false);
  }

  render(count: number, out: readonly Float32Array[]): void {
    const { channelCount } = this;
    const schedule = this.#schedule;
    const { clips } = schedule;
    const { loop } = this.positions;
    this.catchUp();
    this.#followWait((this.#outputFrame += count) + MARGIN_FRAMES, true);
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

  /** Postpones the clips by as much of the segment's wait as will have passed at an output frame. */
  #followWait(outputFrame: number, isSounding: boolean): void {
    const waited = this.positions.framesWaitedBy(outputFrame);
    if (waited === this.#waited) return;
    // The wait is shorter than foreseen if it was released, or paused, within the frames that were rendered ahead.
    const isLonger = waited > this.#waited;
    if (isLonger) this.#waitFrame = this.positions.waitFrame();
    const from = this.#waitFrame + this.#waited - MARGIN_FRAMES;
    // In live slow motion, real time runs ahead of a range that repeats, and a clip that has started must not move.
    this.#postpone(isLonger && isSounding && this.#frame > from ? this.#frame : from, waited);
  }

  /** Moves all that is due from the stem's frame `from` on, so that it has been postponed by `waited` in all. */
  #postpone(from: number, waited: number): void {
    const { clips } = this.#schedule;
    for (let index = 0; index < clips.length; index++) clips[index]!.postpone(from, waited - this.#waited);
    this.#waited = waited;
    this.#schedule.refresh();
  }

  /** Moves the clips that this player has not had by all the waits and skips so far. */
  #placeNew(clips: readonly Clip[]): void {
    const known = new Set(this.#schedule.clips);
    const postponements = [...this.#applied, { at: this.#waitFrame, waited: this.#waited }];
    for (const clip of clips) {
      if (known.has(clip)) continue;
      clip.reset();
      let before = 0;
      for (const { at, waited } of postponements) {
        clip.postpone(at + before - MARGIN_FRAMES, waited - before);
        before = waited;
      }
    }
  }
}
