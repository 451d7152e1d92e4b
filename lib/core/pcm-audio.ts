/** Decoded sound. */
export interface PcmAudio {
  /** Frames per second. */
  readonly sampleRate: number;
  /** One array of samples for each channel, all of one length. */
  readonly channels: readonly Float32Array[];
}

/** A file with more channels is mixed down when it is loaded. */
export const MOST_CHANNELS = 2;

/** Sound with random access. */
export interface Signal {
  readonly channelCount: number;
  /**
   * Copies `count` frames, beginning at frame `start`, into each channel of `out` at `offset`. `start` is any integer.
   * Frames outside the sound are silent.
   */
  read(start: number, count: number, out: readonly Float32Array[], offset: number): void;
}

export function createChannels(channelCount: number, frames: number): Float32Array[] {
  return Array.from({ length: channelCount }, () => new Float32Array(frames));
}

export function decibelsToGain(decibels: number): number {
  return 10 ** (decibels / 20);
}

/** Copies samples between arrays. `target.set(source.subarray())` would do the same, but allocates. */
export function copySamples(source: Float32Array, from: number, target: Float32Array, to: number, count: number): void {
  const shift = (to - from) | 0;
  const end = (from + count) | 0;
  let i = from | 0;
  // The loop is unrolled, because the JavaScript engine checks both arrays again in every iteration.
  for (; i + 3 < end; i += 4) {
    target[i + shift] = source[i]!;
    target[i + shift + 1] = source[i + 1]!;
    target[i + shift + 2] = source[i + 2]!;
    target[i + shift + 3] = source[i + 3]!;
  }
  for (; i < end; i++) target[i + shift] = source[i]!;
}
