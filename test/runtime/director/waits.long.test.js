import { polledClock } from 'twopop';
import { describe, expect, test } from 'vitest';
import { bareClock, largest, ramp, rewinds, rig, sum, timelineOf } from '../../support/play.js';
import { cuesAt, waitTrack } from '../../support/scripts.js';
import { errorsMs, mixerRig, TestDevice } from '../../support/virtual-device.js';

const go = (at) => waitTrack({ name: 'go', at });
const idle = waitTrack({ name: 'idle', at: 1, to: 2 });

function watched(play) {
  play.waits = [];
  play.director.wait$.subscribe((wait) => play.waits.push(wait?.name));
  return play;
}

describe.each([
  ['frame time', async (fields, options) => watched(rig(fields, options)).start()],
  ['a mixer', (fields, options) => watched(mixerRig(fields, options)).begin()],
])('on %s', (_, begin) => {
  test('the story stands still at a wait for as long as it takes, while the game runs on', async () => {
    const bind = { x: 0, cut: false };
    const cut = {
      type: 'property',
      target: 'cut',
      keys: [
        { at: 0, value: false },
        { at: 1, value: true },
      ],
    };
    const play = await begin({ duration: 2, tracks: [go(1), cuesAt({ a: 0.999, b: 1 }), ramp('x', 2), cut] }, { bind });
    play.run(1.5);
    const since = play.frames.length;
    play.run(8);
    for (const frame of play.frames.slice(since))
      expect(frame).toMatchObject({ state: 'waiting', storyTime: 1, sync: 'locked', delta: expect.closeTo(1 / 60, 9) });
    expect([play.names, bind.x, bind.cut]).toEqual(['a', expect.closeTo(1, 5), false]);

    play.director.release();
    play.finish();
    expect([play.names, bind.cut, play.waits]).toEqual(['ab', true, [undefined, 'go', undefined]]);
    expect(rewinds(play.frames)).toBe(0);
    expect(play.warnings).toEqual([]);
  });

  test('waits at the start, at the end and at one time each hold in turn', async () => {
    const waits = Object.entries({ first: 0, second: 1, third: 1, last: 2 }).map(([name, at]) => ({ name, at }));
    const play = await begin({ duration: 2, tracks: [waitTrack(...waits), cuesAt({ a: 0, b: 2 })] });
    const seen = waits.map(() => {
      play.run(1.5);
      const row = [play.last.state, play.waits.at(-1), play.last.storyTime, play.names];
      play.director.release();
      return row.join(' ');
    });
    expect(seen).toEqual(['waiting first 0 ', 'waiting second 1 a', 'waiting third 1 a', 'waiting last 2 a']);
    play.finish();
    expect([play.names, play.warnings]).toEqual(['ab', []]);
  });

  test('a range repeats until it is released, and then plays to its end', async () => {
    const play = await begin({ duration: 3, tracks: [idle, cuesAt({ a: 1, b: 1.5, c: 2 })] });
    play.run(4.3);
    expect([play.names, play.last.state, play.waits]).toEqual(['abababa', 'playing', [undefined, 'idle']]);
    play.director.release();
    play.finish();
    expect(play.names).toBe('ababababc');
    expect(sum(play.frames.map((frame) => frame.delta))).toBeCloseTo(6, 6);
    expect(play.warnings).toEqual([]);
  });

  test('a bare release counts only at a wait, and a named one may come early, once', async () => {
    const play = await begin({ duration: 3, tracks: [waitTrack({ name: 'key', at: 1 }, { name: 'level', at: 2 })] });
    play.director.release();
    play.director.release('level');
    expect(play.run(2).storyTime).toBe(1);
    play.director.release('level');
    expect(play.run(0.5).storyTime).toBe(1);
    play.director.release('key');
    play.finish();
    expect(play.waits).toEqual([undefined, 'key', undefined]);

    await (play.begin ?? play.start)();
    play.director.release('key');
    expect(play.run(3).storyTime).toBe(2);
  });

  test('a seek passes the waits before it, and brings back those after it; a skip passes all', async () => {
    const play = await begin({ duration: 9, tracks: [go(1), waitTrack({ name: 'end', at: 9 })] });
    play.run(1.5);
    play.director.seek(3);
    expect(play.run(1).storyTime).toBeGreaterThan(3.8);
    play.director.seek(0.99);
    expect(play.run(1)).toMatchObject({ state: 'waiting', storyTime: 1 });
    play.director.skip();
    expect(await play.outcome).toBe('skipped');
    expect([play.waits, play.warnings]).toEqual([[undefined, 'go', undefined, 'go', undefined], []]);
  });

  test('a pause in a wait is a pause, and a release during it counts', async () => {
    const play = await begin({ duration: 2, tracks: [go(1)] });
    play.run(1.5);
    play.director.pause();
    expect(play.run(0.5)).toMatchObject({ state: 'paused', delta: 0 });
    play.director.resume();
    expect(play.run(0.5).state).toBe('waiting');
    play.director.pause();
    play.director.release();
    expect(play.run(0.5).storyTime).toBe(1);
    play.director.resume();
    play.finish();
    expect(play.warnings).toEqual([]);
  });

  test('a loop meets the waits in it on every pass', async () => {
    const play = await begin({ duration: 2, tracks: [go(1), cuesAt({ a: 0.5, b: 1.5 })] });
    play.director.loop = true;
    for (let pass = 0; pass < 3; pass++) {
      expect(play.run(3)).toMatchObject({ state: 'waiting', storyTime: 1 });
      play.director.release();
    }
    play.director.loop = false;
    play.finish();
    expect([play.names, play.warnings]).toEqual(['ababab', []]);
  });

  test('a wait in slow motion keeps the game slow, and a handler may release it at once', async () => {
    const play = await begin({
      duration: 2,
      dilation: [{ from: 0.5, to: 1.5, speed: 0.5 }],
      tracks: [go(1), waitTrack({ name: 'auto', at: 1.6 })],
    });
    play.director.wait$.subscribe((wait) => wait?.name === 'auto' && play.director.release());
    expect(play.run(3)).toMatchObject({ timeScale: 0.5, delta: expect.closeTo(1 / 120, 9) });
    play.director.release();
    play.finish();
    expect(play.warnings).toEqual([]);
  });

  test('the bypass waits too', async () => {
    const play = await begin({ duration: 2, tracks: [go(1)] });
    play.director.bypass = true;
    play.run(0.2);
    play.step(900);
    expect(play.run(3)).toMatchObject({ state: 'waiting', driver: 'bypass' });
    play.director.release();
    expect(Math.abs(play.run(0.5).driftSeconds ?? 0)).toBeLessThan(0.02);
    expect(play.warnings).toEqual([]);
  });
});

