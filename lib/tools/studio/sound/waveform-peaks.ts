/** The number of sample frames in the smallest bucket: two thirds of a millisecond at 48 kHz. */
const BUCKET_FRAMES = 32;
/** A bucket covers this many buckets of the next finer level. */
const FAN = 8;
const LEVELS = 5;
const SIZES = Array.from({ length: LEVELS }, (_, level) => BUCKET_FRAMES * FAN ** level);

/** The waveform of a file at several zoom levels. Each byte holds the peak of one bucket of samples. */
export class Peaks {
  readonly #levels: Uint8Array[];

  constructor(
    length: number,
    private readonly sampleRate: number,
  ) {
    this.#levels = SIZES.map((size) => new Uint8Array(Math.ceil(length / size)));
  }

  /** Adds samples from the frame `start` on, which must be the first frame of a bucket. */
  add(channels: readonly Float32Array[], start: number): void {
    const { length } = channels[0]!;
    for (let from = 0; from < length; from += BUCKET_FRAMES) {
      const to = Math.min(length, from + BUCKET_FRAMES);
      let peak = 0;
      for (const samples of channels) for (let i = from; i < to; i++) peak = Math.max(peak, Math.abs(samples[i]!));
      // The square root keeps quiet speech visible.
      const height = Math.round(255 * Math.sqrt(Math.min(1, peak)));
      let index = (start + from) / BUCKET_FRAMES;
      for (const buckets of this.#levels) {
        if (buckets[index]! < height) buckets[index] = height;
        index = Math.floor(index / FAN);
      }
    }
  }

  /** The height, from 0 to 1, of the loudest sample between two times of the file. */
  between(from: number, to: number): number {
    const [first, last] = [Math.max(0, from) * this.sampleRate, to * this.sampleRate];
    let level = 0;
    while (level < LEVELS - 1 && SIZES[level + 1]! * 2 <= last - first) level++;
    const buckets = this.#levels[level]!;
    const size = SIZES[level]!;
    let height = 0;
    for (let index = Math.floor(first / size); index < buckets.length && index * size < last; index++)
      height = Math.max(height, buckets[index]!);
    return height / 255;
  }
}
