import { describe, expect, test } from 'vitest';
import { cueTrack } from '../../support/play.js';
import { mixerRig, TestDevice } from '../../support/virtual-device.js';
import { engineRig, seekable } from '../clocks/engine-rig.js';

const FIELDS = { duration: 9, tracks: [cueTrack(0.5, 1.5), { type: 'wait', waits: [{ name: 'go', at: 2.5 }] }] };

const CLOCKS = [
  ['the mixer', () => mixerRig(FIELDS, { device: new TestDevice({ latency: 0.1 }), mode: 'varispeed' }).begin()],
  ['a polled clock', () => engineRig(FIELDS, { callbacks: seekable }).start()],
];

function askEverything({ director, clock }) {
  const { audio } = director.options;
  audio.getSourcePlayPosition(director.playingId);
  for (const ms of [40, -300, 900, 60_000, NaN])
    for (const extrapolate of [true, false])
      audio.getSourcePlayPosition(director.playingId, { atMs: clock.nowMs + ms, lead: 0.7, extrapolate });
  director.save();
}

describe.each(CLOCKS)('on %s', (_, begin) => {
  test('queries between the frames change no frame of a play with a ramp, a loop, a seek, a pause and a wait', async () => {
    const plays = [];
    for (const asks of [false, true]) {
      const play = await begin();
      const { director } = play;
      const script = [
        () => director.setDilation(2, { ramp: 1 }),
        () => (director.loop = { from: 0.2, to: 1 }),
        () => director.setDilation(1),
        () => ((director.loop = false), director.seek(1.4)),
        () => director.pause(),
        () => director.resume(),
        () => director.release(),
      ];
      for (const command of script) {
        command();
        for (let frame = 0; frame < 45; frame++) {
          if (asks) askEverything(play);
          play.step();
        }
      }
      plays.push([play.frames, play.cues, play.warnings]);
    }
    expect(plays[1]).toEqual(plays[0]);
    expect(plays[0][0].at(-1).storyTime).toBeGreaterThan(2.8);
  });

  test('getSourcePlayPosition answers for the time that it is asked about', async () => {
    const play = await begin();
    const { storyTime } = play.run(1);
    const ask = (ms) =>
      play.director.options.audio.getSourcePlayPosition(play.director.playingId, { atMs: play.clock.nowMs + ms });
    expect([500, -200, 0].map(ask)).toEqual([0.5, -0.2, 0].map((seconds) => expect.closeTo(storyTime + seconds, 4)));
  });
});

test('the mixer tells the position when no frame has been drawn for a while', async () => {
  const play = await mixerRig({ duration: 9 }).begin();
  play.run(0.5);
  play.device.advance(3000);
  expect(play.mixer.getSourcePlayPosition(play.director.playingId)).toBeCloseTo(play.device.sample, 4);
});
