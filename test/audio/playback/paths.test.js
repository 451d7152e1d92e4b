import { followChoices } from 'twopop';
import { loadTimeline, renderAudio } from 'twopop/audio';
import { describe, expect, test, vi } from 'vitest';
import { Renderer } from '../../../lib/audio/renderer/renderer.ts';
import { largest, timelineOf } from '../../support/play.js';
import { settle } from '../../support/virtual-device.js';
import { audio, audioLengths, FADE, FILES, jumps, largestStep, listen } from './branching.js';
import { offClock, question, RATE, waits } from './branching.js';

const clock = { src: 'clock', at: 0 };
const fork = (...tracks) => ({ duration: 12, tracks: [waits(question(1, { stay: 1, leave: 10 })), ...tracks] });
const STREAMED = { mixing: { streamAbove: 5 } };

describe.each(['stretch', 'varispeed'])('a %s stem', (mode) => {
  test('takes a jump on the sample, with a crossfade and with no frames drawn', async () => {
    const play = await listen({ duration: 6, tracks: [audio(mode, clock), jumps([0.5, 3], [3.25, 5])] });
    play.step(1500);
    const output = play.output();
    expect(offClock(output, 0, 4000, 0)).toBeLessThan(1e-6);
    expect(offClock(output, 4040, 6000, 3.005)).toBeLessThan(1e-6);
    expect(offClock(output, 6040, 9000, 5.005)).toBeLessThan(1e-6);
    expect(largestStep(output)).toBeLessThan(2.6 / 40);
  });

  test('plays an answer from the first block after it', async () => {
    const play = await listen(fork(audio(mode, clock)));
    play.run(2);
    const answered = play.choose('leave');
    play.step(500);
    expect(largest(play.output().slice(RATE, answered))).toBe(0);
    expect(offClock(play.output(), answered + 40, answered + 3000, 10.005)).toBeLessThan(1e-5);
  });

  test('plays out the pass of a question that repeats, and then jumps', async () => {
    const asked = question(0.5, { leave: 10 }, { to: 1 });
    const play = await listen({ duration: 12, tracks: [waits(asked), audio(mode, clock)] });
    play.run(1.7);
    play.choose('leave');
    play.run(1);
    expect(offClock(play.output(), 1.5 * RATE, 2 * RATE, 0.5)).toBeLessThan(1e-5);
    expect(offClock(play.output(), 2 * RATE + 40, 2.5 * RATE, 10.005)).toBeLessThan(1e-5);
  });
});

test.each(['stretch', 'varispeed', 'trigger', 'realtime'])(
  'on a %s stem, the first clip of an answer keeps its attack, and the other branch is not heard',
  async (mode) => {
    const play = await listen(fork(audio(mode, { src: 'one', at: 1 }, { src: 'short', at: 10 })));
    play.run(2);
    const answered = play.choose('leave');
    play.run(1.5);
    const onset = play.output().findIndex((sample) => sample !== 0);
    expect([0, 1]).toContain(onset - answered);
    expect(play.output().filter((sample) => sample !== 0)).toEqual(Array(800).fill(1));
  },
);

describe('through three questions', () => {
  const talk = (track) => ({
    duration: 30,
    tracks: [
      waits(
        { name: 'hello', at: 0.25 },
        question(1, { on: 9 }),
        question(9.5, { on: 20 }, { to: 9.8 }),
        question(20.3, { back: 2 }),
      ),
      track,
    ],
  });
  function converse(play, between = () => undefined) {
    play.run(1);
    play.director.release();
    const start = play.frame() + 0.25 * RATE;
    for (const name of ['on', 'on', 'back']) {
      play.run(1.5);
      play.choose(name);
      between();
    }
    play.run(1);
    return start;
  }

  test.each([
    ['realtime music', audio('realtime', { src: 'clock', at: 0.5 })],
    ['realtime music with a fade at the end', audio('realtime', { src: 'clock', at: 0.5, fadeOut: 1 })],
    ['streamed music', audio('realtime', { src: 'clock', at: 0.5 }), STREAMED],
    ['music that carries on', { ...audio('realtime', { src: 'clock', at: 0.5 }), carryOn: true }],
    ['a trigger', audio('trigger', { src: 'clock', at: 0.5 })],
  ])('%s goes on unbroken', async (_, track, options) => {
    const play = await listen(talk(track), options);
    const start = converse(play);
    expect(play.director.storyTime).toBeCloseTo(3, 0);
    expect(offClock(play.output(), start, start + 5 * RATE, 0)).toBeLessThan(2e-4);
    expect(play.warnings.slice(play.timeline.warnings.length)).toEqual([]);
  });

  test.each(['realtime', 'trigger'])('%s sound is at the same place after a restart of the worklet', async (mode) => {
    const play = await listen(talk(audio(mode, { src: 'clock', at: 0.5 })));
    const start = converse(play);
    play.device.crash();
    play.run(1);
    const now = play.frame() - 2000;
    expect(play.codes.at(-1)).toBe('audio-restarted');
    expect(offClock(play.output(), now, now + 1000, (now - start) / RATE)).toBeLessThan(5e-4);
  });

  test.each(['realtime', 'trigger'])('a late file of a %s stem joins where it would be by then', async (mode) => {
    let arrive;
    const late = new Promise((resolve) => (arrive = resolve));
    const load = (src) => (src === 'clock' ? late : FILES[src]);
    const track = audio(mode, { src: 'short', at: 0 }, { src: 'clock', at: 0.5 });
    const play = await listen(talk(track), { mixing: { load }, preloads: false, audioTimeout: 0 });
    await settle();
    play.run(0.2);
    const start = converse(play);
    arrive(FILES.clock);
    await settle();
    play.run(1);
    const now = play.frame() - 2000;
    expect(offClock(play.output(), now, now + 1000, (now - start) / RATE)).toBeLessThan(5e-4);
    expect(largestStep(play.output().slice(start))).toBeLessThan(8 / 40);
  });

  test('no file is sent again, and only the clips that are new', async () => {
    const [addSource, setPath] = ['addSource', 'setPath'].map((name) => vi.spyOn(Renderer.prototype, name));
    const clips = [0, 0.5, 9, 20, 2].map((at) => ({ src: at === 20 ? 'one' : 'short', at, duration: 0.1 }));
    converse(await listen(talk(audio('stretch', ...clips))));
    expect(addSource).not.toHaveBeenCalled();
    expect(setPath.mock.calls.map(([{ stems }]) => [...stems[0].changed.keys()])).toEqual([[2], [3], [4, 5]]);
  });
});

