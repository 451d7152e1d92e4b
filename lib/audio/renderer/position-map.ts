import { type TransportSegment, type Loop, NumberBox, type TimeMap, type Transport, wrap } from '../../core/index.js';
import type { PositionMap } from '../dsp/player.js';
import { LoopRange } from './sources/looped-signal.js';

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

  constructor(
    private readonly transport: Transport,
    /** Converts the stem's seconds to running time. */
    private readonly map: TimeMap,
    private readonly sampleRate: number,
    private readonly isRealTime: boolean,
  ) {
    this.segment = transport.segment;
  }

  follow(segment: TransportSegment): void {
    this.segment = segment;
    const loop = (this.#loop = this.isRealTime && segment.loop?.isWait ? undefined : segment.loop);
    const stops = segment.stop < Infinity && !this.isRealTime;
    this.stop = stops ? Math.round(this.map.storyTime(segment.stop) * this.sampleRate) : Infinity;
    this.#loopFrom = loop ? this.map.storyTime(loop.from) * this.sampleRate : 0;
    this.#loopFrames = loop ? this.map.storyTime(loop.to) * this.sampleRate - this.#loopFrom : Infinity;
    this.loop.set(this.#loopFrom, this.#loopFrom + this.#loopFrames);
  }

  locate(outputFrame: number): void {
    const time = this.#time;
    time.value = outputFrame / this.sampleRate;
    if (this.isRealTime) this.transport.toUnwrappedRealTime(this.segment, time);
    else this.transport.toUnwrappedTime(this.segment, time);
    const wraps = wrap(this.#loop, time);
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

  /** How many output frames have been spent in waits between the last seek and `outputFrame`. */
  framesWaitedBy(outputFrame: number): number {
    this.#time.value = outputFrame / this.sampleRate;
    return Math.round(this.transport.toWaited(this.segment, this.#time).value * this.sampleRate) + 0;
  }

  /**
   * How many output frames it takes to play from `sourceFrame` to the start of the segment, if there is no pause and no
   * live dilation.
   */
  authoredFramesSince(sourceFrame: number): number {
    return Math.round(
      (this.segment.runningTime - this.map.runningTime(sourceFrame / this.sampleRate)) * this.sampleRate,
    );
  }
}
