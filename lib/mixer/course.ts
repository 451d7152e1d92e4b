import type { Course } from '../dsp/stretcher.js';
import { countWraps } from '../time/loop.js';
import type { TimeMap } from '../time/time-map.js';
import type { Anchor, Transport } from '../time/transport.js';

/** Where a stem is at each output frame, from one anchor on. Its frames count on through loops, as if unrolled. */
export class StemCourse implements Course {
  /** The loop in the stem's frames; with no loop, it never ends. */
  loopFrom = 0;
  loopTo = Infinity;
  #anchor: Anchor;

  constructor(
    private readonly transport: Transport,
    private readonly map: TimeMap,
    private readonly sampleRate: number,
    /** A real-time stem is laid out in running time, and any other in story time. */
    private readonly isRealTime: boolean,
  ) {
    this.#anchor = transport.anchorAt(0);
  }

  follow(anchor: Anchor): void {
    this.#anchor = anchor;
    this.loopFrom = anchor.loop ? this.#frameOf(anchor.loop.from) : 0;
    this.loopTo = anchor.loop ? this.#frameOf(anchor.loop.to) : Infinity;
  }

  sourceFrameAt(outputFrame: number): number {
    const anchor = this.#anchor;
    const contextTime = outputFrame / this.sampleRate;
    if (this.isRealTime) return this.#frameOf(this.transport.unwrappedRealTime(anchor, contextTime));
    const unwrapped = this.transport.unwrappedTime(anchor, contextTime);
    if (!anchor.loop) return this.#frameOf(unwrapped);
    const wraps = countWraps(anchor.loop, unwrapped);
    return (
      this.#frameOf(unwrapped - wraps * (anchor.loop.to - anchor.loop.from)) + wraps * (this.loopTo - this.loopFrom)
    );
  }

  #frameOf(runningTime: number): number {
    return (this.isRealTime ? runningTime : this.map.storyTime(runningTime)) * this.sampleRate;
  }
}
