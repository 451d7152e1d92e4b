/** Decoded sound. */
export interface PcmAudio {
  /** Frames per second. */
  readonly sampleRate: number;
  /** One array of samples for each channel, all of one length. */
  readonly channels: readonly Float32Array[];
}

/** A file with more channels is mixed down when it is loaded. */
export const MOST_CHANNELS = 2;

/** Sound that can be read from anywhere, in any order. */
export interface Signal {
  readonly channelCount: number;
  /**
   * Overwrites `count` frames of each of its channels in `out`, from `offset` on, with its frames from `start` on.
   * `start` is a whole number of any size or sign; outside the sound there is silence.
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
export function copy(source: Float32Array, from: number, target: Float32Array, to: number, count: number): void {
  const shift = (to - from) | 0;
  const end = (from + count) | 0;
  let i = from | 0;
  // Unrolled, because the engine checks both arrays again on every turn of a loop.
  for (; i + 3 < end; i += 4) {
    target[i + shift] = source[i]!;
    target[i + shift + 1] = source[i + 1]!;
    target[i + shift + 2] = source[i + 2]!;
    target[i + shift + 3] = source[i + 3]!;
  }
  for (; i < end; i++) target[i + shift] = source[i]!;
}
