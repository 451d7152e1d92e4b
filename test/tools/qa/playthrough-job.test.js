import { first } from 'rxjs';
import { Director } from 'twopop';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  mismatchOf,
  watchOwnStalls,
  watchPage,
  watchPicture,
  watchSettings,
} from '../../../lib/tools/qa/ab/interference-checks.ts';
import { runJob } from '../../../lib/tools/qa/playthrough-job.ts';
import { monitorOf } from '../../../lib/tools/qa/frame-monitor.ts';
import { cueTrack, rig, timelineOf } from '../../support/play.js';
import { waitTrack } from '../../support/scripts.js';
import { mixerRig, settle, TestDevice } from '../../support/virtual-device.js';

const FIELDS = { duration: 4, dilation: [{ from: 1, to: 1.2, speed: 0.5 }], tracks: [cueTrack(0.5)] };
const NEVER = new Promise(() => undefined);
const microtasks = async () => {
  for (let count = 0; count < 30; count++) await Promise.resolve();
};

afterEach(() => vi.useRealTimers());

/** One play under all the checks of an A/B. `job.result` is 'played', or the reason why it ended. */
async function startJob(play, { reset, signal, watch, earlier, bypass = false } = {}) {
  const outcome = { settings: { first: undefined, scripted: new Set() } };
  runJob(monitorOf(play.director), signal, async (job) => {
    watchPage(job, undefined);
    watch?.(job);
    await job.prepare(reset, bypass);
    job.command(() => play.director.seek(0));
    job.add(watchSettings(job, outcome.settings, earlier));
    job.add(watchPicture(job, []));
    await job.playThrough(NEVER);
  }).then(
    () => (outcome.result = 'played'),
    ({ message }) => (outcome.result = message),
  );
  await microtasks();
  return outcome;
}

function stubPage() {
  const page = Object.assign(new EventTarget(), { hidden: false });
  vi.stubGlobal('document', page);
  return () => ((page.hidden = true), page.dispatchEvent(new Event('visibilitychange')));
}

describe('interference ends the job with its reason, and the game can play on to the end', () => {
  test.each([
    ['the bypass was switched', ({ director }) => (director.bypass = true)],
    ['a seek moved the cinematic', ({ director }) => director.seek(3)],
    ['a restored save moved the cinematic', ({ director }) => director.restore(director.save())],
    ['the cinematic was paused', ({ director }) => (director.pause(), void director.play())],
    ['the cinematic was stopped before its end', ({ director }) => (director.stop(), void director.play())],
    ['the cinematic was skipped before its end', ({ director }) => director.skip()],
    ['a loop was turned on', ({ director }) => ((director.loop = true), (director.loop = false))],
    ['the speed was changed', ({ director }) => director.setDilation(2)],
    ['the time scale was changed', ({ director }) => director.timeScale.lease(0)],
    ['the audio offset was changed', ({ mixer }) => (mixer.audioOffset = 0.1)],
    ['the timeline was replaced', ({ director }) => director.takeControl().setTimeline(timelineOf({ duration: 4 }))],
    ['the tab was hidden', ({ hide }) => hide()],
    ['the AudioContext was suspended', ({ device }) => (device.state = 'suspended')],
    ['the game drew no frames for most of the cinematic', (play) => play.step(2500)],
    // A command is seen however it is called.
    ['the cinematic was paused', ({ director }) => Director.prototype.pause.call(director)],
    ['a seek moved the cinematic', ({ director }) => Director.prototype.seek.call(director, 0.1)],
    ['a seek moved the cinematic', ({ director }) => Director.prototype.seek.call(director, 3.5)],
  ])('%s', async (reason, interfere) => {
    const play = Object.assign(mixerRig(FIELDS), { hide: stubPage() });
    const job = await startJob(play);
    await settle();
    play.run(0.8);
    interfere(play);
    play.step();
    await settle();
    expect(job.result).toBe(reason);

    const outcome = play.director.play();
    play.finish();
    expect(await outcome).toBe('finished');
  });
});

