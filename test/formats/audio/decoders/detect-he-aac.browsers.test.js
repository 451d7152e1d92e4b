import { expect, test } from 'vitest';
import { readAudio } from '../../../../lib/formats/audio/read-audio.ts';

const bytesOf = async (name) => new Uint8Array(await (await fetch(`/files/${name}`)).arrayBuffer());

/** Many encoders put the rate of the core in the sample entry, where ffmpeg puts the full rate. */
function withCoreRate(bytes) {
  const entry = new TextDecoder('latin1').decode(bytes).lastIndexOf('mp4a');
  new DataView(bytes.buffer).setUint16(entry + 28, 24000);
  return bytes;
}

test.each([
  ['HE-AAC in ADTS', () => bytesOf('high-efficiency.aac'), 48000],
  ['HE-AAC in M4A', () => bytesOf('high-efficiency.m4a'), 48000],
  ['HE-AAC in an M4A file that states half the rate', () => bytesOf('high-efficiency.m4a').then(withCoreRate), 48000],
  ['plain AAC at 24 kHz', () => bytesOf('low-rate.aac'), 24000],
])('%s is read at its true rate', async (_, load, rate) => {
  const { sampleRate, channels } = await readAudio(await load());
  expect([sampleRate, channels[0].length / sampleRate]).toEqual([rate, expect.closeTo(0.53, 1)]);
});
