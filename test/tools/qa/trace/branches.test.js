import { Director } from 'twopop';
import { recordTrace, replayTrace } from 'twopop/qa';
import { describe, expect, test } from 'vitest';
import { engineRig, seekable } from '../../../runtime/clocks/engine-rig.js';
import { largest, rig } from '../../../support/play.js';
import { dialogue } from '../../../support/scripts.js';
import { clockFile, mixerRig } from '../../../support/virtual-device.js';
import { hub } from '../branching-scene.js';
import { cuesIn, expectExact, replayed, SLOW } from './replayed.js';

const choicesIn = ({ frames }) => frames.flatMap(({ choices = [] }) => choices);

/** A play whose sound is loaded, and which goes on from each wait that has no choices. */
async function ready(clock, fields) {
  const play =
    clock === 'the mixer' ? mixerRig(fields, { mode: 'varispeed' }) : engineRig(fields, { callbacks: seekable });
  await play.mixer?.preload(play.director.timeline);
  play.director.wait$.subscribe((wait) => wait && !wait.choices && play.director.release());
  return play;
}

describe.each(['the mixer', 'another engine'])('on %s, a replay is exact', (clock) => {
  test('for a choice in advance, a skipped line, a choice, and a timeout whose default is hidden', async () => {
    const play = await ready(clock, hub({ timeout: 0.5 }));
    const { director } = play;
    const recorder = recordTrace(director);
    director.play({ choices: ['more'] });
    play.run(0.3);
    director.skipLine();
    while (!director.wait?.choices) play.step();
    director.choose('more');
    director.hideChoice('leave', 'topic');
    play.run(2.2);
    director.showChoice('leave');
    play.finish();
    const trace = recorder.save();
    expect([trace.version, play.names]).toEqual([2, 'ammmz']);
    expect(choicesIn(trace).map(({ name, timedOut }) => [name, timedOut])).toEqual([
      ['more', false],
      ['more', true],
      ['leave', true],
    ]);
    await expectExact(trace, director.timeline);
  });

  test.each([
    ['in a branch', ({ choices, storyTime }) => choices.length === 2 && storyTime > 2.2],
    ['at a question whose time is running', ({ timeLeft }) => timeLeft < 0.5],
  ])('for a trace begun %s', async (_, isThere) => {
    const play = await ready(clock, hub({ timeout: 1 }));
    const { director } = play;
    director.play({ choices: ['more', 'more', 'more'] });
    director.hideChoice('again');
    while (!isThere(director)) play.step();
    const recorder = recordTrace(director);
    play.finish();
    expect(director.choices).toEqual(['more', 'more', 'more', 'leave']);
    await expectExact(recorder.save(), director.timeline, 1e-9);
  });

  test.each([
    ['finishes', 'before the play', () => undefined],
    ['finishes', 'while it is queued', () => undefined],
    ['is skipped', 'while it is queued', (first) => first.skip()],
  ])('for a play after one that %s, in a trace begun %s', async (_, when, end) => {
    const play = await ready(clock, hub());
    const { director, mixer } = play;
    const first = new Director(mixerRig({ duration: 0.61 }).director.timeline, { audio: mixer, displayLead: 0 });
    first.warning$.subscribe();
    await mixer?.preload(first.timeline);
    first.play();
    const start = () => director.play({ after: first, choices: ['leave'] });
    if (when !== 'before the play') start();
    const recorder = recordTrace(director);
    if (when === 'before the play') start();
    for (let frame = 0; director.state !== 'finished'; frame++) {
      if (frame === 20) end(first);
      first.update(play.step().nowMs);
    }
    const trace = recorder.save();
    expect([trace.version, trace.frames[10].state, cuesIn(trace)]).toEqual([2, 'queued', ['a', 'z']]);
    await expectExact(trace, director.timeline);
    expect((await replayed(trace, director.timeline, { load: () => clockFile(6) })).cues).toEqual(['a', 'z']);
  });
});

test('a frame that takes a jump on frame time is a fallback, though the jump brings the sound back', async () => {
  const play = await ready('another engine', hub());
  const { director, engine } = play;
  const recorder = recordTrace(director);
  director.play({ choices: ['leave'] });
  play.run(0.2);
  engine.report = () => -1;
  play.run(0.6);
  engine.report = (ms) => ms;
  for (let ms = 0; ms < 100 && director.status.play.follower.phase !== 'joining'; ms++) play.step(1);
  engine.speed = 0;
  expect(play.step(300)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(5.1, 0) });
  expect(director.status.play.follower.phase).toBe('following');
  await expectExact(recorder.save(), director.timeline);
});

test('the time heard is a story time after a jump too', async () => {
  const play = await ready('the mixer', hub());
  const recorder = recordTrace(play.director);
  play.director.play({ choices: ['leave'] });
  const { sample } = play.run(1.5);
  expect(recorder.save().frames.at(-1)).toMatchObject({
    heardTime: expect.closeTo(sample, 3),
    heardPathTime: expect.closeTo(sample - 4, 3),
    pathTime: expect.closeTo(sample - 4, 3),
  });
});

test("a replay gives a handler's commands from the same handler, where they may mean something else", async () => {
  const play = rig(hub());
  const { director } = play;
  const answers = ['again', 'more', 'leave'];
  const recorder = recordTrace(director);
  // The next question has not been announced while these handlers run, so their commands do nothing.
  director.choice$.subscribe(({ name }) => name === 'again' && director.choose('leave'));
  director.cue$.subscribe(({ skipped }) => skipped && director.choose('leave'));
  play.start();
  director.skip();
  director.choose(answers.shift());
  director.choose(answers.shift());
  director.wait$.subscribe((wait) => wait && (wait.choices ? director.choose(answers.shift()) : director.release()));
  play.finish();
  const replay = await replayTrace(recorder.save(), director.timeline);
  const states = Array.from(replay.frames, ({ frame }) => frame.state);
  expect([replay.director.choices, states]).toEqual([
    ['again', 'more', 'leave'],
    play.frames.map(({ state }) => state),
  ]);
});

test('a replay on the real mixer takes the same choices, even if its questions come a little later', async () => {
  const play = await ready('the mixer', hub());
  const { director } = play;
  const answers = ['more', 'leave'];
  director.wait$.subscribe((wait) => wait?.choices && director.choose(answers.shift()));
  const recorder = recordTrace(director);
  play.start().finish();
  play.run(0.3);
  const later = mixerRig(hub({ at: 1.05 })).director.timeline;
  const { cues, errors } = await replayed(recorder.save(), later, { load: () => clockFile(6) });
  expect([cues, cuesIn(recorder.save())]).toEqual([
    ['a', 'm', 'z'],
    ['a', 'm', 'z'],
  ]);
  expect(largest(errors.slice(0, 50))).toBeLessThan(0.02);
});

test('a choice that was hidden before a trace began, between two plays, is hidden in the replay', async () => {
  const play = rig(hub({ timeout: 0.1 })).start();
  play.finish();
  play.director.hideChoice('leave');
  const recorder = recordTrace(play.director);
  play.start().run(2);
  expect(choicesIn(recorder.save())).toMatchObject([{ name: 'more' }]);
  await expectExact(recorder.save(), play.director.timeline);
});

test('a trace is of version 1 until it holds something that the first release would replay wrongly', () => {
  const play = rig({ ...SLOW, tracks: [dialogue([{ at: 0, duration: 2, text: 'Well.' }])] });
  const recorder = recordTrace(play.director);
  play.start().run(0.1);
  expect(recorder.save().version).toBe(1);
  play.director.skipLine();
  play.step();
  expect(recorder.save().version).toBe(2);
});
