import type { Signal } from '../../core/index.js';
import { mappedFrame, type Player, type PositionMap } from './player.js';
import { type SincFilter, sincFilterFor } from './sinc-filter.js';

/** The speed is treated as constant over this many frames. */
const STEP_FRAMES = 32;
/** The fastest authored speed times the fastest live one. */
const FASTEST = 16;
/**
 * At normal speed, each step moves the position at most this far towards a whole frame, where no interpolation is
 * needed. That detunes the sound by 0.07 cent, for up to 0.25 s.
 */
const MAX_SLIDE_FRAMES = 1 / 768;

/** Plays like tape: the pitch follows the speed. At normal speed it settles on the source's own samples. */
export class Varispeed implements Player {
  readonly channelCount: number;
  readonly lookahead = 0;

  readonly #filter: SincFilter;
  #frame = 0;
  /** An offset that is added to the mapped position, to bring it onto a whole frame. */
  #slide = 0.5;

  constructor(
    private readonly source: Signal,
    private readonly positions: PositionMap,
  ) {
    this.channelCount = source.channelCount;
    this.#filter = sincFilterFor(FASTEST, STEP_FRAMES, 0);
  }

  start(outputFrame: number): void {
    this.#frame = outputFrame;
    this.#slide = mappedFrame(this.positions, outputFrame) - this.positions.position;
  }

  render(count: number, out: readonly Float32Array[]): void {
    const { positions } = this;
    const filter = this.#filter;
    for (let done = 0; done < count; done += STEP_FRAMES) {
      const frames = Math.min(STEP_FRAMES, count - done);
      positions.locate(this.#frame);
      const from = positions.position + this.#slide;
      const nearest = mappedFrame(positions, (this.#frame += frames));

      const isNormalSpeed = Math.abs(positions.position + this.#slide - from - frames) < 1e-4;
      const gap = nearest - positions.position - this.#slide;
      if (isNormalSpeed && Math.abs(gap) < 1e-4) {
        this.source.read(Math.round(from), frames, out, done);
        continue;
      }
      if (isNormalSpeed) this.#slide += Math.max(-MAX_SLIDE_FRAMES, Math.min(MAX_SLIDE_FRAMES, gap));
      filter.position = from;
      filter.step = Math.max(0, Math.min(FASTEST, (positions.position + this.#slide - from) / frames));
      filter.run(this.source, frames, out, done);
    }
  }
}
