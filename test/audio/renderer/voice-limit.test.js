import { expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { steady } from '../../support/scripts.js';
import { mixerRig } from '../../support/virtual-device.js';

const music = (name) => ({ type: 'audio', name, clips: [{ src: 'bed', at: 0, duration: 1 }] });

test('a 33rd stem is refused by name', () => {
  const tracks = Array.from({ length: 40 }, (_, index) => music(`m${index}`));
  expect(timelineOf({ tracks: tracks.slice(0, 32) }).audio.length).toBe(32);
  expect(() => timelineOf({ tracks })).toThrow(
    /^[^\n]*\n {2}tracks\[32\] is "m32". A document can have 32 tracks with sound[^\n]*$/,
  );
});

test.each(['stretch', 'trigger'])(
  'a clip that finds 32 sounding on its %s stem is left out, with a warning',
  async (mode) => {
    const clips = [...Array(32).fill(0), 0.5, 0.6, 1].map((at) => ({ src: 'bed', at }));
    const play = await mixerRig({ duration: 3 }, { clips, mode, load: () => steady(1) }).begin();
    expect([play.run(0.9).sample, play.run(0.4).sample]).toEqual([32, 1]);
    const code = 'too-many-voices';
    const message = expect.stringContaining('"voice", so "bed" at 0.5 s and 1 more are left out');
    expect(play.warnings).toEqual([{ severity: 'warning', path: [], code, message }]);
    expect(await play.mixer.preload(play.director.timeline)).toEqual([{ code, message: play.warnings[0].message }]);
  },
);
