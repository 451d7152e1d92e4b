import {
  type TransportSegment,
  type Loop,
  NumberBox,
  type Postponement,
  type TimeMap,
  type Transport,
  wrap,
} from '../../core/index.js';
import type { PositionMap } from '../dsp/player.js';
import { LoopRange } from './sources/looped-signal.js';

/**
 * The time spent in waits is rounded up to whole frames, so that a clip which is due at a release keeps its first
 * frame. A time within this many frames of a whole number counts as whole.
 */
const WHOLE_FRAME = 1e-3;

/** Maps output frames to a stem's frames in one transport segment. Loops are unrolled, so positions never go back. */
export class StemPositionMap implements PositionMap {
  position = 0.5;
  segment: TransportSegment;
  /** The segment's loop, in the stem's frames. */
  readonly loop = new LoopRange();
  /** The stem frame at which the story stops for a wait. Positions continue past it, so a stretcher can look ahead. */
  stop = Infinity;

  readonly #time = new NumberBox();
  #loop: Loop | undefined;
  #loopFrom = 0.5;
  #loopFrames = 0.5;
  /** How much later the loop is on this stem than in the story. Waits and skips move it on a real-time stem. */
  #loopShift = 0.5;

  constructor(
    private readonly transport: Transport,
    /** Converts the stem's seconds to running time. */
    public map: TimeMap,
    private readonly sampleRate: number,
    private readonly isRealTime: boolean,
  ) {
    this.segment = transport.segment;
    this.#loopShift = 0;
  }

  follow(segment: TransportSegment): void {
    this.segment = segment;
    const loop = (this.#loop = this.isRealTime && segment.loop?.isWait ? undefined : segment.loop);
    const stops = segment.stop < Infinity && !this.isRealTime;
    this.stop = stops ? Math.round(this.map.storyTime(segment.stop) * this.sampleRate) : Infinity;
    const shift = (this.#loopShift = this.isRealTime && loop ? segment.waited : 0);
    this.#loopFrom = loop ? this.map.storyTime(loop.from + shift) * this.sampleRate : 0;
    this.#loopFrames = loop ? this.map.storyTime(loop.to + shift) * this.sampleRate - this.#loopFrom : Infinity;
    this.loop.set(this.#loopFrom, this.#loopFrom + this.#loopFrames);
  }

  locate(outputFrame: number): void {
    const time = this.#time;
    time.value = outputFrame / this.sampleRate;
    if (this.isRealTime) this.transport.toUnwrappedRealTime(this.segment, time);
    else this.transport.toUnwrappedTime(this.segment, time);
    time.value -= this.#loopShift;
    const wraps = wrap(this.#loop, time);
    time.value += this.#loopShift;
    this.position = this.map.toStoryTime(time).value * this.sampleRate + (wraps > 0 ? wraps * this.#loopFrames : 0);
  }

  outputFrameAt(sourceFrame: number): number {
    const time = this.#time;
    const loop = this.#loop;
    const wraps = Math.max(0, Math.floor((sourceFrame - this.#loopFrom) / this.#loopFrames));
    time.value = (sourceFrame - (wraps > 0 ? wraps * this.#loopFrames : 0)) / this.sampleRate;
    this.map.toRunningTime(time);
    if (loop) time.value += wraps * (loop.to - loop.from);
    // Adding 0 turns -0, which the JavaScript engine would store as a heap number, into 0.
    return Math.ceil(this.transport.toContextTime(this.segment, time).value * this.sampleRate - 0.5001) + 0;
  }

  /** How many output frames have been spent in waits between the last seek and `outputFrame`, minus those skipped. */
  framesWaitedBy(outputFrame: number): number {
    this.#time.value = outputFrame / this.sampleRate;
    return Math.ceil(this.transport.toWaited(this.segment, this.#time).value * this.sampleRate - WHOLE_FRAME) + 0;
  }

  /** The `Postponement.at` of the wait that the segment comes to, in frames. */
  waitFrame(): number {
    return Math.round(this.transport.toWaitPosition(this.segment, this.#time).value * this.sampleRate) + 0;
  }

  /** A wait or a skip in frames, rounded as `waitFrame` and `framesWaitedBy` round. */
  inFrames({ at, waited }: Postponement): Postponement {
    return { at: Math.round(at * this.sampleRate), waited: Math.ceil(waited * this.sampleRate - WHOLE_FRAME) + 0 };
  }

  /**
   * The output frame at which the story passed `sourceFrame`. For a time before the segment, this assumes that there
   * was no pause and no live dilation.
   */
  outputFrameOfPast(sourceFrame: number): number {
    const { start, runningTime, waited, postponements } = this.segment;
    const passedAt = this.map.runningTime(sourceFrame / this.sampleRate);
    if (passedAt >= runningTime) return this.outputFrameAt(sourceFrame);
    let waitedThen = 0;
    for (const each of postponements) if (each.at <= passedAt + 1 / this.sampleRate) waitedThen = each.waited;
    const age = runningTime - passedAt + waited - waitedThen;
    return Math.round(start * this.sampleRate) - Math.round(age * this.sampleRate);
  }
}