test('a director that is disposed of ends the job, and the play that the game awaits', async () => {
  const play = rig(FIELDS);
  monitorOf(play.director);
  play.start();
  const job = await startJob(play);
  play.director.dispose();
  expect(await play.outcome).toBe('stopped');
  await microtasks();
  expect(job.result).toBe('the director was disposed of');
});

test("after Pause the game's play stays open, and resumes from the same place with the game's own settings", async () => {
  const play = rig(FIELDS).start();
  const { director } = play;
  director.bypass = true;
  let outcome;
  void play.outcome.then((result) => (outcome = result));
  await startJob(play);
  const { storyTime } = play.run(0.8);
  director.pause();
  await microtasks();
  expect([director.state, play.step().storyTime, director.bypass, outcome]).toEqual([
    'paused',
    storyTime,
    true,
    undefined,
  ]);
  director.resume();
  play.finish();
  await microtasks();
  expect(outcome).toBe('finished');
});

test('waits, slow motion, stalls, play(), a reset that seeks and a rewind at the end are no interference', async () => {
  const waits = waitTrack({ name: 'door', at: 1.1 }, { name: 'idle', at: 2, duration: 0.3 });
  const play = mixerRig({ ...FIELDS, tracks: [waits] });
  const { director } = play;
  director.frame$.subscribe(({ state }) => state === 'finished' && director.seek(1));
  const job = await startJob(play, { reset: () => director.seek(2) });
  await settle();
  const held = director.play();
  for (const seconds of [1.5, 2]) {
    play.run(seconds);
    play.step(800);
    director.release();
    director.resume();
  }
  play.finish();
  expect(await held).toBe('finished');
  await microtasks();
  expect(job.result).toBe('played');
});

test('a mixer that is disposed of ends the job', async () => {
  const play = mixerRig(FIELDS);
  const job = await startJob(play);
  play.mixer.dispose();
  play.step();
  await microtasks();
  expect(job.result).toBe('the mixer was disposed of');
});

test("the game's own stalls end the job only when they follow the use of one of its controls", async () => {
  stubPage();
  vi.stubGlobal('Element', class {});
  const play = rig({ duration: 20 });
  vi.spyOn(performance, 'now').mockImplementation(() => play.clock.nowMs);
  const job = await startJob(play, { watch: watchOwnStalls });
  const resultAfterStall = async () => {
    play.run(0.1);
    play.step(450);
    await microtasks();
    return job.result;
  };
  expect([await resultAfterStall(), await resultAfterStall()]).toEqual([undefined, undefined]);
  document.dispatchEvent(new Event('click'));
  expect([await resultAfterStall(), await resultAfterStall()]).toEqual([
    undefined,
    'the game began to stall after one of its controls was used',
  ]);
});

test('a slow motion that a cue starts is part of the cinematic, if both plays have it', async () => {
  const settingsOf = async (hasSlowMotion) => {
    const play = rig(FIELDS);
    const { director } = play;
    if (hasSlowMotion) director.cue$.subscribe(() => director.setDilation(2, { ramp: 0.1 }));
    const job = await startJob(play);
    play.run(1);
    if (hasSlowMotion) director.setDilation(1);
    play.finish();
    await microtasks();
    expect(job.result).toBe('played');
    return job.settings;
  };
  const slowed = await settingsOf(true);
  expect(mismatchOf(slowed, await settingsOf(true))).toBeUndefined();
  expect(mismatchOf(slowed, await settingsOf(false))).toBe('the speed was not the same in both plays');
});

test('a time scale that a cue sets in the first frame, and a timer ends in the next play, is no interference', async () => {
  const play = rig({ duration: 2, tracks: [cueTrack(0)] });
  const leases = [];
  play.director.cue$.subscribe(() => leases.push(play.director.timeScale.lease(0.5)));
  const earlier = await startJob(play);
  play.finish();
  await microtasks();
  const second = await startJob(play, { earlier: earlier.settings });
  leases[0].release();
  play.finish();
  await microtasks();
  expect([earlier.result, second.result]).toEqual(['played', 'played']);
  expect(mismatchOf(earlier.settings, second.settings)).toBeUndefined();
});

