import { describe, expect, test } from 'vitest';
import { cueTrack, largest, rig, sum } from '../../support/play.js';
import { errorsMs, mixerRig } from '../../support/virtual-device.js';
import { engineRig, seekable } from '../clocks/engine-rig.js';

const HOUR_MS = 3_600_000;
const FIELDS = { duration: 2, tracks: [cueTrack(1)] };
const deltas = (frames) => frames.map((frame) => frame.delta);

function looping(play, loop = true) {
  play.director.loop = loop;
  return play.start();
}

describe('on an engine with no seek, whose position runs on past the loop', () => {
  test.each([
    ['exact', (ms) => ms, 1e-6],
    ['in steps of 186 ms', (ms) => Math.floor(ms / 186) * 186, 0.02],
  ])('and is %s, 10 s of a 2 s loop fire 5 cues and step the game 10 s', (_, report, tolerance) => {
    const play = looping(engineRig(FIELDS, { report }));
    play.run(10.5);
    expect([play.names, play.codes]).toEqual(['aaaaa', ['not-looped']]);
    expect(Math.abs(sum(deltas(play.frames)) - 10.5)).toBeLessThan(tolerance);
    expect(new Set(play.frames.map((frame) => frame.driver))).toEqual(new Set(['audio']));
  });

  test.each([0, undefined])(
    'with the display lead %s, no frame steps the game further than its length',
    (displayLead) => {
      const play = looping(engineRig({ duration: 5, tracks: [cueTrack(0.5, 1.2)] }, { displayLead }), {
        from: 1,
        to: 1.5,
      });
      play.run(5.1);
      expect(play.names).toBe('abbbbbbbb');
      expect(largest(deltas(play.frames.slice(2)))).toBeCloseTo(1 / 60, 6);
    },
  );

  test('the picture plays on to the end from where it is when the loop is cleared', () => {
    const play = looping(engineRig(FIELDS));
    play.run(6.5);
    play.director.loop = false;
    expect(play.finish()).toBeCloseTo(8, 1);
    expect(play.names).toBe('aaaa');
  });

  test('a pause, a seek and a lost position cause no extra passes', () => {
    const play = looping(engineRig(FIELDS));
    play.run(4.5);
    play.director.pause();
    play.run(7);
    play.director.resume();
    play.run(3);
    play.director.seek(0.2);
    play.run(3);
    play.engine.report = () => -1;
    play.run(3);
    play.engine.report = (ms) => ms;
    expect(play.run(6)).toMatchObject({ driver: 'audio', delta: expect.closeTo(1 / 60, 6) });
    expect(largest(deltas(play.frames))).toBeLessThan(2);
    expect(Math.abs(sum(deltas(play.frames)) - 19.5)).toBeLessThan(2);
  });

  test.each([
    ['runs on', (ms) => ms],
    ['wraps by itself', (ms) => ms % 2000],
  ])('a loop with a wait in it takes its full length on every pass, on an engine that %s', (_, report) => {
    const tracks = [cueTrack(1), { type: 'wait', waits: [{ name: 'go', at: 0.51 }] }];
    const play = engineRig({ duration: 2, tracks }, { report });
    let waits = 0;
    play.director.wait$.subscribe((wait) => wait && (waits++, play.director.release()));
    expect(looping(play).run(10.25, 24).storyTime).toBeCloseTo(0.25, 6);
    expect([play.names, waits]).toEqual(['aaaaa', 5]);
    expect(largest(deltas(play.frames))).toBeLessThan(4 / 24);
  });

  test('slow motion in the loop is as long on every pass', () => {
    const callbacks = (engine) => ({ setDilation: (dilation) => (engine.speed = 1 / dilation) });
    const fields = { ...FIELDS, dilation: [{ from: 0.5, to: 0.75, dilation: 4 }] };
    const play = engineRig(fields, { callbacks, report: () => play.engine.runningMs });
    looping(play).run(4 * 2.75);
    expect(play.names).toBe('aaaa');
    expect(sum(deltas(play.frames))).toBeCloseTo(8, 0);
  });

  test('an engine that wraps by itself 50 ms late is followed, with no warning', () => {
    const play = looping(engineRig(FIELDS, { report: (ms) => ms % 2050 }));
    expect(play.run(8.7).storyTime).toBeCloseTo(0.5, 2);
    expect([play.names, play.codes]).toEqual(['aaaa', []]);
  });
});

describe('passes that fall whole between two frames', () => {
  test.each([
    ['frame time', () => rig(FIELDS)],
    ['an engine that seeks', () => engineRig(FIELDS, { callbacks: seekable })],
    ['an engine that wraps', () => engineRig(FIELDS, { report: (ms) => ms % 2000 })],
    ['an engine that runs on', () => engineRig(FIELDS)],
  ])('are skipped after 8 hours on %s, in the cues and in the step of the game', (_, create) => {
    const play = looping(create());
    play.run(0.5);
    expect(play.step(8 * HOUR_MS + 750)).toMatchObject({
      storyTime: expect.closeTo(1.25, 6),
      delta: expect.closeTo(2.75, 6),
    });
    expect(play.cues.map((cue) => cue.lateSeconds)).toEqual([expect.closeTo(28_800.25, 5), expect.closeTo(0.25, 5)]);
    expect(play.run(2)).toMatchObject({ storyTime: expect.closeTo(1.25, 6), delta: expect.closeTo(1 / 60, 6) });
    expect(play.names).toBe('aaa');
  });

  test('are skipped on the mixer, and the picture lands on the sound', async () => {
    const play = mixerRig(FIELDS);
    play.director.loop = true;
    await play.begin();
    play.run(0.5);
    expect(play.step(21_000).delta).toBeCloseTo(3, 3);
    play.run(1);
    expect(largest(errorsMs(play.frames.slice(-61, -40)))).toBeLessThan(0.1);
    expect([play.names, play.codes]).toEqual(['aa', []]);
  });

  test('are skipped in the range of a wait', () => {
    const play = rig({ duration: 3, tracks: [cueTrack(1.5), { type: 'wait', waits: [{ name: 'go', at: 1, to: 2 }] }] });
    play.start().run(1.2);
    expect(play.step(8 * HOUR_MS).delta).toBeCloseTo(1, 6);
    expect(play.names).toBe('a');
  });

  test('are all played when the loop is shorter than an ordinary frame', () => {
    const play = looping(rig({ duration: 1, tracks: [cueTrack(0.002)] }), { from: 0, to: 0.005 });
    play.run(1);
    expect([play.cues.length, sum(deltas(play.frames))]).toEqual([200, expect.closeTo(1, 9)]);
  });
});

test('an engine that wraps by itself is followed when each of its steps is over half the loop', () => {
  const report = (ms) => (Math.floor(ms / 186) * 186) % 350;
  const play = looping(engineRig({ duration: 0.35, tracks: [cueTrack(0.1)] }, { report }));
  play.run(7, 144);
  expect([play.cues.length, sum(deltas(play.frames))]).toEqual([20, expect.closeTo(7, 1)]);
});
