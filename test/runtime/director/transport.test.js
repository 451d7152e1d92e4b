import { Director } from 'twopop';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, rewinds, rig, sum, timelineOf } from '../../support/play.js';

describe('time', () => {
  test.each([24, 60, 240])('at %i frames a second, the same real time gives the same story time', (fps) => {
    const play = rig({ duration: 5, dilation: [{ from: 0.51, to: 0.61, speed: 0.1 }] }).start();
    expect(play.run(1, fps).storyTime).toBeCloseTo(0.559, 9);
    expect(play.run(1, fps).storyTime).toBeCloseTo(1.1, 9);
    expect(sum(play.frames.map((frame) => frame.delta))).toBeCloseTo(1.1, 9);
  });

  test('time spent idle before play lands in no delta', () => {
    const play = rig({ duration: 5 });
    play.run(1);
    play.director.play();
    expect(play.step(60_000)).toMatchObject({ storyTime: 0, delta: 0, state: 'playing' });
  });

  test.each([
    ['frames go on', (play) => play.run(0.5)],
    ['no frame is drawn', (play) => play.clock.advance(5000)],
  ])('a hundred pauses add no offset when %s meanwhile', (_, wait) => {
    const play = rig({ duration: 20 }).start();
    for (let cycle = 0; cycle < 100; cycle++) {
      play.run(0.1);
      play.director.pause();
      wait(play);
      play.director.resume();
    }
    expect(play.last.storyTime).toBeCloseTo(10, 9);
    expect(sum(play.frames.map((frame) => frame.delta))).toBeCloseTo(10, 9);
  });

  test('a seek while paused shows at once, however small, and is in no delta', () => {
    const thing = { x: 0 };
    const play = rig({ tracks: [ramp('x', 5)] }, { bind: thing }).start();
    play.run(1);
    play.director.pause();
    for (const time of [1.0001, 1.00005, 4, 0]) {
      play.director.seek(time);
      expect(play.step()).toMatchObject({ storyTime: time, delta: 0, state: 'paused' });
      expect(thing.x).toBeCloseTo(time, 12);
    }
  });

  test('a timestamp that goes back moves nothing back', () => {
    const play = rig({ duration: 5 }).start();
    play.run(1);
    expect(play.step(-500).delta).toBe(0);
    expect(rewinds(play.frames)).toBe(0);
  });

  test.each([NaN, Infinity, -Infinity, undefined, '1'])('%s is refused as a time, and harms nothing', (time) => {
    const play = rig({ duration: 5 }).start();
    const { director } = play;
    expect(() => director.seek(time)).toThrow(/finite number/);
    expect(() => director.update(time)).toThrow(/finite number/);
    expect(() => (director.loop = { from: 0, to: time })).toThrow(/finite number/);
    expect(() => director.timeline.runningTime(time)).toThrow(/finite number/);
    expect(play.run(1).storyTime).toBeCloseTo(1, 9);
  });

  test('options that cannot work are refused at once', () => {
    const timeline = timelineOf({});
    expect(() => new Director({ version: 1 })).toThrow(/compileTimeline/);
    expect(() => new Director(timeline, { audio: {} })).toThrow(/createMixer/);
    expect(() => new Director(timeline, { bind: 'Box' })).toThrow(/"bind".*bindScene/);
    expect(() => new Director(timeline, { displayLead: NaN })).toThrow(/displayLead/);
    expect(() => new Director(timeline, { audioTimeout: -1 })).toThrow(/audioTimeout/);
  });
});