test('realtime music that an answer leaves behind plays until then, and fades out', async () => {
  const play = await listen(fork(audio('realtime', { src: 'one', at: 0, loop: true, to: 5, fadeOut: 1 })));
  play.run(3);
  const answered = play.choose('leave');
  play.run(0.5);
  expect(new Set(play.output().slice(0, answered))).toEqual(new Set([1]));
  expect(largest(play.output().slice(answered + FADE))).toBe(0);
  expect(largestStep(play.output())).toBeLessThan(0.03);
});

test('a line that a jump has cut off is not heard or shown in the next branch, on a later visit', async () => {
  const lines = [{ at: 1, duration: 1, text: 'Yes.', audio: 'one' }];
  const tracks = [waits(question(1, { yes: 1, no: 1.5 })), jumps([1.5, 'at1']), { type: 'dialogue', lines }];
  const play = await listen({ duration: 3, tracks });
  play.run(1.2);
  play.choose('yes');
  play.run(1);
  const answered = play.choose('no');
  play.run(0.4);
  expect([largest(play.output()), largest(play.output().slice(answered))]).toEqual([1, 0]);
  expect(followChoices(play.timeline, ['yes', 'no']).lines).toHaveLength(1);
});

test('after a wait that a jump has landed on, nothing of the sound before the jump is heard', async () => {
  const stem = audio('stretch', { src: 'one', at: 0 }, { src: 'short', at: 2 });
  const play = await listen({ duration: 3, tracks: [stem, jumps([0.5, 'go']), waits({ name: 'go', at: 2 })] });
  play.run(1);
  play.director.release();
  const released = play.frame();
  play.run(0.5);
  expect(
    play
      .output()
      .slice(released - 10)
      .filter(Boolean),
  ).toEqual(Array(800).fill(1));
});

test('an answer that leads far into a stream is heard at once, and stops no other stem', async () => {
  const play = await listen(fork(audio('stretch', clock), audio('realtime', { src: 'other', at: 0 })), STREAMED);
  play.run(3);
  const answered = play.choose('leave');
  play.run(1);
  const output = play.output();
  const musicStart = answered - 100 - Math.round(output[answered - 100] * RATE);
  const voice = output.map((sample, frame) => sample - (frame - musicStart) / RATE);
  expect(offClock(voice, answered + 40, answered + 6000, 10.005)).toBeLessThan(1e-4);
});

test("an RTPC's value and its smoothing go on through an answer", async () => {
  const music = { ...audio('realtime', { src: 'one', at: 0, loop: true }), name: 'music' };
  const controls = [
    {
      target: 'music.gainDb',
      curve: [
        { x: 0, y: 0 },
        { x: 1, y: -20 },
      ],
    },
  ];
  const play = await listen({ ...fork(music), rtpcs: [{ name: 'calm', min: 0, max: 1, controls }] });
  play.run(2);
  play.director.rtpc('calm').value = 1;
  play.choose('leave');
  play.run(0.5);
  expect(play.output().at(-1)).toBeCloseTo(0.1, 5);
  expect(largestStep(play.output())).toBeLessThan(0.01);
});

