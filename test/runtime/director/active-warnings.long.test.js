import { loadTimeline } from 'twopop/audio';
import { recordTrace, replayTrace } from 'twopop/qa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ramp, rig } from '../../support/play.js';
import { clockFile, mixerRig, settle, TestDevice } from '../../support/virtual-device.js';
import { engineRig, seekable } from '../clocks/engine-rig.js';

const codesOf = (warnings) => warnings.map(({ code }) => code).join();

/** Adds `active`, the codes that are listed now, and `history`, those of every list that was emitted. */
function watch(play) {
  play.history = [];
  play.director.activeWarnings$.subscribe((warnings) => play.history.push(codesOf(warnings)));
  return Object.defineProperty(play, 'active', { get: () => codesOf(play.director.activeWarnings) });
}

async function playing(options, fields) {
  const play = await watch(mixerRig({ duration: 30, ...fields }, options)).begin();
  play.run(1);
  return play;
}

async function suspended(options, fields) {
  const play = await playing(options, fields);
  play.device.state = 'suspended';
  play.run(0.5);
  return play;
}

/** A loader whose file comes when `arrive` is called. */
function slowFile() {
  let resolve;
  const promise = new Promise((settleFile) => (resolve = settleFile));
  return { load: () => promise, arrive: () => (resolve(clockFile(30)), settle()) };
}

describe.each([
  ['by default', {}],
  ['with waitForAudio', { waitForAudio: true }],
  ['in bypass', { bypass: true }],
])('%s', (_, { bypass = false, ...options }) => {
  test.each([0.04, 0.5])('a suspension is listed each time that it lasts, at a latency of %s s', async (latency) => {
    const play = await playing({ ...options, device: new TestDevice({ latency }) });
    play.director.bypass = bypass;
    for (let round = 0; round < 2; round++) {
      play.device.state = 'suspended';
      play.run(3);
      expect(play.director.activeWarnings).toEqual(play.warnings);
      play.device.state = 'running';
      play.run(2);
    }
    expect(play.history).toEqual(['', 'audio-suspended', '', 'audio-suspended', '']);
    expect(play.codes).toEqual(['audio-suspended']);
  });

  test('blocked autoplay gives way to a file that is still loading, which ends when the file is heard', async () => {
    const { load, arrive } = slowFile();
    const play = watch(mixerRig({ duration: 30 }, { ...options, load, device: new TestDevice({ blocked: true }) }));
    play.director.bypass = bypass;
    await play.begin();
    play.run(1);
    play.device.gesture();
    await settle();
    play.run(0.5);
    expect(play.active).toBe('audio-timeout');
    await arrive();
    play.run(3);
    expect(play.history).toEqual(['', 'autoplay-blocked', 'audio-timeout', '']);
  });

  test('a context that is closed while it is suspended is listed as closed', async () => {
    const play = await suspended(options);
    play.director.bypass = bypass;
    play.device.state = 'closed';
    play.step();
    expect(play.director.activeWarnings).toMatchObject([{ message: expect.stringMatching(/closed, so .* runs on/) }]);
  });

  test.each(['suspended', 'frozen'])('a %s device is listed through a pause, until it runs again', async (fault) => {
    const play = await playing(options);
    const set = (isFaulty) =>
      Object.assign(play.device, fault === 'frozen' ? { frozen: isFaulty } : { state: isFaulty ? fault : 'running' });
    const code = fault === 'frozen' ? 'audio-stalled' : 'audio-suspended';
    play.director.bypass = bypass;
    set(true);
    play.run(1);
    play.director.pause();
    play.run(3);
    expect(play.active).toBe(code);
    set(false);
    play.run(0.2);
    expect(play.active).toBe('');
    play.director.resume();
    play.run(3);
    expect(play.history).toEqual(['', code, '']);
  });
});

test('a file that arrives during a pause ends "still loading"', async () => {
  const { load, arrive } = slowFile();
  const play = await playing({ load, audioTimeout: 0.5 });
  play.director.pause();
  play.run(1);
  expect(play.active).toBe('audio-timeout');
  await arrive();
  play.step();
  expect(play.active).toBe('');
});

test('sound that returns while the tab is hidden is not taken for a stall', async () => {
  const play = await suspended();
  play.device.advance(5000);
  play.device.state = 'running';
  play.run(1);
  expect([play.history, play.codes]).toEqual([['', 'audio-suspended', ''], ['audio-suspended']]);
});

test('sound that only the bypass keeps from joining has no warning', async () => {
  const play = await suspended();
  play.director.bypass = true;
  play.device.state = 'running';
  play.run(5);
  expect([play.history, play.codes]).toEqual([['', 'audio-suspended', ''], ['audio-suspended']]);
});

