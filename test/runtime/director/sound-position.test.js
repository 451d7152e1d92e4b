import { polledClock } from 'twopop';
import { mediaClock } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { stubGestures, VirtualElement } from '../../adapters/engines/virtual-page.js';
import { cueTrack, largest, rig, timelineOf } from '../../support/play.js';

const jumps = (...pairs) => ({ type: 'jump', jumps: pairs.map(([at, goTo]) => ({ at, goTo })) });
const ask = (at, targets, more) => ({
  type: 'wait',
  waits: [{ name: 'ask', at, choices: Object.entries(targets).map(([name, goTo]) => ({ name, goTo })), ...more }],
});

/** An engine that plays one recording of the whole story. It takes `seekMs` to make a seek, and plays on meanwhile. */
function onEngine(fields, { seekMs = 0, stepMs = 0 } = {}) {
  const timeline = timelineOf(fields);
  const engine = { nowMs: 5000, ms: 0, dilation: 1, isPlaying: false, seeks: [], pending: undefined };
  const land = () => {
    if (engine.nowMs >= engine.pending?.at) [engine.ms, engine.pending] = [engine.pending.ms, undefined];
  };
  engine.advance = (ms) => {
    engine.nowMs += ms;
    if (engine.isPlaying) engine.ms = Math.min(1000 * timeline.duration, engine.ms + ms / engine.dilation);
    land();
  };
  const audio = polledClock({
    positionMs: () => (stepMs ? engine.ms - (engine.ms % stepMs) : engine.ms),
    durationMs: () => 1000 * timeline.duration,
    play: () => (engine.isPlaying = true),
    pause: () => (engine.isPlaying = false),
    seek(ms) {
      engine.seeks.push(ms / 1000);
      engine.pending = { ms, at: engine.nowMs + seekMs };
      land();
    },
    setDilation: (dilation) => (engine.dilation = dilation),
  });
  const play = rig(timeline, { audio }, engine).start();
  return Object.assign(play, { engine, audio, heard: () => engine.ms / 1000 });
}

async function onElement(fields) {
  stubGestures();
  const element = new VirtualElement();
  const audio = mediaClock(element);
  const play = rig(fields, { audio }, element).start();
  await Promise.resolve();
  return Object.assign(play, { audio, heard: () => element.currentTime });
}

const codesOf = (play) => play.codes.filter((code) => !['unreachable-branch', 'endless-loop'].includes(code));

function expectInStep(play, storyTime) {
  expect([play.last.driver, codesOf(play)]).toEqual(['audio', []]);
  expect(Math.abs(play.last.storyTime - storyTime)).toBeLessThan(0.25);
  expect(Math.abs(play.last.storyTime - play.heard())).toBeLessThan(0.03);
}

describe.each([
  ['an engine', onEngine],
  ['an engine that is slow to seek', (fields) => onEngine(fields, { seekMs: 80 })],
  ['an engine with a coarse position', (fields) => onEngine(fields, { stepMs: 40 })],
  ['a media element', onElement],
])('%s', (_, open) => {
  test('is sent to where each jump lands, and the cues that are jumped over do not fire', async () => {
    const play = await open({ duration: 9, tracks: [jumps([1, 6], [7, 3], [4, 8]), cueTrack(0.5, 2, 3, 5, 6, 8.5)] });
    play.run(1.6);
    expectInStep(play, 6.6);
    play.run(1.1);
    expectInStep(play, 3.7);
    expect(play.audio.getSourcePlayPosition(play.director.playingId)).toBeCloseTo(play.last.storyTime, 2);
    play.finish();
    expect([play.names, codesOf(play)]).toEqual(['aecf', []]);
  });

  test.each([1.05, 1.2])('stays in step over a short jump to %d s', async (goTo) => {
    const play = await open({ duration: 9, tracks: [jumps([1, goTo])] });
    play.run(2);
    expectInStep(play, 1 + goTo);
  });

  test('stops at a question, goes to the answer, and comes back to the question from the end of its file', async () => {
    const play = await open({ duration: 9, tracks: [ask(1, { again: 8, leave: 1 }), jumps([9, 'ask'])] });
    for (let round = 0; round < 2; round++) {
      play.run(2);
      expect([play.last.state, play.last.storyTime]).toEqual(['waiting', 1]);
      play.director.choose('again');
      play.run(0.6);
      expectInStep(play, 8.6);
    }
    play.run(1);
    play.director.choose('leave');
    play.run(0.6);
    expectInStep(play, 1.6);
  });

  test.each([undefined, 0.2])(
    'repeats a question after a jump, and leaves it with the crossfade %s',
    async (crossfade) => {
      const play = await open({
        duration: 9,
        tracks: [jumps([0.5, 4], [3.5, 9]), ask(4.5, { on: 1 }, { to: 5.5, crossfade })],
      });
      while (play.step().storyTime < 5.4);
      while (play.step().storyTime > 4.9);
      play.run(0.5);
      expectInStep(play, 5);
      play.director.choose('on');
      play.run(1.2);
      expectInStep(play, crossfade ? 2.2 : 1.7);
    },
  );

  test('gets the slow motion of the place that it lands in', async () => {
    const dilation = [
      { from: 2, to: 3, speed: 0.25 },
      { from: 5, to: 7, speed: 0.5 },
    ];
    const play = await open({ duration: 9, dilation, tracks: [jumps([1, 6])] });
    play.run(2);
    expectInStep(play, 6.5);
    play.run(2);
    expectInStep(play, 8);
  });

  test('follows a seek to another branch, and a restored snapshot', async () => {
    const play = await open({ duration: 9, tracks: [ask(1, { near: 2, far: 6 }), jumps([5, 9])] });
    play.run(1.5);
    play.director.choose('far');
    play.run(0.5);
    const snapshot = play.director.save();
    play.director.seek(3);
    play.run(0.6);
    expectInStep(play, 3.6);
    play.director.restore(snapshot);
    play.run(0.6);
    expectInStep(play, 7.1);
  });

  test('is sent to the right place after it has played past a jump with no frames', async () => {
    const play = await open({ duration: 9, tracks: [jumps([1, 5]), cueTrack(2, 5.5)] });
    play.run(0.5);
    play.step(2000);
    play.run(0.6);
    expectInStep(play, 7.1);
    expect(play.names).toBe('b');
  });
});

test('an engine gets one seek for each jump, and none for an answer that goes straight on', () => {
  const play = onEngine({ duration: 9, tracks: [ask(1, { on: 1, far: 3 }), jumps([2, 8])] });
  play.director.play({ choices: ['on'] });
  play.finish();
  expect(play.engine.seeks).toEqual([expect.closeTo(8, 1)]);
  const moves = play.frames.slice(1).map((frame) => frame.delta);
  expect(largest(moves)).toBeLessThan(0.02);
});

test('an engine that cannot seek gives a warning, and sets the pace of the picture through the jumps', () => {
  const clock = { nowMs: 0, advance: (ms) => (clock.nowMs += ms) };
  const play = rig(
    { duration: 9, tracks: [jumps([1, 8])] },
    { audio: polledClock({ positionMs: () => clock.nowMs }) },
    clock,
  );
  expect(play.start().finish()).toBeCloseTo(2, 1);
  expect(codesOf(play)).toEqual(['not-looped']);
});
