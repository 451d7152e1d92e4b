import type { Course } from '../dsp/player.js';
import { countWraps } from '../time/loop.js';
import type { TimeMap } from '../time/time-map.js';
import type { Anchor, Transport } from '../time/transport.js';
import { LoopRange } from './looped-material.js';

/** Where a stem is at each output frame, from one anchor on. Its frames count on through loops, as if unrolled. */
export class StemCourse implements Course {
  position = 0.5;
  /** The anchor's loop, in the stem's frames. */
  readonly loop = new LoopRange();

  #anchor: Anchor;
  #loopFrom = 0.5;
  #loopFrames = 0.5;

  constructor(
    private readonly transport: Transport,
    /** From the stem's seconds to running time. */
    private readonly map: TimeMap,
    private readonly sampleRate: number,
    private readonly ignoresLiveDilation: boolean,
  ) {
    this.#anchor = transport.anchorAt(0);
  }

  follow(anchor: Anchor): void {
    this.#anchor = anchor;
    this.#loopFrom = anchor.loop ? this.map.storyTime(anchor.loop.from) * this.sampleRate : 0;
    this.#loopFrames = anchor.loop ? this.map.storyTime(anchor.loop.to) * this.sampleRate - this.#loopFrom : Infinity;
    this.loop.set(this.#loopFrom, this.#loopFrom + this.#loopFrames);
  }

  locate(outputFrame: number): void {
    const { loop } = this.#anchor;
    const contextTime = outputFrame / this.sampleRate;
    let time = this.ignoresLiveDilation
      ? this.transport.unwrappedRealTime(this.#anchor, contextTime)
      : this.transport.unwrappedTime(this.#anchor, contextTime);
    let unrolled = 0;
    if (loop) {
      const wraps = countWraps(loop, time);
      time -= wraps * (loop.to - loop.from);
      unrolled = wraps * this.#loopFrames;
    }
    this.position = this.map.storyTime(time) * this.sampleRate + unrolled;
  }

  outputFrameAt(sourceFrame: number): number {
    const { loop } = this.#anchor;
    let frame = sourceFrame;
    let rewound = 0;
    if (loop) {
      const wraps = Math.max(0, Math.floor((sourceFrame - this.#loopFrom) / this.#loopFrames));
      frame -= wraps * this.#loopFrames;
      rewound = wraps * (loop.to - loop.from);
    }
    const contextTime = this.transport.contextTimeAt(
      this.#anchor,
      this.map.runningTime(frame / this.sampleRate) + rewound,
    );
    return Math.ceil(contextTime * this.sampleRate - 0.5001);
  }

  /** The output frames that unbroken play takes from a frame of the stem to the anchor, with no live dilation. */
  authoredFramesSince(sourceFrame: number): number {
    return Math.round(
      (this.#anchor.runningTime - this.map.runningTime(sourceFrame / this.sampleRate)) * this.sampleRate,
    );
  }
}
