import { recordTrace } from 'twopop/qa';
import { expect, test } from 'vitest';
import { mixerRig, TestDevice } from '../../../support/virtual-device.js';
import { expectExact, SLOW } from './replayed.js';

test('a trace stays within its bound through a long loop, and what is left of it replays', async () => {
  const play = mixerRig(SLOW, { device: new TestDevice({ framePattern: [16, 17, 40] }) });
  const recorder = recordTrace(play.director, { maxFrames: 1000 });
  play.director.loop = { from: 0.5, to: 4 };
  await play.begin();
  for (let pass = 0; pass < 12; pass++) {
    play.director.bypass = pass % 3 === 1;
    play.step(700);
    play.run(9);
    expect(recorder.save().frames.length).toBeLessThanOrEqual(1000);
    await expectExact(recorder.save(), play.director.timeline, 1e-9);
  }
  const { frames, framesDropped } = recorder.save();
  expect(frames.length).toBeGreaterThan(600);
  expect(frames.length + framesDropped).toBe(play.frames.length);
});
