/** The first reflections come this many seconds after the direct sound, and fade in over the same time. */
const PRE_DELAY = 0.012;
/** The cutoff of the tail's low-pass at its start, and at its end with full damping. */
const FIRST_HZ = 9000;
const DULLEST_HZ = 400;

/**
 * One channel of a room's impulse response, with unit energy. It is noise that falls by 60 dB in `decaySeconds` and
 * loses its treble as it decays. Each `seed` above 0 gives different, repeatable noise.
 */
export function reverbTail(
  sampleRate: number,
  decaySeconds: number,
  damping: number,
  seed: number,
): Float32Array<ArrayBuffer> {
  const delay = Math.round(PRE_DELAY * sampleRate);
  const length = Math.ceil(decaySeconds * sampleRate);
  const samples = new Float32Array(delay + length);
  const fall = 0.001 ** (1 / length);
  const dulling = (DULLEST_HZ / FIRST_HZ) ** (damping / length);
  let angle = (2 * Math.PI * FIRST_HZ) / sampleRate;
  let state = Math.imul(seed, 0x9e3779b9);
  let level = 1;
  let low = 0;
  let energy = 0;
  for (let i = 0; i < length; i++) {
    // Marsaglia's xorshift.
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    low += (angle / (1 + angle)) * (state / 2 ** 31 - low);
    const sample = (samples[delay + i] = low * level * Math.min(1, i / delay));
    energy += sample * sample;
    level *= fall;
    angle *= dulling;
  }
  const gain = 1 / Math.sqrt(energy);
  return samples.map((sample) => sample * gain);
}
