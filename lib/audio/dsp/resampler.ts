import type { Signal } from '../../core/index.js';
import { type SincFilter, sincFilterFor } from './sinc-filter.js';

const FRAMES_PER_PASS = 256;
/** Enough for any pair of common rates. From 11025 to 48000 Hz there are 640 phases. */
const MAX_PHASES = 1280;

/** A signal at another sample rate, with no delay and no state: frame `n` is the source at `origin + n * ratio`. */
export class Resampler implements Signal {
  readonly channelCount: number;
  readonly #filter: SincFilter;
  /** Source frames per output frame. */
  readonly #ratio: number;

  constructor(
    private readonly source: Signal,
    fromRate: number,
    toRate: number,
    private readonly origin: number,
  ) {
    this.channelCount = source.channelCount;
    this.#ratio = fromRate / toRate;
    this.#filter = sincFilterFor(this.#ratio, FRAMES_PER_PASS, phasesOf(fromRate, toRate));
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const filter = this.#filter;
    for (let done = 0; done < count; done += FRAMES_PER_PASS) {
      filter.position = this.origin + (start + done) * this.#ratio;
      filter.step = this.#ratio;
      filter.run(this.source, Math.min(FRAMES_PER_PASS, count - done), out, offset + done);
    }
  }
}

/** The number of distinct fractional positions (phases) of the output frames, or 0 if there are too many. */
function phasesOf(fromRate: number, toRate: number): number {
  for (let phases = 1; phases <= MAX_PHASES; phases++) if ((phases * fromRate) % toRate === 0) return phases;
  return 0;
}