test('a seek, a restored save and a new timeline keep a warning listed, as the same object', async () => {
  const play = await suspended();
  const { director } = play;
  const list = director.activeWarnings;
  const snapshot = director.save();
  director.seek(10);
  play.run(0.5);
  director.restore(snapshot);
  play.run(0.5);
  director.takeControl().setTimeline(director.timeline, { onWarning: () => undefined });
  play.step();
  expect(director.activeWarnings).toBe(list);
  play.device.state = 'running';
  await settle();
  play.run(1);
  expect(play.history).toEqual(['', 'audio-suspended', '']);
});

test('sound that returns while the story stands at a wait ends the warning', async () => {
  const play = await suspended({}, { tracks: [{ type: 'wait', waits: [{ name: 'door', at: 2 }] }] });
  expect([play.run(2).state, play.active]).toEqual(['waiting', 'audio-suspended']);
  play.device.state = 'running';
  expect([play.run(1).state, play.active]).toEqual(['waiting', '']);
});

test.each(['skip', 'stop', 'dispose', 'finish'])('the list is empty as soon as a play ends by %s', async (exit) => {
  const play = await suspended({ bind: {} }, { duration: 3, tracks: [ramp('height', 1)] });
  expect(play.active).toBe('audio-suspended,missing-target');
  if (exit === 'finish') play.finish();
  else play.director[exit]();
  expect([play.active, play.history.at(-1)]).toEqual(['', '']);
});

test('a second play lists a lasting warning again, and leaves out a target that has come since', async () => {
  const bind = {};
  const play = await playing({ bind, device: new TestDevice({ blocked: true }) }, { tracks: [ramp('height', 1)] });
  expect(play.active).toBe('autoplay-blocked,missing-target');
  play.director.stop();
  bind.height = 0;
  play.start().run(1);
  expect(play.active).toBe('autoplay-blocked');
});

test('a target that is missing at a seek, and there at play, is listed only until then', () => {
  const bind = {};
  const play = watch(rig({ tracks: [ramp('height', 1)] }, { bind }));
  play.director.seek(0);
  play.step();
  bind.height = 0;
  play.start();
  expect(play.history).toEqual(['', 'missing-target', '']);
});

test('a handler that disposes of the director is still told that the list is empty, and then completed', () => {
  const play = rig({ tracks: [ramp('height', 1)] }, { bind: {} });
  const seen = [];
  play.director.activeWarnings$.subscribe({
    next: (warnings) => (seen.push(codesOf(warnings)), warnings.length > 0 && play.director.dispose()),
    complete: () => seen.push('complete'),
  });
  expect([play.start().last.state, seen]).toEqual(['stopped', ['', 'missing-target', '', 'complete']]);
});

test('a file that failed is listed once for the whole play, and events are never listed', async () => {
  const load = (src) => (src === 'gone' ? Promise.reject(new Error('404')) : clockFile(30));
  const play = await playing({ load, clips: ['clock', 'gone'].map((src) => ({ src, at: 0 })) });
  play.director.setDilation(100);
  play.device.crash();
  play.director.frame$.subscribe(() => JSON.parse('{'));
  await settle();
  play.run(2);
  expect(play.codes.toSorted()).toEqual(['audio-restarted', 'bad-dilation', 'fetch-failed', 'handler-failed']);
  expect(play.history).toEqual(['', 'fetch-failed']);
});

test('the warning about a guessed length ends when the file corrects the timeline', async () => {
  const { load, arrive } = slowFile();
  const tracks = [{ type: 'dialogue', lines: [{ at: 0, text: 'No.', audio: 'no' }] }];
  const play = watch(rig(await loadTimeline({ version: 1, duration: 40, tracks }, { load, measureTimeout: 0 })));
  play.start().run(0.2);
  expect(play.active).toBe('no-audio,audio-timeout');
  await arrive();
  play.step();
  expect(play.active).toBe('no-audio');
});

test('no-update is listed until the first update', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const play = watch(rig({ duration: 1 }));
  void play.director.play();
  vi.advanceTimersByTime(3000);
  play.step();
  expect(play.history).toEqual(['', 'no-update', '']);
});

