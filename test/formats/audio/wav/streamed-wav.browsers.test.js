import { decodeAudio, loadTimeline } from 'twopop/audio';
import { expect, onTestFinished, test } from 'vitest';
import { StreamedFile } from '../../../../lib/audio/streaming/worker/streamed-file.ts';
import { answer, JOINED, JOINED_SAMPLES } from '../streamed-wav-files.js';
import { join } from '../wav-parts.js';

const document = { version: 1, tracks: [{ type: 'audio', clips: [{ src: 'line.wav', at: 0 }] }] };
const firstDifference = (samples) => JOINED_SAMPLES.findIndex((sample, i) => !(Math.abs(sample - samples[i]) < 1e-4));

test.each(Object.keys(JOINED))('WAV files that are joined with %s are decoded whole, with no clicks', async (name) => {
  const [samples] = (await decodeAudio(JOINED[name])).channels;
  expect([samples.length, firstDifference(samples)]).toEqual([JOINED_SAMPLES.length, -1]);
});

test.each([
  'true sizes',
  'the sizes 0x0 and 0x24',
  'the sizes 0x7fffffff and 0x7fffffff',
  'headers of different lengths',
])('WAV files that are joined with %s have their whole length in a timeline, streamed or not', async (name) => {
  for (const streamAbove of [Infinity, 0.1]) {
    const { duration, warnings } = await loadTimeline(document, { load: () => JOINED[name], streamAbove });
    expect([streamAbove, duration, warnings]).toEqual([streamAbove, 1.5, []]);
  }
});

test.each(Object.keys(JOINED))('WAV files that are joined with %s are streamed whole, with no clicks', async (name) => {
  const file = new StreamedFile(new Blob([JOINED[name]]));
  onTestFinished(() => file.close());
  const samples = new Float32Array((await file.open()).length);
  for await (const { start, channels } of file.track.decode(0)) samples.set(channels[0], start);
  expect([samples.length, firstDifference(samples)]).toEqual([JOINED_SAMPLES.length, -1]);
});

test('WAV files of different formats that are joined give a warning that names both', async () => {
  const load = () => join(answer(0), answer(1, { format: { rate: 16000 } }));
  for (const streamAbove of [Infinity, 0.1]) {
    const { warnings } = await loadTimeline(document, { load, streamAbove });
    expect(warnings).toMatchObject([{ code: 'decode-failed', message: expect.stringMatching(/8000 Hz.*16000 Hz/) }]);
  }
});
