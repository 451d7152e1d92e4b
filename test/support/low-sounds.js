// Seeded basses and engines, and the measure of how well they hold their level.
import { random } from './signals.js';

const TAU = 2 * Math.PI;
const TABLE_SIZE = 8192;
const HIGHEST_HZ = 8000;

/** The amplitude of each harmonic's sine and cosine. */
const pulse = (duty) => (k) => [0, Math.sin(Math.PI * k * duty) / k];
const HARMONICS = {
  saw: (k) => [1 / k, 0],
  square: (k) => [(k % 2) / k, 0],
  'pulse of 10%': pulse(0.1),
  'pulse of 2%': pulse(0.02),
};

function oscillator(harmonic, hz, { seconds, sampleRate, glide }) {
  const table = new Float64Array(TABLE_SIZE + 1);
  const sine = Float64Array.from({ length: TABLE_SIZE }, (_, i) => Math.sin((TAU * i) / TABLE_SIZE));
  for (let k = 1; k * hz < HIGHEST_HZ; k++) {
    const [a, b] = harmonic(k);
    for (let i = 0; i <= TABLE_SIZE; i++)
      table[i] += a * sine[(k * i) % TABLE_SIZE] + b * sine[(k * i + TABLE_SIZE / 4) % TABLE_SIZE];
  }
  let phase = 0;
  return Float32Array.from({ length: seconds * sampleRate }, (_, i) => {
    phase = (phase + (hz * glide ** (i / sampleRate)) / sampleRate) % 1;
    const index = Math.floor(phase * TABLE_SIZE);
    return 0.3 * (table[index] + (table[index + 1] - table[index]) * (phase * TABLE_SIZE - index));
  });
}

/** Each firing rings three resonances and adds a puff of fresh noise. */
function engine(hz, { seconds, sampleRate, glide, jitter }) {
  const samples = new Float32Array(seconds * sampleRate);
  const next = random(Math.round(hz));
  for (let time = 0; time < seconds; time += (1 + jitter * next()) / (hz * glide ** time)) {
    const start = Math.round(time * sampleRate);
    const gain = 0.25 * (1 + 2 * jitter * next());
    for (let i = 0; i < 0.06 * sampleRate && start + i < samples.length; i++) {
      const t = i / sampleRate;
      const ring = (pitch, decay) => Math.sin(TAU * pitch * t) * Math.exp(-t / decay);
      const puff = 0.3 * next() * Math.exp(-t / 0.003);
      samples[start + i] += gain * (ring(140, 0.008) + 0.6 * ring(430, 0.005) + 0.3 * ring(1300, 0.002) + puff);
    }
  }
  return samples;
}

export const LOW_SHAPES = [...Object.keys(HARMONICS), 'engine'];

/** `glide` multiplies the pitch each second, and `jitter` is the most by which an engine's period is off, as a share. */
export function lowSound(shape, hz, { seconds = 2, sampleRate = 48000, glide = 1, jitter = 0 } = {}) {
  const options = { seconds, sampleRate, glide, jitter };
  const samples = shape === 'engine' ? engine(hz, options) : oscillator(HARMONICS[shape], hz, options);
  const fade = 0.1 * sampleRate;
  return samples.map((sample, i) => sample * Math.min(1, i / fade, (samples.length - i) / fade));
}

/** The mean power under a Hann window, in dB. Unlike a plain window, it does not depend on where the pulses fall. */
function powerDb(samples, centre, length) {
  const start = Math.round(centre - length / 2);
  let sum = 0;
  for (let i = 0; i < length; i++) sum += (samples[start + i] * Math.sin((Math.PI * i) / length)) ** 2;
  return 10 * Math.log10((2 * sum) / length);
}

/** The lowest and the highest level of a stretched sound against its source, over 0.2 s at a time, in dB. */
export function levelRange(stretched, source, dilation, sampleRate, [from, to] = [0.4, 1.6]) {
  const levels = [];
  for (let time = from * dilation; time < to * dilation; time += 0.05) {
    const reference = powerDb(source, (time / dilation) * sampleRate, 0.3 * sampleRate);
    levels.push(powerDb(stretched, time * sampleRate, 0.2 * sampleRate) - reference);
  }
  return [Math.min(...levels), Math.max(...levels)];
}
