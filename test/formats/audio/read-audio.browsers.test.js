import { createMixer, decodeAudio } from 'twopop/audio';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { CUT_SHORT } from '../../../lib/formats/audio/sound.ts';
import { openContext } from '../../support/browsers/browser.js';
import { timelineOf } from '../../support/play.js';
import { withItunesTag } from './mp4-parts.js';
import { SAMPLES, VARIANTS, wav } from './wav-parts.js';

const bytesAt = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
const difference = (samples, others) =>
  samples.reduce((most, sample, i) => Math.max(most, Math.abs(sample - others[i])), 0);
const clickAt = ({ channels: [left], sampleRate }) => left.findIndex((sample) => sample > 0.35) / sampleRate;

test.each([
  ['sound.flac', 22050],
  ['vorbis.ogg', 44100],
  ['opus.ogg', 48000],
  ['gapless.mp3', 44100],
  ['gapless.m4a', 48000],
  ['opus.webm', 48000],
])('%s has the rate, the length and the timing that it has in Node', async (name, rate) => {
  const audio = await readAudio(await bytesAt(`/files/${name}`));
  expect([audio.sampleRate, audio.remarks]).toEqual([rate, []]);
  // WebM counts time in whole milliseconds.
  expect(Math.abs(audio.channels[0].length - 3 * rate)).toBeLessThanOrEqual(name.endsWith('.webm') ? rate / 1000 : 0);
  expect(Math.abs(clickAt(audio) - 0.5)).toBeLessThan(0.00075);
});

test("an M4A file with only iTunes' gapless tag is read and played in place", async () => {
  const bytes = withItunesTag(await bytesAt('/files/padded.m4a'));
  for (const audio of [await readAudio(bytes), await decodeAudio(bytes)]) {
    expect([audio.channels[0].length, clickAt(audio)]).toEqual([144000, expect.closeTo(0.5, 3)]);
  }
});

test('an M4A file that the browser cannot decode is refused by name, or remarked on', async () => {
  const bytes = (await bytesAt('/files/gapless.m4a')).fill(0xff, 44, 20000);
  // WebKitGTK decodes the packets that are whole.
  if (inject('browser') === 'webkit') expect((await readAudio(bytes)).remarks).toMatchObject([{ message: CUT_SHORT }]);
  else await expect(readAudio(bytes)).rejects.toThrow(/AAC.*damaged or this browser/);
});

// Browsers divide positive 8-bit samples by 127.
const toleranceFor = (name) => (/^8 ?bit|\/8bit/.test(name) ? 0.008 : 1e-4);

test.each(Object.keys(VARIANTS))('a WAV file with %s plays as it is read', async (name) => {
  for (const { channels } of [await readAudio(VARIANTS[name]), await decodeAudio(VARIANTS[name])]) {
    expect(channels[0]).toHaveLength(SAMPLES.length);
    expect(difference(channels[0], SAMPLES)).toBeLessThan(toleranceFor(name));
  }
});

test.runIf(inject('hasCorpus'))('each WAV file in the corpus plays as it is read', async () => {
  // The browser resamples what is above 96 kHz.
  const names = (await (await fetch('/corpus/index.json')).json()).filter((name) => /(?<!192kHz.*)\.wav$/.test(name));
  for (const name of names) {
    const bytes = await bytesAt(`/corpus/${name}`);
    const [read, played] = [(await readAudio(bytes)).channels[0], (await decodeAudio(bytes)).channels[0]];
    expect(played.length, name).toBe(read.length);
    expect(difference(read, played), name).toBeLessThan(toleranceFor(name));
  }
});

test("an ordinary file is left to the browser's decoder", async () => {
  const decoded = vi.spyOn(BaseAudioContext.prototype, 'decodeAudioData');
  onTestFinished(() => decoded.mockRestore());
  const { channels } = await decodeAudio(VARIANTS['24 bits']);
  expect(channels[0]).toBe((await decoded.mock.results[0].value).getChannelData(0));
});

test('a long WAV file of 24 bits in 4 bytes is decoded whole, and says so', async () => {
  const load = () => wav({ bits: 32, validBits: 24 }, new Uint8Array(64000));
  const mixer = createMixer({ context: await openContext(), load, streamAbove: 1 });
  onTestFinished(() => mixer.dispose());
  const warnings = await mixer.preload(
    timelineOf({ duration: 1, tracks: [{ type: 'audio', clips: [{ src: 'a', at: 0 }] }] }),
  );
  expect(warnings).toMatchObject([{ code: 'not-streamed', message: expect.stringMatching(/24 bits in 4 bytes/) }]);
});
