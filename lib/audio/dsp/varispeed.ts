import type { Signal } from '../../core/index.js';
import { nearestFrame, type Player, type PositionMap } from './player.js';
import { SincFilter } from './sinc-filter.js';

/** The speed is taken as even over this many frames. */
const STRETCH_FRAMES = 32;
/** The fastest authored speed times the fastest live one. */
const FASTEST = 16;
/** How far a stretch at normal speed may slide towards a whole frame: 0.07 cent, and home in a quarter of a second. */
const HOMING_FRAMES = 1 / 768;

/** Plays like tape: the pitch follows the speed. At normal speed it settles on the source's own samples. */
export class Varispeed implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  readonly #filter: SincFilter;
  #frame = 0;
  /** What is added to the course, to put it on a whole frame. */
  #slide = 0.5;

  constructor(
    private readonly source: Signal,
    private readonly course: PositionMap,
  ) {
    this.channelCount = source.channelCount;
    this.#filter = SincFilter.of(FASTEST, STRETCH_FRAMES);
  }

  start(outputFrame: number): void {
    this.#frame = outputFrame;
    this.#slide = nearestFrame(this.course, outputFrame) - this.course.position;
  }

  render(count: number, out: readonly Float32Array[]): void {
    const { course } = this;
    const filter = this.#filter;
    for (let done = 0; done < count; done += STRETCH_FRAMES) {
      const frames = Math.min(STRETCH_FRAMES, count - done);
      course.locate(this.#frame);
      const from = course.position + this.#slide;
      const nearest = nearestFrame(course, (this.#frame += frames));

      const isNormalSpeed = Math.abs(course.position + this.#slide - from - frames) < 1e-4;
      const gap = nearest - course.position - this.#slide;
      if (isNormalSpeed && Math.abs(gap) < 1e-4) {
        this.source.read(Math.round(from), frames, out, done);
        continue;
      }
      if (isNormalSpeed) this.#slide += Math.max(-HOMING_FRAMES, Math.min(HOMING_FRAMES, gap));
      filter.position = from;
      filter.step = Math.max(0, Math.min(FASTEST, (course.position + this.#slide - from) / frames));
      filter.run(this.source, frames, out, done);
    }
  }
}
