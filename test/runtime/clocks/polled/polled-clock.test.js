import { describe, expect, test } from 'vitest';
import { cueTrack, largest, rewinds, rig } from '../../../support/play.js';
import { random } from '../../../support/signals.js';
import { engineRig, errors, seekable } from '../engine-rig.js';

describe('following', () => {
  test.each([24, 60, 240])('an exact engine is followed exactly at %i frames a second, through slow motion', (fps) => {
    const play = engineRig({ duration: 9, dilation: [{ from: 1, to: 1.3, speed: 0.1, ramp: 0.1 }] }).start();
    play.run(5, fps);
    expect(largest(errors(play.frames))).toBeLessThan(1e-6);
    expect(new Set(play.frames.slice(1).map((frame) => `${frame.driver} ${frame.sync}`))).toEqual(
      new Set(['audio locked']),
    );
  });

  test.each([24, 60, 240].flatMap((fps) => [10, 21.3, 43, 186].map((stepMs) => [stepMs, fps])))(
    'an engine that moves every %s ms is no stall at %i frames a second, and the picture is smooth',
    (stepMs, fps) => {
      const play = engineRig({ duration: 20 }, { report: (ms) => Math.floor(ms / stepMs) * stepMs }).start();
      play.run(10, fps);
      const settled = play.frames.slice(3 * fps);
      expect(play.warnings).toEqual([]);
      expect(new Set(settled.map((frame) => frame.sync))).toEqual(new Set(['locked']));
      expect(largest(errors(settled))).toBeLessThan(8);
      expect(largest(settled.map((frame) => frame.delta * 1000 - 1000 / fps))).toBeLessThan(3);
    },
  );

  test('a hitch on a coarse engine costs no sync', () => {
    const play = engineRig({ duration: 20 }, { report: (ms) => Math.floor(ms / 186) * 186 }).start();
    play.run(3);
    for (const ms of [530, 170, 790]) {
      play.step(ms);
      play.run(1);
    }
    expect(largest(errors(play.frames.slice(180)))).toBeLessThan(17);
  });

  test('audio behind the picture holds it, and audio ahead advances it', () => {
    const play = engineRig({ duration: 9, tracks: [cueTrack(0.9, 1.5)] }).start();
    play.run(1);
    play.engine.runningMs -= 500;
    expect(play.run(0.4)).toMatchObject({
      storyTime: expect.closeTo(1, 9),
      delta: 0,
      sync: 'holding',
      driver: 'audio',
    });
    expect(play.run(0.2)).toMatchObject({ storyTime: expect.closeTo(1.1, 9), sync: 'locked' });
    play.engine.runningMs += 600;
    expect(play.step()).toMatchObject({ errorMs: expect.closeTo(0, 6), sync: 'catching-up' });
    expect([play.names, play.codes]).toEqual(['ab', []]);
  });

  test('backward jitter never reaches the picture', () => {
    const noise = random(3);
    const play = engineRig(
      { duration: 9, tracks: [cueTrack(1, 2, 3)] },
      { report: (ms) => Math.max(0, ms + 12 * noise()) },
    ).start();
    play.run(6, 240);
    expect([rewinds(play.frames), play.names, play.codes]).toEqual([0, 'abc', []]);
    expect(largest(errors(play.frames))).toBeLessThan(13);
  });

  test('a real backward seek passes, and reports from before it are dropped', () => {
    const play = engineRig({ duration: 9, tracks: [cueTrack(2, 4.5)] }).start();
    play.run(4);
    play.director.seek(1);
    expect(play.run(0.2)).toMatchObject({ storyTime: 1, sync: 'holding' });
    play.engine.runningMs = 1000;
    expect(play.run(1.5).storyTime).toBeCloseTo(2.5, 9);
    expect([play.names, play.codes]).toEqual(['aa', []]);
  });

  test('the display lead is two refresh intervals by default, in real time', () => {
    for (const fps of [30, 60, 144]) {
      const play = engineRig({ duration: 9, dilation: [{ at: 1, dilation: 10 }] }, { displayLead: undefined }).start();
      expect(play.run(4, fps).errorMs).toBeCloseTo(2000 / fps, 1);
      expect(play.audio.getSourcePlayPosition(play.director.playingId)).toBeCloseTo(1.3, 9);
    }
  });

  test.each([
    ['wraps its own position', { report: (ms) => ms % 2000 }],
    ['is sent back by a seek', { callbacks: seekable }],
  ])('a loop keeps time with an engine that %s', (_, options) => {
    const play = engineRig({ duration: 2, tracks: [cueTrack(1)] }, options);
    play.director.loop = true;
    expect(play.start().run(7.5).storyTime).toBeCloseTo(1.5, 6);
    expect([play.names, play.codes]).toEqual(['aaaa', []]);
  });
});

