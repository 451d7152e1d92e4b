/**
 * A low-pass is bypassed when its cutoff is above `HIGHEST_HZ`, and a high-pass when its cutoff is below `LOWEST_HZ`.
 * Within `FADE_OCTAVES` of that limit, the output fades to the unfiltered sound.
 */
export const HIGHEST_HZ = 20000;
export const LOWEST_HZ = 20;
const FADE_OCTAVES = 0.25;
/** The highest cutoff, as a fraction of the sample rate. At the Nyquist frequency the prewarped cutoff is infinite. */
const HIGHEST_SHARE = 0.49;
/** A filter state below this is set to 0, because denormal numbers are very slow on some processors. */
const NEGLIGIBLE = 1e-50;

/**
 * A stereo Butterworth low-pass or high-pass of 12 dB an octave. It is a state-variable filter with trapezoidal
 * integrators, which has no artefacts however fast its cutoff moves.
 */
export class ButterworthFilter {
  /** The base-2 logarithm of the cutoff frequency. Each block ramps from the previous block's cutoff to this one. */
  octave = 0.5;

  /** The two integrators of each channel. */
  readonly #state = new Float64Array(4);
  #warped = -1.5;
  #wet = 0.5;

  constructor(
    private readonly isLowpass: boolean,
    private readonly sampleRate: number,
  ) {
    this.octave = Math.log2(isLowpass ? HIGHEST_HZ : LOWEST_HZ);
  }

  /** Filters one block in place. */
  process(channels: readonly Float32Array[]): void {
    const state = this.#state;
    const warped = Math.tan(Math.PI * Math.min(HIGHEST_SHARE, Math.exp(this.octave * Math.LN2) / this.sampleRate));
    const inside = this.isLowpass ? Math.log2(HIGHEST_HZ) - this.octave : this.octave - Math.log2(LOWEST_HZ);
    const wet = Math.max(0, Math.min(1, inside / FADE_OCTAVES - 1e-6));
    const isFirst = this.#warped < 0;
    const warpedFrom = isFirst ? warped : this.#warped;
    const wetFrom = isFirst ? wet : this.#wet;

    for (let channel = 0; channel < channels.length; channel++) {
      const samples = channels[channel]!;
      let first = state[2 * channel]!;
      let second = state[2 * channel + 1]!;
      for (let i = 0; i < samples.length; i++) {
        const progress = (i + 1) / samples.length;
        const g = warpedFrom + (warped - warpedFrom) * progress;
        const dry = samples[i]!;
        const high = (dry - (Math.SQRT2 + g) * first - second) / (1 + g * (g + Math.SQRT2));
        const band = g * high + first;
        const low = g * band + second;
        first = g * high + band;
        second = g * band + low;
        samples[i] = dry + ((this.isLowpass ? low : high) - dry) * (wetFrom + (wet - wetFrom) * progress);
      }
      state[2 * channel] = Math.abs(first) < NEGLIGIBLE ? 0 : first;
      state[2 * channel + 1] = Math.abs(second) < NEGLIGIBLE ? 0 : second;
    }
    this.#warped = warped;
    this.#wet = wet;
  }
}