describe('play', () => {
  test.each([2, 99])('from %i s, at or past the end, finishes on its first frame', async (time) => {
    const play = rig({ duration: 2, tracks: [cueTrack(1, 2)] });
    play.director.seek(time);
    expect(play.start().last).toMatchObject({ storyTime: 2, state: 'finished' });
    expect(play.names).toBe('b');
    expect(await play.outcome).toBe('finished');
  });

  test('from before the start plays from the start', () => {
    const play = rig({ duration: 2 });
    play.director.seek(-3);
    expect(play.start().run(1).storyTime).toBeCloseTo(1, 9);
  });

  test('on an empty timeline finishes, even when asked to loop', async () => {
    const play = rig({});
    play.director.loop = true;
    expect(await play.start().outcome).toBe('finished');
  });

  test('during play is the same play, and resumes it', () => {
    const play = rig({ duration: 5, tracks: [cueTrack(0)] }).start();
    play.run(1);
    play.director.pause();
    expect(play.director.play()).toBe(play.outcome);
    expect(play.run(1).storyTime).toBeCloseTo(2, 9);
    expect(play.names).toBe('a');
  });

  test('after the end starts again', () => {
    const play = rig({ duration: 1, tracks: [cueTrack(0.5)] });
    expect([play.start().finish(), play.start().finish()]).toEqual([expect.closeTo(1, 9), expect.closeTo(1, 9)]);
    expect(play.names).toBe('aa');
  });

  test('after dispose is stopped at once, and touches nothing', async () => {
    const thing = { x: 7 };
    const play = rig({ tracks: [ramp('x', 1)] }, { bind: thing });
    play.director.dispose();
    play.director.seek(0.5);
    expect(await play.start().outcome).toBe('stopped');
    expect(thing.x).toBe(7);
  });

  test('of two seeks before an update, only the last counts', () => {
    const play = rig({ duration: 9, tracks: [cueTrack(1, 4, 7)] }).start();
    play.director.seek(1);
    play.director.seek(5);
    expect(play.step().storyTime).toBe(5);
    play.finish();
    expect(play.names).toBe('c');
  });
});

describe('the end', () => {
  test.each([
    ['finished', (play) => play.step(9000)],
    ['skipped', (play) => play.director.skip()],
  ])('is posed exactly before a play is announced as %s', async (outcome, exit) => {
    const thing = { x: 0 };
    const play = rig({ tracks: [ramp('x', 1.2345)] }, { bind: thing }).start();
    const seen = play.outcome.then((result) => [result, thing.x]);
    exit(play);
    expect(await seen).toEqual([outcome, 1.2345]);
    expect(play.step()).toMatchObject({ storyTime: 1.2345, state: outcome });
  });

  test.each([
    ['skip', 'skipped'],
    ['stop', 'stopped'],
    ['dispose', 'stopped'],
  ])('by %s settles once, from playing or paused, whatever follows', async (exit, outcome) => {
    for (const paused of [false, true]) {
      const play = rig({ duration: 2 }).start();
      if (paused) play.director.pause();
      for (const command of [exit, 'skip', 'stop', 'resume', 'pause']) play.director[command]();
      expect(play.run(3).state).toBe(outcome);
      expect(await play.outcome).toBe(outcome);
    }
  });

  test('by dispose completes every stream', () => {
    const { director } = rig({ duration: 2 }).start();
    let completed = 0;
    for (const stream of [director.frame$, director.cue$, director.warning$])
      stream.subscribe({ complete: () => completed++ });
    director.dispose();
    expect(completed).toBe(3);
  });
});

describe('a loop', () => {
  test('plays the rest of its pass and the start of the last in a long frame, and skips the passes between', () => {
    const play = rig({ duration: 5, dilation: [{ from: 1, to: 1.5, dilation: 2 }], tracks: [cueTrack(0.5, 1.25, 3)] });
    play.director.loop = { from: 1, to: 2 };
    const frame = play.start().step(1000 + 3 * 1500 + 700);
    expect(frame.storyTime).toBeCloseTo(1.35, 9);
    expect(frame.delta).toBeCloseTo(2.35, 9);
    expect(play.cues.map((cue) => cue.lateSeconds)).toEqual([5.7, 4.7, 0.2].map((late) => expect.closeTo(late, 9)));
    play.director.loop = false;
    play.finish();
    expect(play.names).toBe('abbc');
  });

  test('is left behind by a seek past it', () => {
    const play = rig({ duration: 4 }).start();
    play.director.loop = { from: 1, to: 2 };
    play.director.seek(3);
    expect(play.finish()).toBeLessThan(1.1);
  });

  test('that runs backwards is refused, as is any reverse play', () => {
    const play = rig({ duration: 5 }).start();
    expect(() => (play.director.loop = { from: 2, to: 1 })).toThrow(/Reverse play is not supported/);
    play.director.setDilation(-1);
    expect(play.warnings[0].message).toMatch(/Reverse play is not supported/);
    expect(play.run(1).storyTime).toBeCloseTo(1, 9);
  });
});

test('pauses cost no time at 8 frames a second either', () => {
  const play = rig({ duration: 20 }).start();
  for (let cycle = 0; cycle < 100; cycle++) {
    play.director.pause();
    play.step(125);
    play.director.resume();
    play.step(125);
  }
  expect(play.last.storyTime).toBeCloseTo(12.5, 9);
});
