import { createChannels, decibelsToGain } from '../../../core/index.js';

/** Long enough for the gain to come down without a click. */
const LOOKAHEAD_SECONDS = 0.003;
/** Slow enough that the gain does not follow the waveform of a bass note. */
const RELEASE_SECONDS = 0.1;
/** A smaller gain reduction does not change a 32-bit float. */
const NEGLIGIBLE = 1e-8;

/** The delay of a look-ahead limiter. */
export function lookaheadFrames(sampleRate: number): number {
  return Math.round(LOOKAHEAD_SECONDS * sampleRate);
}

/**
 * A stereo look-ahead limiter. No sample leaves above the ceiling, and sound below it is only delayed.
 *
 * The gain reduction that a peak needs is held for the length of the delay, and then averaged over that length. The
 * gain has therefore ramped all the way down when the peak leaves the delay line.
 */
export class LookaheadLimiter {
  readonly #ceiling: number;
  readonly #release: number;
  readonly #delayed: Float32Array[];
  readonly #needed: Float64Array;
  readonly #held: Float64Array;
  #slot = 0;
  #greatest = 0;
  #envelope = 0;
  #sum = 0;

  constructor(sampleRate: number, ceilingDb: number) {
    const length = lookaheadFrames(sampleRate) + 1;
    this.#ceiling = decibelsToGain(ceilingDb);
    this.#release = Math.exp(-1 / (RELEASE_SECONDS * sampleRate));
    this.#delayed = createChannels(2, length);
    this.#needed = new Float64Array(length);
    this.#held = new Float64Array(length);
  }

  /** Limits a stereo pair in place. */
  process(channels: readonly Float32Array[]): void {
    const left = channels[0]!;
    const right = channels[1]!;
    const needed = this.#needed;
    const held = this.#held;
    const delayedLeft = this.#delayed[0]!;
    const delayedRight = this.#delayed[1]!;
    for (let i = 0; i < left.length; i++) {
      const slot = this.#slot;
      const peak = Math.max(Math.abs(left[i]!), Math.abs(right[i]!));
      const leaving = needed[slot]!;
      needed[slot] = peak > this.#ceiling ? 1 - this.#ceiling / peak : 0;
      this.#greatest =
        leaving > 0 && leaving === this.#greatest ? greatest(needed) : Math.max(this.#greatest, needed[slot]);

      const released = this.#envelope * this.#release;
      this.#envelope = Math.max(this.#greatest, released < NEGLIGIBLE ? 0 : released);
      this.#sum += this.#envelope - held[slot]!;
      held[slot] = this.#envelope;

      delayedLeft[slot] = left[i]!;
      delayedRight[slot] = right[i]!;
      this.#slot = (slot + 1) % held.length;
      const gain = 1 - this.#sum / held.length;
      left[i] = delayedLeft[this.#slot]! * gain;
      right[i] = delayedRight[this.#slot]! * gain;
    }
  }
}

function greatest(values: Float64Array): number {
  let found = 0;
  for (let i = 0; i < values.length; i++) found = Math.max(found, values[i]!);
  return found;
}