describe('falling back', () => {
  test('a position of -1 from half-way steps by frame time in the same update, with one warning', async () => {
    const play = engineRig({ duration: 4 }, { report: (ms) => (ms > 2001 ? -1 : ms) }).start();
    expect(play.finish()).toBeCloseTo(4, 9);
    expect(play.frames[121]).toMatchObject({
      driver: 'fallback',
      delta: expect.closeTo(1 / 60, 9),
      driftSeconds: undefined,
    });
    expect(play.warnings).toEqual([
      { severity: 'warning', code: 'no-position', message: expect.stringContaining('-1'), path: [] },
    ]);
    expect(await play.outcome).toBe('finished');
  });

  test.each([
    ['-1', () => -1, 'no-position'],
    ['NaN', () => NaN, 'no-position'],
    ['an exception', () => JSON.parse(''), 'no-position'],
    ['0 for ever', () => 0, 'audio-stalled'],
  ])('an engine that gives %s makes the scene audioTimeout late, and no more', (_, report, code) => {
    const play = engineRig({ duration: 3 }, { report, audioTimeout: 0.7 }).start();
    expect(play.finish()).toBeCloseTo(3.7, 9);
    expect(play.codes).toEqual([code]);
  });

  test('the first frame and its cue wait for an engine that is slow to start', () => {
    const play = engineRig({ duration: 3, tracks: [cueTrack(0)] }, { report: (ms) => (ms < 0 ? -1 : ms) });
    play.engine.runningMs = -1000;
    expect(play.start().run(0.9)).toMatchObject({ state: 'loading', storyTime: 0, delta: 0 });
    expect(play.names).toBe('');
    expect(play.run(0.6)).toMatchObject({ state: 'playing', storyTime: expect.closeTo(0.5, 9) });
    expect([play.names, play.codes]).toEqual(['a', []]);
  });

  test('no audio source is a warning only if there was something to hear', () => {
    const tracks = [{ type: 'audio', clips: [{ src: 'line.ogg', at: 0 }] }];
    const play = rig({ duration: 1, tracks }).start();
    expect(play.finish()).toBeCloseTo(1, 9);
    expect(play.codes).toEqual(['no-audio']);
    expect(rig({ duration: 1 }).start().codes).toEqual([]);
  });

  test('a short stall is held, and a long one is left behind', () => {
    const play = engineRig({ duration: 9 }).start();
    play.run(1);
    play.engine.speed = 0;
    expect(play.run(0.2)).toMatchObject({ storyTime: expect.closeTo(1, 9), driver: 'audio', sync: 'holding' });
    play.engine.speed = 1;
    expect(play.run(1).errorMs).toBeCloseTo(0, 6);
    play.engine.speed = 0;
    expect(play.run(1)).toMatchObject({ storyTime: expect.closeTo(2.75, 9), driver: 'fallback' });
    expect(play.codes).toEqual(['audio-stalled']);
  });

  test.each([
    ['moved to the picture if it can seek', seekable, 3.75],
    ['held for if it cannot', undefined, 2],
  ])('an engine that comes back is %s', (_, callbacks, storyTime) => {
    const play = engineRig({ duration: 9, tracks: [cueTrack(1.2)] }, { callbacks }).start();
    play.run(1);
    play.engine.speed = 0;
    play.run(callbacks ? 2 : 1);
    play.engine.speed = 1;
    expect(play.run(1)).toMatchObject({
      storyTime: expect.closeTo(storyTime, 6),
      errorMs: expect.closeTo(0, 6),
      driver: 'audio',
    });
    expect([rewinds(play.frames), play.names]).toEqual([0, 'a']);
  });

  test.each([
    ['ends early', (ms) => Math.min(ms, 1000), 4.3],
    ['trails on', (ms) => ms, 4.001],
    ['is a short file that loops', (ms) => ms % 1000, 7.5],
  ])("the timeline's duration ends the scene when the audio %s", (_, report, longest) => {
    const play = engineRig({ duration: 4 }, { report }).start();
    expect(play.finish()).toBeLessThan(longest);
    expect([play.last.storyTime, rewinds(play.frames)]).toEqual([4, 0]);
  });
});

