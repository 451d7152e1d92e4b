import { compileTimeline } from 'twopop';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AudioCache } from '../../../../lib/audio/loading/audio-cache.ts';
import { Recordings } from '../../../../lib/tools/studio/sound/recordings.ts';
import { mono, tone, wavBytes } from '../../../support/render.js';

const ADDRESS = 'http://localhost/a.wav';
const RATE = 16000;

/** Silence, and then half a second of sound. */
function burstAt(seconds) {
  const samples = new Float32Array((seconds + 0.5) * RATE);
  samples.set(tone(1000, 0.5, RATE, 0.8).channels[0], seconds * RATE);
  return wavBytes(mono(samples, RATE));
}

test('the length, the waveform, the attacks and the mouth levels of a file all follow a new take', async () => {
  let bytes = burstAt(0.5);
  const recordings = new Recordings(new AudioCache({ load: () => bytes }, undefined));
  onTestFinished(() => recordings.dispose());
  const tracks = [
    { type: 'audio', name: 'voice', clips: [{ src: ADDRESS, at: 0 }] },
    { type: 'mouth', stem: 'voice', target: 'face.open' },
  ];
  const timeline = compileTimeline({ version: 1, duration: 3, tracks });
  const expectBurstAt = (at) =>
    vi.waitFor(() => {
      const { openings, perSecond } = recordings.prepare(timeline).levels.get(ADDRESS);
      const { seconds, peaks, attacks } = recordings.get(ADDRESS);
      const opensAt = openings.findIndex((opening) => opening > Math.max(...openings) / 2) / perSecond;
      expect([seconds, attacks[0], opensAt]).toEqual([at + 0.5, expect.closeTo(at, 1), expect.closeTo(at, 1)]);
      expect([peaks.between(0, at / 2), peaks.between(at, at + 0.5) > 0.5]).toEqual([0, true]);
    }, 30_000);

  await expectBurstAt(0.5);
  expect(await recordings.update(ADDRESS)).toBe(false);
  bytes = burstAt(1.5);
  expect(await recordings.update(ADDRESS)).toBe(true);
  await expectBurstAt(1.5);
});
