import { followChoices } from 'twopop';
import { expect, test } from 'vitest';
import { alignToSound } from '../../../lib/tools/qa/ab/align-videos.ts';
import { watchPicture } from '../../../lib/tools/qa/ab/interference-checks.ts';
import { measureArm } from '../../../lib/tools/qa/ab/measure-arm.ts';
import { answerInAdvance, choicesOf, pathToEnd } from '../../../lib/tools/qa/chosen-path.ts';
import { monitorOf } from '../../../lib/tools/qa/frame-monitor.ts';
import { runJob } from '../../../lib/tools/qa/playthrough-job.ts';
import { rig, timelineOf } from '../../support/play.js';
import { waitTrack } from '../../support/scripts.js';
import { mixerRig, settle, TestDevice } from '../../support/virtual-device.js';
import { hub } from './branching-scene.js';

const TWICE = ['more', 'more', 'leave'];

/** Starts a job that plays some choices, as an A/B does or, with `isExport`, through the waits. */
async function startJob({ director }, choices, { isExport = false } = {}) {
  const outcome = {};
  runJob(monitorOf(director), undefined, async (job) => {
    if (isExport) job.useClock(undefined);
    else job.add(watchPicture(job, [], choices));
    await job.playThrough(new Promise(() => undefined), choices);
  }).then(
    () => (outcome.result = 'played'),
    ({ message }) => (outcome.result = message),
  );
  await settle();
  return outcome;
}

test('the questions that the choices leave open get their defaults, and a path that never ends is refused', () => {
  expect(choicesOf(pathToEnd(timelineOf(hub()), { choices: ['more'] }))).toEqual(['more', 'leave']);
  expect(() => pathToEnd(timelineOf(hub()), { choices: ['mor'] })).toThrow('Did you mean "more"?');
  const endless = timelineOf({ duration: 3, tracks: [{ type: 'jump', jumps: [{ at: 2, goTo: 1 }] }] });
  expect(() => pathToEnd(endless, {})).toThrow('never ends on this path, because it repeats for ever at 2 s');
});

test('an export stops at no question, and at no wait however often it passes that', async () => {
  const play = rig(hub());
  const job = await startJob(play, TWICE, { isExport: true });
  play.startMs = play.clock.nowMs;
  expect(play.finish()).toBeCloseTo(4.4, 1);
  await settle();
  expect([job.result, play.names]).toEqual(['played', 'ammz']);
});

test('an export plays the range of a wait with a crossfade, even at the very start', async () => {
  const play = rig({ duration: 2, tracks: [waitTrack({ name: 'idle', at: 0, duration: 1, crossfade: 0.2 })] });
  await startJob(play, [], { isExport: true });
  expect(play.run(0.5).storyTime).toBeCloseTo(0.5, 1);
});

test.each([true, false])('a play that the game takes over from a job asks the questions ahead', async (isExport) => {
  const play = rig(hub());
  const { director } = play;
  director.wait$.subscribe((wait) => wait && !wait.choices && director.release());
  const job = await startJob(play, TWICE, { isExport });
  play.run(1.3);
  director.skipLine();
  await settle();
  play.run(2);
  expect([job.result, director.wait.name, director.choices, play.names]).toEqual([
    'a line was skipped',
    'topic',
    ['more'],
    'am',
  ]);
});

test('an A/B takes neither a jump nor the crossfade out of a long wait for a seek', async () => {
  const fields = hub();
  fields.duration = 9;
  fields.tracks.push(waitTrack({ name: 'idle', at: 6, duration: 2.5, crossfade: 0.2 }));
  const play = rig(fields);
  const job = await startJob(play, TWICE);
  while (play.step().state !== 'finished') play.director.release();
  await settle();
  expect(job.result).toBe('played');
});

test('an A/B measures each line of the path each time that it is spoken, and lines up the same pass of a branch', async () => {
  const armOf = async (latency) => {
    const play = mixerRig(hub(), { device: new TestDevice({ latency }), mode: 'varispeed' });
    const { director } = play;
    const frames = [];
    monitorOf(director).updated$.subscribe((frame) =>
      frames.push({ frame, seconds: frame.pageMs / 1000, isKept: true }),
    );
    await play.mixer.preload(director.timeline);
    director.play({ choices: TWICE });
    director.release('nod');
    director.release('nod');
    play.finish();
    return { frames, timeline: director.timeline };
  };
  const [{ frames, timeline }, late] = [await armOf(0.04), await armOf(0.34)];
  const { lines, maxDriftMs } = measureArm(frames, timeline, [], TWICE);
  expect([maxDriftMs, ...lines.map(({ name, at, lateMs }) => [name, at, lateMs >= 0 && lateMs < 17])]).toEqual([
    0,
    ['Well', 0.1, true],
    ['More', 2.05, true],
    ['More', 2.05, true],
    ['Bye', 5.05, true],
  ]);
  const times = alignToSound(frames, late.frames, followChoices(timeline, TWICE));
  expect(times).toEqual(late.frames.map(({ seconds }) => expect.closeTo(seconds - 0.3, 1.4)));
});

test("a recording's choices answer each play, do not end a pause, and leave another way to the player", () => {
  const play = rig(hub()).start();
  const { director } = play;
  director.skip();
  director.choose('again');
  const answering = answerInAdvance(monitorOf(director), ['leave']);
  expect(play.run(0.1).state).toBe('waiting');
  director.stop();
  director.play();
  director.pause();
  expect(play.run(0.1).state).toBe('paused');
  director.resume();
  expect([play.run(2.1).state, director.choices]).toEqual(['finished', ['leave']]);
  answering.unsubscribe();
  expect(play.start().run(2.1).state).toBe('waiting');
});
