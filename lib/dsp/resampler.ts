import { SincFilter } from './sinc-filter.js';
import type { Signal } from './signal.js';

const FRAMES_PER_PASS = 256;

/** A signal at another sample rate, with no delay and no state: frame `n` is the source at `origin + n * ratio`. */
export class Resampler implements Signal {
  readonly channelCount: number;
  readonly #filter: SincFilter;

  constructor(
    source: Signal,
    /** Source frames per output frame. */
    private readonly ratio: number,
    private readonly origin: number,
  ) {
    this.channelCount = source.channelCount;
    this.#filter = new SincFilter(source, ratio, FRAMES_PER_PASS);
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const filter = this.#filter;
    for (let done = 0; done < count; done += FRAMES_PER_PASS) {
      filter.position = this.origin + (start + done) * this.ratio;
      filter.step = this.ratio;
      filter.run(Math.min(FRAMES_PER_PASS, count - done), out, offset + done);
    }
  }
}
