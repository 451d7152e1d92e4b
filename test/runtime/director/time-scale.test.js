import { TimeScale } from 'twopop';
import { expect, test } from 'vitest';
import { cueTrack, rig, sum } from '../../support/play.js';

const slow = { duration: 5, dilation: [{ from: 0, to: 4, speed: 0.1 }] };

test('the time scale is the product of its leases', () => {
  const timeScale = new TimeScale();
  const seen = [];
  timeScale.value$.subscribe((value) => seen.push(value));
  const bulletTime = timeScale.lease(0.5);
  const menu = timeScale.lease();
  menu.value = 0;
  menu.release();
  menu.release();
  menu.value = 3;
  bulletTime.release();
  expect(seen).toEqual([1, 0.5, 0, 0.5, 1]);
  for (const bad of [-1, NaN, Infinity]) expect(() => timeScale.lease(bad)).toThrow(/finite number of 0 or more/);
});

test('frames 1071 to 1078 at 0.1x make the scene 1.2 s longer, at a time scale of 0.1 inside and 1 after', () => {
  const play = rig({ fps: 60, duration: 20, dilation: [{ from: '1071f', to: '1079f', speed: 0.1 }] }).start();
  expect(play.finish()).toBeCloseTo(21.2, 9);
  expect(play.frames.map((frame) => frame.timeScale)).toEqual([
    ...Array(1071).fill(1),
    ...Array(80).fill(0.1),
    ...Array(122).fill(1),
  ]);
  expect(sum(play.frames.map((frame) => frame.delta))).toBeCloseTo(20, 9);
});

test('in a frame that contains a key, delta is the story time played, not frame time times scale', () => {
  const play = rig({ duration: 5, dilation: [{ at: 0.05, dilation: 10 }] }).start();
  expect(play.step(100)).toMatchObject({ delta: expect.closeTo(0.055, 12), timeScale: 0.1 });
});

test('before play and after the end, delta is frame time times the time scale, which the director never consumes', () => {
  const play = rig({ duration: 1 });
  play.director.timeScale.lease(0.5);
  play.step();
  expect(play.step(100).delta).toBeCloseTo(0.05, 12);
  expect(play.start().finish()).toBeCloseTo(1, 9);
  expect(play.step(100)).toMatchObject({ delta: expect.closeTo(0.05, 12), timeScale: 0.5 });
});

test.each(['skip', 'stop', 'dispose'])(
  'a %s during slow motion leaves the game at normal speed before the outcome',
  async (exit) => {
    const play = rig(slow).start();
    play.director.setDilation(2);
    expect(play.run(1).timeScale).toBe(0.05);
    play.director[exit]();
    expect(play.director.timeScale.value).toBe(1);
    expect(await play.outcome.then(() => play.step().timeScale)).toBe(1);
  },
);

test('errors from the scene and from handlers during slow motion still end at normal speed', () => {
  const fail = () => {
    throw new Error('broken');
  };
  const bind = {
    bindTimeline: () => [
      { label: 'a', pose: fail, release: fail },
      { label: 'b', pose() {}, release: fail },
    ],
  };
  const play = rig({ duration: 0.1, dilation: [{ at: 0, speed: 0.1 }], tracks: [cueTrack(0.05)] }, { bind });
  play.director.cue$.subscribe(fail);
  play.director.frame$.subscribe(fail);
  expect(play.start().finish()).toBeCloseTo(1, 9);
  expect(play.director.timeScale.value).toBe(1);
  expect(new Set(play.codes)).toEqual(new Set(['bad-target', 'handler-failed']));
});

test('two directors that overlap multiply, and each takes only its own factor away', () => {
  const timeScale = new TimeScale();
  const first = rig(slow, { timeScale }).start();
  const second = rig({ duration: 5, dilation: [{ at: 0, speed: 0.5 }] }, { timeScale }).start();
  expect(second.run(1)).toMatchObject({ timeScale: 0.05, storyTime: expect.closeTo(0.5, 9) });
  first.director.skip();
  expect(timeScale.value).toBe(0.5);
  second.director.stop();
  expect(timeScale.value).toBe(1);
});

test('live dilation ramps in real seconds, multiplies the authored curve, and ends with the play', () => {
  const play = rig({ duration: 5, dilation: [{ at: 0, dilation: 2 }] }).start();
  play.director.setDilation(4, { ramp: 1 });
  expect(play.run(0.5).timeScale).toBeCloseTo(1 / 4, 9);
  expect(play.run(1.5)).toMatchObject({
    timeScale: 1 / 8,
    storyTime: expect.closeTo((0.75 / Math.log(4) + 0.25) / 2, 9),
  });
  play.director.stop();
  expect(play.start().run(1).timeScale).toBe(0.5);
});

test.each([0, 17, NaN, '2', undefined])('a live dilation of %s becomes 1, with a warning', (value) => {
  const play = rig({ duration: 5 }).start();
  play.director.setDilation(4);
  play.director.setDilation(value);
  expect(play.codes).toEqual(['bad-dilation']);
  expect(play.run(1).storyTime).toBeCloseTo(1, 9);
});

test('every handler ends on the true value when one of them skips the scene', () => {
  const play = rig(slow);
  const seen = [];
  play.director.timeScale.value$.subscribe((value) => value < 1 && play.director.skip());
  play.director.timeScale.value$.subscribe((value) => seen.push(value));
  expect(play.start().last).toMatchObject({ state: 'skipped', timeScale: 1 });
  expect(seen).toEqual([1, 0.1, 1]);
});
