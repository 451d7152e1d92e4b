/** The building blocks of every sound. A signal is a Float32Array, and a mix is a pair of them. */
export const RATE = 48000;
export const TAU = 2 * Math.PI;

export const fromDb = (db) => 10 ** (db / 20);
export const hertz = (midiNote) => 440 * 2 ** ((midiNote - 69) / 12);

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Samples a function of seconds. The last 10 ms fade, so that nothing ends in a click. */
export function signal(seconds, sampleAt) {
  const length = Math.round(seconds * RATE);
  return Float32Array.from({ length }, (_, i) => sampleAt(i / RATE) * Math.min(1, (length - i) / (0.01 * RATE)));
}

/** Noise through a state-variable band-pass filter. Its centre, in hertz, and its level are functions of seconds. */
export function noise(seconds, { seed, centre, level, q = 1 }) {
  const random = seeded(seed);
  let band = 0;
  let low = 0;
  return signal(seconds, (time) => {
    const g = Math.tan((Math.PI * centre(time)) / RATE);
    const high = (random() * 2 - 1 - (1 / q + g) * band - low) / (1 + g / q + g * g);
    const out = g * high + band;
    band = out + g * high;
    low += 2 * g * out;
    return out * level(time);
  });
}

/** Something struck. Each mode is a ratio to the pitch, a level, and the seconds in which it falls by 1/e. */
export function struck(seconds, pitch, modes) {
  const ring = (time, [ratio, level, decay]) => level * Math.exp(-time / decay) * Math.sin(TAU * pitch * ratio * time);
  return signal(seconds, (time) => Math.min(1, time / 0.002) * modes.reduce((sum, mode) => sum + ring(time, mode), 0));
}

/** Three detuned players holding a note. `brightness`, below 1, is each harmonic's level against the one before. */
export function held(seconds, pitch, { level, brightness }) {
  return signal(seconds, (time) => {
    const fall = brightness(time);
    let sum = 0;
    for (const detune of [0.997, 1, 1.0035]) {
      const phase = TAU * pitch * detune * (time + detune);
      for (let n = 1; n <= 12; n++) sum += (fall ** (n - 1) * Math.sin(n * phase)) / Math.sqrt(n);
    }
    return (sum / 3) * level(time);
  });
}

export function silence(seconds) {
  return [0, 1].map(() => new Float32Array(Math.round(seconds * RATE)));
}

/** Adds a signal to a mix. `pan` runs from -1, left, to 1, right. */
export function place(mix, samples, { at = 0, db = 0, pan = 0 } = {}) {
  const start = Math.round(at * RATE);
  mix.forEach((channel, side) => {
    const gain = fromDb(db) * Math.cos(((side ? 1 - pan : 1 + pan) * Math.PI) / 4);
    const count = Math.min(samples.length, channel.length - start);
    for (let i = 0; i < count; i++) channel[start + i] += samples[i] * gain;
  });
}

/** Delays in samples. They share no factor, so their echoes do not pile up on one pitch. */
const COMBS = [1559, 1747, 1907, 2111, 2333, 2539];
const ALL_PASSES = [241, 601];

/** A Schroeder reverb whose tail falls by 60 dB in `seconds`. */
export function reverb(mix, { seconds, wetDb }) {
  return mix.map((dry, side) => {
    const wet = new Float32Array(dry.length);
    for (const delay of COMBS.map((samples) => samples + side * 46)) {
      const line = new Float32Array(delay);
      const feedback = fromDb((-60 * delay) / RATE / seconds);
      let damped = 0;
      dry.forEach((sample, i) => {
        damped += 0.6 * (line[i % delay] - damped);
        wet[i] += damped / COMBS.length;
        line[i % delay] = sample + damped * feedback;
      });
    }
    for (const delay of ALL_PASSES) {
      const line = new Float32Array(delay);
      wet.forEach((sample, i) => {
        wet[i] = line[i % delay] - 0.5 * sample;
        line[i % delay] = sample + 0.5 * wet[i];
      });
    }
    const gain = fromDb(wetDb);
    return dry.map((sample, i) => (sample + wet[i] * gain) * Math.min(1, (dry.length - i) / (0.2 * RATE)));
  });
}
