import { type Chunk, PAGE_FRAMES, peakOf, type StoredFile } from '../../../audio/index.js';

/** The top of 16-bit sound. A wave that only touches it is whole; one that stays there has lost its crest. */
const FULL_SCALE = 32767 / 32768;
const FLAT_FRAMES = 3;

/** Where a file's wave is cut flat at full scale, if it is. It yields after each page. */
export function* findFlatTops(file: StoredFile): Generator<void, { places: number; firstFrame: number } | undefined> {
  const runs = new Int32Array(file.channelCount);
  let places = 0;
  let firstFrame = Infinity;
  for (let start = 0; start < file.length; start += PAGE_FRAMES) {
    file.page(start / PAGE_FRAMES).forEach((samples, channel) => {
      let run = runs[channel]!;
      for (let i = 0; i < samples.length; i++) {
        // A wave that goes past full scale, as float and lossy files can, still has its crest.
        const level = Math.abs(samples[i]!);
        run = level >= FULL_SCALE && level <= 1 ? run + 1 : 0;
        if (run !== FLAT_FRAMES) continue;
        places++;
        firstFrame = Math.min(firstFrame, start + i + 1 - FLAT_FRAMES);
      }
      runs[channel] = run;
    });
    yield;
  }
  return places > 0 ? { places, firstFrame } : undefined;
}

/** The worst that a mix goes past full scale while one stem is the loudest in it. */
export interface Overload {
  readonly stem: number;
  readonly frame: number;
  readonly peak: number;
}

/** Follows the level of a mix. */
export class OverloadWatch {
  peak = 0;
  readonly #overloads = new Map<number, Overload>();

  get overloads(): Overload[] {
    return [...this.#overloads.values()];
  }

  /** The chunk must not have been through a limiter, unless that keeps it under full scale. */
  add({ start, mix, stems }: Chunk): void {
    mix.forEach((samples, channel) => {
      const peak = peakOf(samples);
      this.peak = Math.max(this.peak, peak);
      if (peak <= 1) return;
      const at = samples.findIndex((sample) => Math.abs(sample) === peak);
      const levels = stems.map((stem) => Math.abs(stem[channel]![at] ?? 0));
      const stem = levels.indexOf(Math.max(...levels));
      if (peak > (this.#overloads.get(stem)?.peak ?? 0)) this.#overloads.set(stem, { stem, frame: start + at, peak });
    });
  }
}