test('the key that starts a play does not free a wait at its start, but a name does, before any play', () => {
  const play = rig({ duration: 2, tracks: [go(0)] });
  play.director.play();
  play.director.release();
  expect(play.run(1).state).toBe('waiting');
  for (let again = 0; again < 2; again++) {
    play.director.stop();
    play.director.release('go');
    expect(play.start().run(1).state).toBe('playing');
  }
  play.director.stop();
  expect(play.start().run(1).state).toBe('waiting');
});

test('a wait that does not exist cannot be released, and fixed waits cannot overlap', () => {
  expect(() => rig({ tracks: [idle] }).director.release('idel')).toThrow(
    'There is no wait "idel" in the timeline. Did you mean "idle"?',
  );
  expect(() => timelineOf({ tracks: [idle, go(1.5)] })).toThrow(
    'tracks[1].waits[0].name is "go". It starts inside the wait "idle"',
  );
  expect(timelineOf({ duration: 1, tracks: [go(2)] }).warnings[0].message).toContain('"go" at 2 s is never reached');
});

describe('against the sound', () => {
  const heard = (frames) =>
    frames.filter(({ sample, storyTime }) => sample > 0.1 && Math.abs(storyTime - Math.round(storyTime)) > 0.02);

  test('the picture is on its sound after a wait', async () => {
    const play = await mixerRig({ duration: 3, tracks: [go(1)] }, { device: new TestDevice({ latency: 0.2 }) }).begin();
    play.run(4);
    play.director.release();
    const since = play.frames.length;
    play.finish();
    expect(heard(play.frames.slice(since)).length).toBeGreaterThan(100);
    expect(largest(errorsMs(heard(play.frames.slice(since, -1))))).toBeLessThan(1);
  });

  // From a fifth of a second before the end of the range, the sound has turned back and the picture has not.
  test.each([0.7, 0.76, 0.8, 0.85, 0.95, 0.99])(
    'a range that is released %d s into a pass goes the way that its sound has gone',
    async (into) => {
      const play = await mixerRig(
        { duration: 4, tracks: [idle] },
        { device: new TestDevice({ latency: 0.2 }) },
      ).begin();
      while (play.last.storyTime < 1 + into) play.step(4);
      play.director.release();
      const since = play.frames.length;
      play.finish();
      const after = play.frames.slice(since, -1);
      expect(after.filter((frame) => frame.driver !== 'audio')).toEqual([]);
      expect(
        largest(errorsMs(heard(after.filter((frame) => Math.abs(frame.storyTime - 1 - into) > 0.25)))),
      ).toBeLessThan(1);
      if (into < 0.75 || into > 0.82) expect(rewinds(play.frames)).toBe(into < 0.75 ? 0 : 1);
    },
  );

  test.each([false, true])(
    'sound that is lost in a wait and comes back waits there too, with waitForAudio %s',
    async (waitForAudio) => {
      const play = await mixerRig({ duration: 3, tracks: [go(1)] }, { waitForAudio }).begin();
      play.run(1.5);
      play.device.state = 'suspended';
      play.run(1);
      play.device.state = 'running';
      expect(play.run(2)).toMatchObject({ state: 'waiting', driver: 'audio', storyTime: 1, sample: 0 });
      play.director.release();
      expect(Math.abs(errorsMs([play.run(0.5)])[0])).toBeLessThan(1);
    },
  );

  test('another engine is paused at the wait, and sent back to it on release', () => {
    const clock = bareClock();
    const calls = [];
    let [fromMs, sinceMs] = [0, undefined];
    const positionMs = () => fromMs + (sinceMs === undefined ? 0 : clock.nowMs - sinceMs);
    const audio = polledClock({
      positionMs,
      play: (ms) => (calls.push(`play ${ms}`), ([fromMs, sinceMs] = [ms, clock.nowMs])),
      seek: (ms) => ([fromMs, sinceMs] = [ms, sinceMs && clock.nowMs]),
      pause: () => (calls.push('pause'), ([fromMs, sinceMs] = [positionMs(), undefined])),
    });
    const play = rig({ duration: 2, tracks: [go(1)] }, { audio }, clock).start();
    play.step(1300);
    play.run(1);
    play.director.pause();
    play.director.resume();
    expect(play.run(3)).toMatchObject({ state: 'waiting', storyTime: 1, delta: expect.closeTo(1 / 60, 9) });
    play.director.release();
    expect(play.run(0.5)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(1.5, 1) });
    expect([calls, play.warnings]).toEqual([['play 0', 'pause', 'play 1000'], []]);
  });
});

test('on an engine that cannot seek, a range plays once, and the story stands still at its end', () => {
  const clock = bareClock();
  const audio = polledClock({ positionMs: () => clock.nowMs - 5000 });
  const play = rig({ duration: 9, tracks: [idle, cuesAt({ a: 1.5 })] }, { audio }, clock).start();
  expect([play.run(6), play.names]).toEqual([expect.objectContaining({ state: 'waiting', storyTime: 2 }), 'a']);
  play.director.release(new Event('click'));
  play.finish();
});

test("an early release of a wait at a loop's end counts for one pass", () => {
  const play = rig({ duration: 2, tracks: [go(2)] }).start();
  play.director.loop = true;
  play.director.release('go');
  expect([play.run(3).state, play.run(3).state]).toEqual(['playing', 'waiting']);
});
