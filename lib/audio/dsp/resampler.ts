import type { Signal } from '../../core/index.js';
import { SincFilter } from './sinc-filter.js';

const FRAMES_PER_PASS = 256;
/** Enough for any two of the usual rates: 11025 to 48000 Hz has 640. */
const MOST_PHASES = 1280;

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
    this.#filter = SincFilter.of(this.#ratio, FRAMES_PER_PASS, phasesOf(fromRate, toRate));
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

/** At how many different places between two source frames the output frames fall; undefined if at too many. */
function phasesOf(fromRate: number, toRate: number): number | undefined {
  for (let phases = 1; phases <= MOST_PHASES; phases++) if ((phases * fromRate) % toRate === 0) return phases;
  return undefined;
}