describe('a pause that a cue asks for', () => {
  const pausedByCue = async () => {
    const play = rig(FIELDS);
    play.director.cue$.subscribe(() => play.director.pause());
    const job = await startJob(play);
    play.run(1);
    await microtasks();
    expect([job.result, play.director.state]).toEqual([undefined, 'paused']);
    return { play, job };
  };

  test.each(['resume', 'play'])('is part of the cinematic, and %s() ends it', async (command) => {
    const { play, job } = await pausedByCue();
    void play.director[command]();
    play.finish();
    await microtasks();
    expect(job.result).toBe('played');
  });

  test('does not excuse a later pause', async () => {
    const { play, job } = await pausedByCue();
    play.director.resume();
    Director.prototype.pause.call(play.director);
    play.step();
    await microtasks();
    expect(job.result).toBe('the cinematic was paused');
  });
});

test.each([
  ['seeks ahead', (director) => director.seek(3)],
  ['seeks back', (director) => director.seek(0.1)],
  ['restores a save', (director, snapshot) => director.restore(snapshot)],
])('in an A/B, a cue whose handler %s is part of the cinematic', async (_, jump) => {
  const play = mixerRig(FIELDS);
  const snapshot = play.director.save();
  play.director.cue$.pipe(first()).subscribe(() => jump(play.director, snapshot));
  const job = await startJob(play, { watch: (job) => (job.allowsJumpsByCues = true) });
  await settle();
  play.finish();
  await microtasks();
  expect(job.result).toBe('played');
});

test('a seek by a cue ends an export with a reason that names the cue', async () => {
  const play = rig(FIELDS);
  play.director.cue$.subscribe(() => play.director.seek(3));
  const job = await startJob(play);
  play.run(1);
  await microtasks();
  expect(job.result).toBe('a handler of the cue "a" moved the cinematic');
});

test.each([true, false])("a director that is disposed of has the game's bypass of %s back at once", async (bypass) => {
  const play = rig(FIELDS);
  play.director.bypass = bypass;
  await startJob(play, { bypass: !bypass });
  play.director.dispose();
  expect(play.director.bypass).toBe(bypass);
  await microtasks();
  expect(play.director.bypass).toBe(bypass);
});

test('a play that the game takes over from an export stops at the waits that are still ahead', async () => {
  const play = rig({ duration: 4, tracks: [waitTrack({ name: 'passed', at: 0.5 }, { name: 'ahead', at: 2 })] });
  const { director } = play;
  const watch = (job) => job.useClock(undefined);
  await startJob(play, { watch });
  play.run(1);
  director.pause();
  await microtasks();
  void director.play();
  expect(play.run(2)).toMatchObject({ state: 'waiting', storyTime: 2 });
});

describe('a job that cannot move ends with a reason', () => {
  const resultAfter = async (seconds, play, { draws = true, reset } = {}) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const job = await startJob(play, { reset });
    for (let second = 0; second < seconds; second++) {
      expect(job.result).toBeUndefined();
      if (draws) play.run(1, 10);
      vi.advanceTimersByTime(1000);
      await microtasks();
    }
    return job.result;
  };

  test('in a game that has stopped its loop', async () => {
    expect(await resultAfter(10, rig(FIELDS), { draws: false })).toBe('the game is not calling director.update()');
  });

  test('when the picture waits for sound that is blocked', async () => {
    const play = mixerRig(FIELDS, { device: new TestDevice({ blocked: true }), waitForAudio: true });
    expect(await resultAfter(10, play)).toBe('the picture waited for sound that did not start in 10 s');
  });

  test('when the reset never finishes', async () => {
    expect(await resultAfter(60, rig(FIELDS), { reset: () => NEVER })).toBe(
      'the function "reset" did not finish in 60 s',
    );
  });
});

test('an abort ends a job at once, whatever it is waiting for', async () => {
  const play = rig(FIELDS);
  const controller = new AbortController();
  const job = await startJob(play, { reset: () => NEVER, signal: controller.signal });
  controller.abort(new Error('Cancelled'));
  await microtasks();
  expect([job.result, play.start().director.state]).toEqual(['Cancelled', 'playing']);
});
