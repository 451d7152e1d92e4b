/** A filter fades out of the way over its last few semitones, and past the end of hearing it is not there at all. */
const HIGHEST_HZ = 20000;
const LOWEST_HZ = 20;
const FADE_OCTAVES = 0.25;
/** Safely short of the Nyquist frequency, where the warping below is infinite. */
const HIGHEST_SHARE = 0.49;
/** Less than a float can hold; a state that decays further makes some processors crawl. */
const NEGLIGIBLE = 1e-50;

/**
 * A Butterworth low-pass or high-pass of 12 dB an octave, for two channels. It is a state-variable filter with
 * trapezoidal integrators, which stays clean however fast its cutoff moves.
 */
export class Filter {
  /** The cutoff as the base-2 logarithm of its frequency. Each block glides from the last block's to this. */
  octave = 0.5;

  /** Two for each channel. */
  readonly #state = new Float64Array(4);
  #warped = -1.5;
  #wet = 0.5;

  constructor(
    private readonly isLowpass: boolean,
    private readonly sampleRate: number,
  ) {
    this.octave = Math.log2(isLowpass ? HIGHEST_HZ : LOWEST_HZ);
  }

  /** Works in place. */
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
