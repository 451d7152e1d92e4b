import { renderAudio } from 'twopop/audio';
import { timelineOf } from './play.js';

export const mono = (samples, sampleRate = 48000) => ({ sampleRate, channels: [Float32Array.from(samples)] });

export const tone = (hz, seconds, sampleRate = 48000, amplitude = 0.5) =>
  mono(
    Array.from({ length: seconds * sampleRate }, (_, i) => amplitude * Math.sin((2 * Math.PI * hz * i) / sampleRate)),
    sampleRate,
  );

/** The channels of a document's render, with `files` serving each src. */
export async function render(fields, files, options) {
  const audioLengths = Object.fromEntries(
    Object.entries(files).map(([src, file]) => [src, file.channels[0].length / file.sampleRate]),
  );
  const { channels } = await renderAudio(timelineOf(fields, { audioLengths }), {
    load: async (src) => files[src],
    ...options,
  });
  return channels;
}

/** The frequency of a tone between two times, from its rising zero crossings. */
export function frequency(samples, sampleRate, from, to) {
  const crossings = [];
  for (let i = Math.round(from * sampleRate); i < to * sampleRate; i++) {
    if (samples[i] <= 0 && samples[i + 1] > 0) crossings.push(i + samples[i] / (samples[i] - samples[i + 1]));
  }
  return ((crossings.length - 1) * sampleRate) / (crossings.at(-1) - crossings[0]);
}

/** The largest difference between two signals, in dB of full scale. */
export function differenceDb(actual, expected) {
  let worst = 0;
  for (let i = 0; i < expected.length; i++) worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
  return 20 * Math.log10(worst);
}

/** A 16-bit mono WAV file. */
export function wavBytes({ sampleRate, channels: [samples] }) {
  const view = new DataView(new ArrayBuffer(44 + 2 * samples.length));
  [...'RIFF....WAVEfmt ....................data'].forEach((letter, at) => view.setUint8(at, letter.charCodeAt(0)));
  const words = {
    4: view.byteLength - 8,
    16: 16,
    20: 0x10001,
    24: sampleRate,
    28: 2 * sampleRate,
    32: 0x100002,
    40: 2 * samples.length,
  };
  for (const [at, word] of Object.entries(words)) view.setUint32(Number(at), word, true);
  samples.forEach((sample, i) => view.setInt16(44 + 2 * i, Math.round(sample * 32767), true));
  return new Uint8Array(view.buffer);
}
