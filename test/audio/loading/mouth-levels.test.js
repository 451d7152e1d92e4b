import { loadTimeline } from 'twopop/audio';
import { expect, test, vi } from 'vitest';
import { steady } from '../../support/scripts.js';
import { mixerRig, settle } from '../../support/virtual-device.js';

vi.mock('../../../lib/audio/loading/mouth-levels.ts', () => {
  throw new Error('The chunk did not load.');
});

const load = () => steady(1);
const mouth = { type: 'mouth', stem: 'voice', target: 'jaw' };

test('if the meter for mouths does not load, loading still resolves, and the play warns and sounds', async () => {
  const voice = { type: 'audio', name: 'voice', clips: [{ src: 'a', at: 0 }] };
  expect((await loadTimeline({ version: 1, tracks: [voice, mouth] }, { load })).duration).toBe(1);

  const play = mixerRig({ duration: 1, tracks: [mouth] }, { clips: voice.clips, load, bind: { jaw: 0 } });
  expect(await play.mixer.preload(play.director.timeline)).toEqual([]);
  await play.begin();
  await vi.dynamicImportSettled();
  await settle();
  expect(play.run(0.5).sample).toBe(1);
  expect(play.warnings).toMatchObject([{ message: expect.stringContaining('"a" could not be measured') }]);
});