describe("another engine's clock", () => {
  test('a position of -1 is listed until the engine gives one again', () => {
    const play = watch(engineRig({ duration: 30 }, { callbacks: seekable }));
    play.start().run(1);
    play.engine.report = () => -1;
    play.run(5);
    play.engine.report = (ms) => ms;
    play.run(1);
    expect(play.history).toEqual(['', 'no-position', '']);
  });

  test("the engine's own fault is listed for as long as it gives it, also during a pause", () => {
    let isBlocked = true;
    const fault = () => (isBlocked ? { code: 'autoplay-blocked', message: 'Blocked.' } : undefined);
    const play = watch(engineRig({ duration: 30 }, { callbacks: (engine) => ({ ...seekable(engine), fault }) }));
    play.start().run(1);
    play.director.pause();
    play.run(1);
    expect(play.history).toEqual(['', 'autoplay-blocked']);
    isBlocked = false;
    play.step();
    expect(play.active).toBe('');
  });

  test('sound that has ended is listed until a seek goes back into it', () => {
    const callbacks = (engine) => ({ ...seekable(engine), durationMs: () => 3000 });
    const play = watch(engineRig({ duration: 30 }, { callbacks, report: (ms) => Math.min(ms, 3000) }));
    play.start().run(5);
    play.director.seek(0);
    play.run(1);
    expect(play.history).toEqual(['', 'audio-ended', '']);
  });

  test('sound that plays past a loop is listed until the engine goes back', () => {
    const play = watch(engineRig({ duration: 30 }));
    play.director.loop = { from: 0, to: 2 };
    play.start().run(3);
    expect(play.active).toBe('not-looped');
    play.engine.runningMs -= 2000;
    play.run(0.5);
    expect(play.active).toBe('');
  });
});

describe('a replay', () => {
  /** The list of each frame from now on, by its timestamp. */
  function listsOf({ director, clock }) {
    const lists = new Map();
    director.frame$.subscribe(() => lists.set(clock.nowMs, director.activeWarnings));
    return lists;
  }

  /** Plays through faults that come, change and come again, and gives the list of each frame. */
  function playThroughFaults(play) {
    const lists = listsOf(play);
    const { device, director } = play;
    const steps = [
      () => (device.state = 'running'),
      () => (device.frozen = true),
      () => (device.state = 'suspended'),
      () => director.pause(),
      () => Object.assign(device, { state: 'running', frozen: false }),
      () => director.resume(),
    ];
    for (const step of [() => undefined, ...steps]) (step(), play.run(1));
    return lists;
  }

  async function expectSameLists(recorder, lists, { timeline }) {
    const { director, frames } = await replayTrace(JSON.stringify(recorder.save()), timeline);
    director.warning$.subscribe();
    const seen = new Set();
    for (const { recorded } of frames) {
      if (!lists.has(recorded.pageMs)) continue;
      const messagesOf = (warnings) => warnings.map(({ message }) => message);
      expect(messagesOf(director.activeWarnings)).toEqual(messagesOf(lists.get(recorded.pageMs)));
      seen.add(codesOf(director.activeWarnings));
    }
    return [...seen];
  }

  test("lists in each frame what the tester's director listed", async () => {
    const load = (src) => (src === 'gone' ? Promise.reject(new Error('404')) : clockFile(30));
    const play = mixerRig({ duration: 30 }, { load, clips: ['clock', 'gone'].map((src) => ({ src, at: 0 })) });
    const recorder = recordTrace(play.director);
    (await play.begin()).run(1);
    play.device.state = 'suspended';
    const seen = await expectSameLists(recorder, playThroughFaults(play), play.director);
    expect(seen).toEqual(['audio-suspended,fetch-failed', 'fetch-failed', 'audio-stalled,fetch-failed']);
  });

  test('changes from one reason to the next in the same frame as the tester saw', async () => {
    const { load, arrive } = slowFile();
    const play = mixerRig({ duration: 30 }, { load, device: new TestDevice({ blocked: true }), waitForAudio: true });
    const [recorder, lists] = [recordTrace(play.director), listsOf(play)];
    (await play.begin()).run(1);
    play.device.gesture();
    await settle();
    play.run(1);
    await arrive();
    play.run(1);
    const seen = await expectSameLists(recorder, lists, play.director);
    expect(seen).toEqual(['', 'autoplay-blocked', 'audio-timeout']);
  });

  test("ends another engine's failed download when the tester's did", async () => {
    let fault = { code: 'fetch-failed', message: 'The download stopped.' };
    const play = engineRig({ duration: 30 }, { callbacks: (engine) => ({ ...seekable(engine), fault: () => fault }) });
    const [recorder, lists] = [recordTrace(play.director), listsOf(play)];
    play.start().run(1);
    fault = undefined;
    play.run(1);
    expect(await expectSameLists(recorder, lists, play.director)).toEqual(['fetch-failed', '']);
  });

  test('lists a warning that began before the trace did', async () => {
    const play = await suspended();
    const recorder = recordTrace(play.director);
    const seen = await expectSameLists(recorder, playThroughFaults(play), play.director);
    expect(seen).toEqual(['audio-suspended', '', 'audio-stalled']);
  });
});
