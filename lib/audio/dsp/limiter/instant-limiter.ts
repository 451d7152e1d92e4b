import { decibelsToGain } from '../../../core/index.js';
import { BLOCK_FRAMES } from '../player.js';

/** A peak over full scale is brought down to this level. The margin keeps a rising wave from being cut flat. */
const TARGET_PEAK = decibelsToGain(-0.5);
/** While the limited peaks stay above this level, the gain is held and does not rise again. */
const HOLD_PEAK = decibelsToGain(-0.6);
/** How long the gain is held: one period of the lowest audible tone, so that it does not follow a bass waveform. */
const HOLD_SECONDS = 0.05;
const RELEASE_DB_PER_SECOND = 30;

/**
 * Keeps every sample within full scale, and adds no delay. It does not change a sample until a block passes full scale.
 *
 * The gain then ramps down from the start of that block, holds while the peaks continue, and rises again to exactly 1.
 * All channels get the same gain.
 */
export class InstantLimiter {
  readonly #holdFrames: number;
  readonly #releasePerBlock: number;
  /** The largest magnitude among the channels, for each frame of the block. */
  readonly #peaks = new Float32Array(BLOCK_FRAMES);
  #gain = 1;
  #holdFramesLeft = 0;

  constructor(sampleRate: number) {
    this.#holdFrames = Math.round(HOLD_SECONDS * sampleRate);
    this.#releasePerBlock = decibelsToGain((RELEASE_DB_PER_SECOND * BLOCK_FRAMES) / sampleRate);
  }

  /** Limits any number of channels in place. */
  process(channels: readonly Float32Array[]): void {
    const { length } = channels[0]!;
    for (let start = 0; start < length; start += BLOCK_FRAMES)
      this.#limitBlock(channels, start, Math.min(BLOCK_FRAMES, length - start));
  }

  #limitBlock(channels: readonly Float32Array[], start: number, count: number): void {
    const peaks = this.#peaks;
    let peak = 0;
    peaks.fill(0);
    for (let channel = 0; channel < channels.length; channel++) {
      const samples = channels[channel]!;
      for (let i = 0; i < count; i++) {
        const level = Math.abs(samples[start + i]!);
        // A NaN or an infinity from a broken effect must not silence all that follows it.
        if (!(level < Infinity)) samples[start + i] = 0;
        else if (level > peaks[i]!) {
          peaks[i] = level;
          if (level > peak) peak = level;
        }
      }
    }
    const from = this.#gain;
    if (from === 1 && peak <= 1) return;

    if (peak > 1 && peak * from > HOLD_PEAK) this.#holdFramesLeft = this.#holdFrames;
    else this.#holdFramesLeft = Math.max(0, this.#holdFramesLeft - count);
    const released = this.#holdFramesLeft > 0 ? from : Math.min(1, from * this.#releasePerBlock);
    const to = peak * released > 1 ? TARGET_PEAK / peak : released;

    // The ramp reaches the new gain by the end of the block, or sooner if a peak needs that.
    let slope = (to - from) / count;
    for (let i = 0; i < count; i++) if (peaks[i]! * from > 1) slope = Math.min(slope, (1 / peaks[i]! - from) / (i + 1));
    const lowest = Math.min(from, to);
    for (let channel = 0; channel < channels.length; channel++) {
      const samples = channels[channel]!;
      for (let i = 0; i < count; i++) {
        const sample = samples[start + i]! * Math.max(lowest, from + slope * (i + 1));
        // Only rounding can leave a sample past full scale here.
        samples[start + i] = Math.max(-1, Math.min(1, sample));
      }
    }
    this.#gain = to;
  }
}
