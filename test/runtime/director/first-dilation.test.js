import { describe, expect, test } from 'vitest';
import { rig } from '../../support/play.js';
import { clockFile, mixerRig, settle } from '../../support/virtual-device.js';
import { engineRig } from '../clocks/engine-rig.js';

const FIELDS = { duration: 9 };
const give = (director, calls) => calls.forEach(([value, ramp]) => director.setDilation(value, { ramp }));

// prettier-ignore
describe.each([
  [[[4, 0], [8, 1]], 4, 8],
  [[[8, 1], [4, 0]], 4, 4],
  [[[4, 1], [8, 1]], 1, 8],
  [[[2, 0], [4, 5], [8, 1]], 2, 8],
  [[[4, 0], [1, 1]], 4, 1],
])('setDilation with the values and ramps %j before play', (calls, first, last) => {
  test.each([['frame time', rig], ['a polled clock', engineRig]])(`goes from ${first} to ${last} in 1 s on %s`, (_, create) => {
    const play = create(FIELDS);
    give(play.director, calls);
    const scales = [play.start().last, play.run(0.5), play.run(0.5)].map((frame) => frame.timeScale);
    expect(scales).toEqual([first, Math.sqrt(first * last), last].map((value) => expect.closeTo(1 / value, 6)));
  });

  test('is saved and restored as it would have played', () => {
    const [saved, restored] = [rig(FIELDS), rig(FIELDS)];
    give(saved.director, calls);
    restored.director.restore(saved.director.save());
    expect([restored.start().last.timeScale, restored.run(1).timeScale]).toEqual([1 / first, expect.closeTo(1 / last, 6)]);
  });
});

test('a ramp after a restore starts from the restored dilation', () => {
  const [saved, restored] = [rig(FIELDS).start(), rig(FIELDS)];
  saved.director.setDilation(4);
  restored.director.restore(saved.director.save());
  restored.director.setDilation(8, { ramp: 1 });
  expect(restored.start().last.timeScale).toBe(0.25);
});

test.each([0, 1])('on a mixer whose file takes %i s to load, the ramp starts with the sound', async (seconds) => {
  let arrive;
  const file = new Promise((resolve) => (arrive = () => resolve(clockFile(9))));
  const play = mixerRig(FIELDS, { load: () => file, mode: 'varispeed' });
  play.director.setDilation(4);
  play.director.setDilation(8, { ramp: 1 });
  await play.begin();
  play.run(seconds);
  arrive();
  await settle();
  play.run(1.5);
  const scales = play.frames.map((frame) => frame.timeScale);
  const start = play.frames.findIndex((frame) => frame.state === 'playing');
  expect(new Set(scales.slice(0, start))).toEqual(new Set([0.25]));
  expect([scales[start], scales.at(-1)]).toEqual([expect.closeTo(0.25, 2), 0.125]);
});

test('on an engine that takes 1 s to start, the ramp starts with the sound', () => {
  const play = engineRig(FIELDS, { report: (ms) => (ms < 0 ? -1 : ms) });
  play.engine.runningMs = -1000;
  play.director.setDilation(4);
  play.director.setDilation(16, { ramp: 1 });
  const scales = [play.start().run(0.9), play.run(0.1), play.run(0.5), play.run(0.6)].map((frame) => frame.timeScale);
  expect(scales).toEqual([1 / 4, 1 / 4, 1 / 8, 1 / 16].map((scale) => expect.closeTo(scale, 2)));
});

test('on an engine whose sound is heard 0.5 s late, the ramp starts when the engine does', () => {
  let dilation;
  const play = engineRig(FIELDS, { callbacks: () => ({ setDilation: (value) => (dilation = value) }) });
  play.audio.audioOffset = 0.5;
  play.director.setDilation(4, { ramp: 0.8 });
  expect([play.start().run(0.4).state, dilation]).toEqual(['loading', expect.closeTo(2, 1)]);
  expect(play.run(0.5).timeScale).toBeCloseTo(1 / 2, 1);
});