test('the play position is story time', async () => {
  const play = await listen(fork(audio('stretch', clock), jumps([10.5, 4])));
  const position = () => play.mixer.getSourcePlayPosition(play.director.playingId);
  play.run(2);
  play.choose('leave');
  expect(position()).toBe(1);
  for (const [seconds, about] of [
    [0.3, 10.3],
    [0.5, 4.3],
  ]) {
    play.run(seconds);
    expect(position()).toBeCloseTo(about, 0);
    expect(position()).toBeCloseTo(play.device.sample, 3);
  }
});

describe('the picture is with the sound', () => {
  async function answered() {
    const play = await listen(fork(audio('stretch', clock), jumps([3, 11])));
    play.run(1.5);
    play.choose('leave');
    play.run(0.3);
    return play;
  }
  function expectInStep(play, about) {
    expect(play.last).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(about, 0) });
    expect(play.device.sample).toBeCloseTo(play.last.storyTime, 2);
  }

  test('after a seek to another branch, with nothing else heard in between', async () => {
    const play = await answered();
    const sought = play.frame();
    play.director.seek(2.5);
    play.run(0.3);
    expectInStep(play, 2.8);
    expect(offClock(play.output(), sought + 40, sought + 1000, 2.505)).toBeLessThan(1e-5);
    expect(largestStep(play.output().slice(sought - 100))).toBeLessThan(8 / 40);
    play.run(0.5);
    expectInStep(play, 11.3);
  });

  test('after a restart of the worklet', async () => {
    const play = await answered();
    play.device.crash();
    play.run(0.7);
    expectInStep(play, 11);
  });

  test('when it returns after the story has gone to another branch without it', async () => {
    const play = await answered();
    await play.device.context.suspend();
    play.run(0.5);
    expect(play.last.driver).toBe('fallback');
    play.director.seek(2.9);
    play.run(0.2);
    await play.device.context.resume();
    play.run(0.5);
    expectInStep(play, 11.6);
  });

  test('after a late file has corrected the times of the branch that is playing', async () => {
    let arrive;
    const late = new Promise((resolve) => (arrive = resolve));
    const load = (src) => (src === 'short' ? late : FILES[src]);
    const line = { id: 'reply', at: 11, text: 'A reply whose length is guessed.', audio: 'short' };
    const fields = fork(audio('stretch', clock), { type: 'dialogue', lines: [line] }, jumps(['reply.end', 3], [9, 20]));
    const timeline = await loadTimeline({ version: 1, ...fields, duration: 20 }, { load, measureTimeout: 0 });
    const play = await listen(timeline, { mixing: { load }, preloads: false, audioTimeout: 0 });
    await settle();
    play.run(1.5);
    play.choose('leave');
    play.run(0.3);
    arrive(FILES.short);
    await settle();
    play.run(0.4);
    expectInStep(play, 10.7);
    play.run(0.8);
    expectInStep(play, 3.4);
  });

  test('in a new revision of the timeline, also in a file that only a later answer plays', async () => {
    const fields = (gainDb) =>
      fork(audio('stretch', { ...clock, to: 1, gainDb }, { src: 'other', at: 10, offset: 10 }));
    const play = await listen(fields(-6));
    play.run(0.5);
    play.director.takeControl({}).setTimeline(timelineOf(fields(0), { audioLengths }));
    play.run(0.3);
    expectInStep(play, 0.8);
    play.run(1);
    play.choose('leave');
    play.run(0.5);
    expectInStep(play, 10.5);
  });
});

describe('renderAudio', () => {
  const fields = {
    duration: 6,
    dilation: [{ from: 4.1, to: 4.3, speed: 0.5 }],
    tracks: [
      waits(question(0.5, { a: 1, b: 4 }, { default: 'b' }), question(4.5, { c: 5.5, d: 1.25 })),
      jumps([1.5, 5]),
      ...['stretch', 'varispeed', 'realtime'].map((mode) => audio(mode, { ...clock, gainDb: -30 })),
      audio('trigger', ...[0.4, 1.3, 3, 4.2, 5.6].map((at) => ({ src: 'short', at }))),
    ],
  };
  const render = async (choices) => {
    const options = { load: (src) => FILES[src], sampleRate: RATE, limiter: false, choices };
    return (await renderAudio(timelineOf(fields, { audioLengths }), options)).channels[0];
  };

  test.each([[['a']], [['b', 'c']], [['b', 'd']]])(
    'gives the samples of a play with the choices %j',
    async (choices) => {
      const play = await listen(fields, { choices });
      play.finish();
      const rendered = await render(choices);
      expect(largest([...rendered])).toBeGreaterThan(1);
      expect(Float32Array.from(play.output().slice(0, rendered.length))).toEqual(rendered);
    },
  );

  test('takes the defaults where no choices are given', async () => {
    expect(await render()).toEqual(await render(['b', 'c']));
  });

  test('rejects a choice that its question does not offer', async () => {
    await expect(render(['c'])).rejects.toThrow('The wait "at0.5" has no choice "c".');
  });
});
