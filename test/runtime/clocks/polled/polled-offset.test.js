import { polledClock } from 'twopop';
import { expect, test } from 'vitest';
import { cueTrack, largest, rewinds } from '../../../support/play.js';
import { engineRig, errors, seekable } from '../engine-rig.js';

test.each([-1, -0.2, 0.2, 1])('an offset of %s s is real time, through slow motion too', (offset) => {
  const play = engineRig({ duration: 9, dilation: [{ from: 2, to: 2.3, speed: 0.1 }] });
  play.audio.audioOffset = offset;
  play.start().run(8);
  expect(largest(errors(play.frames.slice(70)).map((ms) => ms + offset * 1000))).toBeLessThan(1e-6);
  expect(play.codes).toEqual([]);
});

test('the first frame, and the frame after a seek, wait until late sound is heard', () => {
  const play = engineRig({ duration: 9, tracks: [cueTrack(0)] }, { callbacks: seekable });
  play.audio.audioOffset = 0.5;
  expect([play.start().run(0.45).state, play.names]).toEqual(['loading', '']);
  expect(play.run(0.55).storyTime).toBeCloseTo(0.5, 6);
  play.director.seek(5);
  expect(play.run(0.45)).toMatchObject({ storyTime: 5, sync: 'holding' });
  expect([play.run(0.55).storyTime, play.codes]).toEqual([expect.closeTo(5.5, 6), []]);
});

test.each([
  ['at once', 3, [1]],
  ['before that much has played', 0.2, [1]],
  ['by a slider that outruns the sound', 3, Array.from({ length: 40 }, (_, i) => (i + 1) / 40)],
  ['back and forth', 3, [1, -1, 0.3, -0.4, 1]],
])('an offset that is raised %s holds the picture, with no rewind and no stall', (_, seconds, offsets) => {
  const play = engineRig({ duration: 20, tracks: [cueTrack(0.1, 2.5)] }, { callbacks: seekable }).start();
  play.run(seconds);
  for (const offset of offsets) {
    play.audio.audioOffset = offset;
    play.step();
  }
  expect(play.run(4).errorMs).toBeCloseTo(-1000, 6);
  expect(play.frames.filter((frame) => frame.driver !== 'audio')).toEqual([]);
  expect([rewinds(play.frames), play.names, play.codes]).toEqual([0, 'ab', []]);
});

test('a live dilation reaches the picture an offset later, with no jump', () => {
  const callbacks = (engine) => ({ setDilation: (dilation) => (engine.speed = 1 / dilation) });
  const play = engineRig({ duration: 9 }, { callbacks });
  play.audio.audioOffset = 0.5;
  play.start().run(2);
  play.director.setDilation(10);
  expect(play.run(0.4)).toMatchObject({ storyTime: expect.closeTo(1.9, 6), timeScale: 1 });
  expect(play.run(1.1)).toMatchObject({ storyTime: expect.closeTo(2.1, 1), timeScale: 0.1 });
  expect(largest(play.frames.map((frame) => frame.delta))).toBeLessThan(0.017);
});

test('an engine that comes back is sent an offset ahead, so the picture need not hold', () => {
  const play = engineRig({ duration: 9 }, { callbacks: seekable });
  play.audio.audioOffset = 0.4;
  play.start().run(1);
  play.engine.speed = 0;
  const { storyTime } = play.run(2);
  play.engine.speed = 1;
  expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(storyTime + 1, 6) });
  expect(play.last.errorMs).toBeCloseTo(-400, 6);
});

test('an engine that wraps by itself is followed a pass behind', () => {
  const play = engineRig({ duration: 2, tracks: [cueTrack(1.9)] }, { report: (ms) => ms % 2000 });
  play.audio.audioOffset = 0.5;
  play.director.loop = true;
  expect(play.start().run(6.25).storyTime).toBeCloseTo(1.75, 6);
  expect([play.names, play.codes]).toEqual(['aa', []]);
});

test.each([150, -2, NaN, '0.1'])('an offset of %s is refused, and the old one stays', (offset) => {
  const audio = Object.assign(polledClock({ positionMs: () => 0 }), { audioOffset: 0.1 });
  expect(() => (audio.audioOffset = offset)).toThrow('from -1 to 1 seconds');
  expect(audio.audioOffset).toBe(0.1);
});
