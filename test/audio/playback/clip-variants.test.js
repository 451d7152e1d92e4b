import { expect, test, vi } from 'vitest';
import { dialogue, steady } from '../../support/scripts.js';
import { mixerRig } from '../../support/virtual-device.js';

vi.mock('../../../lib/audio/renderer/shift-voice.ts', () => {
  throw new Error('The chunk did not load.');
});

test('if a pitch cannot be changed, preloading still resolves, and the play warns and sounds without that clip', async () => {
  const audio = [
    { src: 'a', duration: 0.5, pitchSemitones: 3 },
    { src: 'a', duration: 0.5 },
  ];
  const play = mixerRig(
    { duration: 1, tracks: [dialogue([{ at: 0, text: '', audio }])] },
    { clips: [], load: () => steady(1) },
  );
  expect(await play.mixer.preload(play.director.timeline)).toEqual([]);
  await play.begin();
  expect([play.run(0.3).sample, play.run(0.5).sample]).toEqual([0, 1]);
  expect(play.warnings).toMatchObject([
    { code: 'decode-failed', message: expect.stringContaining('"a" could not be changed') },
  ]);
});