describe('the bypass', () => {
  test('runs on frame time clamped at a third of a second, through the same map, and still measures drift', () => {
    const play = engineRig({ duration: 9, dilation: [{ at: 1, dilation: 2 }] });
    play.director.bypass = true;
    play.start().run(1);
    expect(play.step(1000)).toMatchObject({
      driver: 'bypass',
      storyTime: expect.closeTo(1 + 1 / 6, 9),
      driftSeconds: expect.closeTo(-2 / 3, 9),
    });
    play.director.bypass = false;
    expect(play.step()).toMatchObject({ driver: 'audio', sync: 'catching-up', errorMs: expect.closeTo(0, 6) });
  });

  test('does not wait for an engine with no position', () => {
    const play = engineRig({ duration: 1 }, { report: () => -1 });
    play.director.bypass = true;
    expect(play.start().finish()).toBeCloseTo(1, 9);
  });
});

test('commands and the dilation are handed back to the engine, and one that fails is a warning', async () => {
  const calls = [];
  const names = ['play', 'pause', 'seek', 'stop', 'setDilation'];
  const callbacks = (engine) => ({
    ...Object.fromEntries(
      names.map((name) => [name, (...values) => calls.push([name, ...values.map(Math.round)].join(' '))]),
    ),
    seek: (ms) => calls.push(`seek ${(engine.runningMs = ms)}`),
    stop: () => (calls.push('stop'), Promise.reject(new Error('gone'))),
  });
  const play = engineRig({ duration: 9, dilation: [{ from: 2, to: 3, dilation: 4 }] }, { callbacks }).start();
  play.run(0.5);
  play.director.pause();
  play.director.resume();
  play.director.seek(1.5);
  play.run(1);
  play.director.skip();
  await play.outcome;
  play.step();
  expect(calls).toEqual(['play 0', 'pause', 'play 500', 'seek 1500', 'setDilation 4', 'stop', 'setDilation 1']);
  expect(play.warnings).toMatchObject([{ code: 'handler-failed', message: expect.stringMatching(/"stop".*gone/) }]);
});

describe('an engine that takes its commands late', () => {
  /** At 8 s, with cues behind it. */
  function sluggish(delayMs) {
    const due = [];
    const callbacks = (engine) => {
      const later = (change) => due.push({ at: engine.nowMs + delayMs, change });
      const { advance } = engine;
      engine.speed = 0;
      engine.advance = (ms) => {
        advance(ms);
        while (due[0]?.at <= engine.nowMs) Object.assign(engine, due.shift().change);
      };
      return {
        play: (ms) => later({ runningMs: ms, speed: 1 }),
        pause: () => later({ speed: 0 }),
        seek: (ms) => later({ runningMs: ms }),
      };
    };
    const play = engineRig({ duration: 20, tracks: [cueTrack(3, 4, 6)] }, { callbacks }).start();
    play.run(8);
    return play;
  }

  test.each([
    ['pause, seek and resume at once', 50, ({ director }) => [director.pause(), director.seek(1), director.resume()]],
    [
      'a seek after a long pause',
      50,
      (play) => [play.director.pause(), play.run(2), play.director.seek(1), play.director.resume()],
    ],
    ['two seeks a frame apart', 50, (play) => [play.director.seek(5), play.step(), play.director.seek(1)]],
    ['a seek that takes 700 ms', 700, ({ director }) => director.seek(1)],
  ])('follows %s, and no report from before', (_, delayMs, commands) => {
    const play = sluggish(delayMs);
    commands(play);
    expect(play.run(1.5).errorMs).toBeCloseTo(0, 6);
    expect([play.last.storyTime < 2.5, play.names, play.codes]).toEqual([true, 'abc', []]);
  });

  test('is moved to the picture when it jumps back by itself', () => {
    const play = sluggish(50);
    play.engine.runningMs = 1000;
    expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(8.9, 0) });
    expect(play.warnings[0].message).toContain('jumped back');
  });
});

test('an engine whose sound has ended is started again by a seek', () => {
  const report = (ms) => (ms >= 1000 ? ((play.engine.speed = 0), -1) : ms);
  const play = engineRig(
    { duration: 5 },
    { report, callbacks: (engine) => ({ ...seekable(engine), play: () => (engine.speed = 1) }) },
  ).start();
  play.run(1.6);
  play.director.seek(0.1);
  expect(play.run(0.5)).toMatchObject({ driver: 'audio', errorMs: expect.closeTo(0, 6) });
});
