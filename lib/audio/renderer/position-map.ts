import { type Anchor, type Loop, NumberBox, type TimeMap, type Transport, wrap } from '../../core/index.js';
import type { PositionMap } from '../dsp/player.js';
import { LoopRange } from './sources/looped-signal.js';

/** Where a stem is at each output frame, from one anchor on. Its frames count on through loops, as if unrolled. */
export class StemPositionMap implements PositionMap {
  position = 0.5;
  /** The anchor's loop, in the stem's frames. */
  readonly loop = new LoopRange();
  /** The frame at which the story will stand still. The course itself runs on past it. */
  stop = Infinity;

  readonly #time = new NumberBox();
  #anchor: Anchor;
  #loop: Loop | undefined;
  #loopFrom = 0.5;
  #loopFrames = 0.5;

  constructor(
    private readonly transport: Transport,
    /** From the stem's seconds to running time. */
    private readonly map: TimeMap,
    private readonly sampleRate: number,
    private readonly isRealTime: boolean,
  ) {
    this.#anchor = transport.anchor;
  }

  get anchor(): Anchor {
    return this.#anchor;
  }

  follow(anchor: Anchor): void {
    this.#anchor = anchor;
    const loop = (this.#loop = this.isRealTime && anchor.loop?.isWait ? undefined : anchor.loop);
    const stops = anchor.stop < Infinity && !this.isRealTime;
    this.stop = stops ? Math.round(this.map.storyTime(anchor.stop) * this.sampleRate) : Infinity;
    this.#loopFrom = loop ? this.map.storyTime(loop.from) * this.sampleRate : 0;
    this.#loopFrames = loop ? this.map.storyTime(loop.to) * this.sampleRate - this.#loopFrom : Infinity;
    this.loop.set(this.#loopFrom, this.#loopFrom + this.#loopFrames);
  }

  locate(outputFrame: number): void {
    const time = this.#time;
    time.value = outputFrame / this.sampleRate;
    if (this.isRealTime) this.transport.toUnwrappedRealTime(this.#anchor, time);
    else this.transport.toUnwrappedTime(this.#anchor, time);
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
    // Adding 0 turns a -0, which is no small integer to the engine, into one.
    return Math.ceil(this.transport.toContextTime(this.#anchor, time).value * this.sampleRate - 0.5001) + 0;
  }

  /** How many output frames have passed in waits by one of them, since the last seek. */
  framesWaitedBy(outputFrame: number): number {
    this.#time.value = outputFrame / this.sampleRate;
    return Math.round(this.transport.toWaited(this.#anchor, this.#time).value * this.sampleRate) + 0;
  }

  /** The output frames that unbroken play takes from a frame of the stem to the anchor, with no live dilation. */
  authoredFramesSince(sourceFrame: number): number {
    return Math.round(
      (this.#anchor.runningTime - this.map.runningTime(sourceFrame / this.sampleRate)) * this.sampleRate,
    );
  }
}
