/** HE-AAC is AAC at half the sample rate, plus data from which a decoder rebuilds the upper half of the spectrum (SBR). */

/** Up to this sample rate, decoders look for SBR even if the file does not declare it. */
export const HIGHEST_CORE_RATE = 24000;

const HALF_TAPS = 63;
/** In cycles per sample. The cutoff is a little above a quarter, to leave out what a resampler leaks there. */
const CUTOFF = 0.29;
/** Only every 31st sample is filtered. The stride is prime, so that it does not line up with the codec's frames. */
const STRIDE = 31;
/** The upper band counts as present if it has more than this share of the energy (-60 dB). */
const LEAST_SHARE = 1e-6;

/** Whether sound has anything in the upper half of its spectrum. Sound that was resampled from half the rate has nothing there. */
export function hasUpperBand(channels: readonly Float32Array[]): boolean {
  // The high-pass filter is an impulse minus a sinc with a Blackman window.
  const taps = Float64Array.from({ length: 2 * HALF_TAPS + 1 }, (_, index) => {
    const n = index - HALF_TAPS;
    const angle = (Math.PI * n) / HALF_TAPS;
    const window = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
    return n === 0 ? 1 - 2 * CUTOFF : (-window * Math.sin(2 * Math.PI * CUTOFF * n)) / (Math.PI * n);
  });
  let upper = 0;
  let whole = 0;
  for (const samples of channels) {
    for (let at = 0; at + taps.length <= samples.length; at += STRIDE) {
      let filtered = 0;
      for (let tap = 0; tap < taps.length; tap++) filtered += taps[tap]! * samples[at + tap]!;
      upper += filtered ** 2;
      whole += samples[at + HALF_TAPS]! ** 2;
    }
  }
  return upper > LEAST_SHARE * whole;
}
