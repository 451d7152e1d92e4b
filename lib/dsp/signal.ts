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
