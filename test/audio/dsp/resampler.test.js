import { expect, test } from 'vitest';
import { differenceDb, render, tone } from '../../support/render.js';

async function resample(file, sampleRate, clip) {
  const tracks = [{ type: 'audio', clips: [{ src: 'file', at: 0, ...clip }] }];
  return (await render({ tracks }, { file }, { sampleRate, limiter: false }))[0];
}
const middle = (samples) => samples.subarray(2000, -2000);

test.each([
  [8000, 48000],
  [22050, 48000],
  [44100, 48000],
  [48000, 44100],
  [192000, 44100],
  [47995, 48000],
])(
  'from %i to %i Hz, tones up to 86 % of the lower Nyquist frequency are within -95 dB of perfect',
  async (from, to) => {
    for (const hz of [100, 1000, 0.43 * Math.min(from, to)]) {
      const ideal = tone(hz, 0.2, to, 1).channels[0];
      expect(differenceDb(middle(await resample(tone(hz, 0.2, from, 1), to)), middle(ideal))).toBeLessThan(-95);
    }
  },
);

test.each([24050, 30000, 47000])('a tone at %i Hz leaves no alias at 48 kHz', async (hz) => {
  const samples = middle(await resample(tone(hz, 0.2, 96000, 1), 48000));
  expect(differenceDb(samples, new Float32Array(samples.length))).toBeLessThan(-95);
});

test('a resampled loop has no seam', async () => {
  const samples = await resample(tone(440, 0.1, 44100, 1), 48000, { loop: true, duration: 1 });
  expect(differenceDb(middle(samples), middle(tone(440, 1, 48000, 1).channels[0]))).toBeLessThan(-95);
});
