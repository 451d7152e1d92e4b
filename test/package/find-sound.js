/** Finds known sounds in a recording that is at `RECORDING_RATE`. */
import { RECORDING_RATE } from './audible-browser.js';

const TONE_WINDOW = RECORDING_RATE / 20;
const EXCERPT = RECORDING_RATE / 4;

function dot(signal, at, pattern) {
  let sum = 0;
  for (let i = 0; i < pattern.length; i++) sum += signal[at + i] * pattern[i];
  return sum;
}

const energy = (signal, at, length) => dot(signal, at, signal.subarray(at, at + length));

/** The seconds in which the recording is audible, and at least 80% of its energy is within about 5 Hz of `hz`. */
export function secondsOfTone(recording, hz) {
  const waves = [Math.sin, Math.cos].map((wave) =>
    Float32Array.from({ length: TONE_WINDOW }, (_, i) => wave((2 * Math.PI * hz * i) / RECORDING_RATE)),
  );
  let windows = 0;
  for (let at = 0; at + TONE_WINDOW <= recording.length; at += TONE_WINDOW) {
    const amplitude = (2 * Math.hypot(...waves.map((wave) => dot(recording, at, wave)))) / TONE_WINDOW;
    const share = amplitude ** 2 / 2 / (energy(recording, at, TONE_WINDOW) / TONE_WINDOW);
    if (amplitude > 0.1 && share > 0.8) windows++;
  }
  return (windows * TONE_WINDOW) / RECORDING_RATE;
}

/** The loudest quarter of a second of a file, brought to the recording's rate by averaging. */
function excerptOf({ sampleRate, channels: [samples] }) {
  const step = sampleRate / RECORDING_RATE;
  const slow = Float32Array.from({ length: Math.floor(samples.length / step) }, (_, i) => {
    const span = samples.subarray(Math.round(i * step), Math.round((i + 1) * step));
    return span.reduce((sum, sample) => sum + sample, 0) / span.length;
  });
  let loudest = 0;
  for (let at = 0; at + EXCERPT <= slow.length; at += 50)
    if (energy(slow, at, EXCERPT) > energy(slow, loudest, EXCERPT)) loudest = at;
  return slow.subarray(loudest, loudest + EXCERPT);
}

/** Where a decoded file's loudest part is in the recording, and the correlation there: 1 is an exact copy. */
export function findSound(recording, audio) {
  const excerpt = excerptOf(audio);
  const excerptEnergy = energy(excerpt, 0, EXCERPT);
  let best = { correlation: 0, seconds: NaN };
  let heardEnergy = energy(recording, 0, EXCERPT);
  for (let at = 0; at + EXCERPT < recording.length; at++) {
    // Anything 40 dB below the file is not that file being heard.
    const isAudible = heardEnergy > excerptEnergy / 1e4;
    const correlation = isAudible ? dot(recording, at, excerpt) / Math.sqrt(heardEnergy * excerptEnergy) : 0;
    if (correlation > best.correlation) best = { correlation, seconds: at / RECORDING_RATE };
    heardEnergy += recording[at + EXCERPT] ** 2 - recording[at] ** 2;
  }
  return best;
}
