import { createMixer, loadTimeline, renderAudio } from 'twopop/audio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { largest, rig, timelineOf } from '../../support/play.js';
import { tone } from '../../support/render.js';
import { steady } from '../../support/scripts.js';
import { clockFile, settle, TestDevice } from '../../support/virtual-device.js';
import { listen, question, RATE, waits } from '../playback/branching.js';

const named = (...numbers) => numbers.map((number) => `f${number}`);
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** Shots of 3 s, in each of which a speaker says the file with the shot's number. */
function film(count, ...tracks) {
  const shot = (index) => ({
    version: 1,
    duration: 3,
    tracks: [
      { type: 'dialogue', lines: [{ at: 0, duration: 1, speaker: 'Ada', text: 'Hi.', audio: `f${index}` }] },
      { type: 'mouth', speaker: 'Ada', target: 'Jaw.open' },
    ],
  });
  const clips = range(0, count).map((index) => ({ src: `s${index}`, at: 3 * index }));
  const documents = Object.fromEntries(clips.map(({ src }, index) => [src, shot(index)]));
  return [{ version: 1, tracks: [{ type: 'sequence', clips }, ...tracks] }, { documents }];
}

/** A `load` that answers only when the test says so. */
function heldFiles() {
  const answers = new Map();
  return {
    asked: [],
    load(src) {
      this.asked.push(src);
      return new Promise((resolve) => answers.set(src, resolve));
    },
    async deliver(files, sound = steady(1)) {
      for (const src of files) answers.get(src)(sound);
      await settle();
    },
  };
}

function heldPlay(timeline, options) {
  const files = heldFiles();
  const device = new TestDevice();
  const mixer = createMixer({ context: device.context, load: (src) => files.load(src), limiter: false });
  const play = rig(timeline, { audio: mixer, bind: { Jaw: { open: 0 } }, ...options }, device);
  onTestFinished(() => play.director.dispose());
  return Object.assign(play, { files, device, mixer });
}

async function started(timeline) {
  const play = heldPlay(timeline).start();
  await play.files.deliver(['f0']);
  play.run(0.5);
  return play;
}

describe('a play of many shots', () => {
  test("asks for the first shot's file alone, starts with it, and then asks for the next few", async () => {
    const play = heldPlay(timelineOf(...film(20))).start();
    await settle();
    expect([play.run(0.1).state, play.files.asked]).toEqual(['loading', ['f0']]);
    await play.files.deliver(['f0']);
    expect(play.run(0.5)).toMatchObject({ state: 'playing', driver: 'audio' });
    expect([play.device.sample, play.codes]).toEqual([1, []]);
    expect(play.files.asked).toEqual(named(0, 1, 2, 3, 4));
    await play.files.deliver(['f2']);
    expect(play.files.asked).toEqual(named(0, 1, 2, 3, 4, 5));
  });

  test('loads the music that a skip would leave playing right after the first shot', async () => {
    const clips = [30, 57].map((at) => ({ src: `theme${at}`, at, loop: true }));
    const play = await started(timelineOf(...film(20, { type: 'audio', name: 'music', carryOn: true, clips })));
    expect(play.files.asked).toEqual(['f0', 'theme57', ...named(1, 2, 3)]);
    await play.files.deliver(['theme57']);
    play.director.skip();
    play.run(0.5);
    expect([play.device.sample, ...play.mixer.carriedSounds.keys()]).toEqual([1, 'music']);
  });

  test('loads both answers to a question before what follows either, and leaves the other branch for last', async () => {
    const play = await started(timelineOf(...film(20, waits(question(3, { near: 3, far: 45 })))));
    expect(play.files.asked).toEqual(named(0, 1, 15, 2, 16));
    play.run(3);
    play.director.choose('far');
    await play.files.deliver(named(1, 15, 2, 16));
    expect(play.files.asked.slice(5)).toEqual(named(17, 18, 19, 3));
  });

  test('asks at once for the file of a shot that it seeks to, and that file joins when it arrives', async () => {
    const play = await started(timelineOf(...film(20)));
    play.director.seek(30);
    expect(play.files.asked.at(-1)).toBe('f10');
    expect(play.run(0.3)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(30.3, 0) });
    expect(play.device.sample).toBe(0);
    await play.files.deliver(['f10'], clockFile(1));
    play.run(0.3);
    expect(play.device.sample).toBeCloseTo(play.last.storyTime - 30, 2);
  });

  test('waits for the shot that it starts in, and for no other', async () => {
    const play = heldPlay(timelineOf(...film(20)));
    play.director.seek(31);
    play.director.seek(30);
    play.start();
    await play.files.deliver(['f10']);
    expect(play.run(0.5)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(30.5, 0) });
    expect(play.device.sample).toBe(1);
  });

  test('asks for a file that is nearly due although earlier ones have stalled, and stops asking at its end', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const play = await started(timelineOf(...film(20)));
    play.step(13_000);
    vi.advanceTimersByTime(500);
    expect(play.files.asked).toEqual(named(...range(0, 6)));
    play.director.stop();
    await play.files.deliver(named(1, 2, 3, 4));
    expect([play.files.asked.length, vi.getTimerCount()]).toEqual([6, 0]);
  });

  test('is loaded whole by preload', () => {
    const { mixer, director, files } = heldPlay(timelineOf(...film(20)));
    const abort = new AbortController();
    mixer.preload(director.timeline, { signal: abort.signal }).catch(() => undefined);
    abort.abort();
    expect(files.asked).toEqual(named(...range(0, 20)));
  });

  test.each(['stretch', 'varispeed', 'trigger', 'realtime'])(
    'sounds in slow motion on a %s stem as if the files that arrive meanwhile had been preloaded',
    async (mode) => {
      const shot = (index) => ({
        version: 1,
        duration: 2,
        tracks: [{ type: 'audio', name: 'bed', mode, clips: [{ src: `f${index}`, at: 0 }] }],
      });
      const clips = range(0, 4).map((index) => ({ src: `s${index}`, at: 2 * index }));
      const documents = Object.fromEntries(clips.map(({ src }, index) => [src, shot(index)]));
      const timeline = timelineOf(
        { dilation: [{ at: 0, dilation: 2 }], tracks: [{ type: 'sequence', clips }] },
        { documents },
      );
      const sound = tone(220, 2, RATE);
      const play = heldPlay(timeline).start();
      await play.files.deliver(['f0'], sound);
      for (const src of named(1, 2, 3)) {
        play.run(0.3);
        await play.files.deliver([src], sound);
      }
      play.run(4);
      const preloaded = await listen(timeline, { mixing: { load: () => sound } });
      preloaded.run(5);
      const heard = ({ device: { output } }) => output.slice(output.findIndex(Boolean)).slice(0, 4.5 * RATE);
      const expected = heard(preloaded);
      expect(largest(heard(play).map((sample, index) => sample - expected[index]))).toBe(0);
    },
  );
});

describe('loadTimeline, with a mouth in each shot,', () => {
  const voice = tone(200, 0.2, RATE);
  const load = (count, options) => loadTimeline(film(count)[0], { ...film(count)[1], ...options });

  test("waits only for the first shot's file, which a mixer does not load again", async () => {
    const files = heldFiles();
    const loader = (src) => (src === 'f0' ? (files.asked.push(src), voice) : files.load(src));
    const timeline = await load(20, { load: loader });
    expect([[...timeline.levels.keys()], timeline.warnings]).toEqual([['f0'], []]);
    const mixer = createMixer({ context: new TestDevice().context, load: loader });
    mixer.prepare(timeline);
    await new Promise((resolve) => setTimeout(resolve, 1));
    expect(files.asked).toEqual(named(0, 1, 2, 3, 4));
  });

  test('goes on to measure the later mouths if no mixer does', async () => {
    const { levels } = await load(4, { load: () => voice });
    await vi.waitFor(() => expect([...levels.keys()]).toEqual(named(0, 1, 2, 3)), { timeout: 20_000 });
  });

  test('leaves no mouth without its levels once the sound has been rendered, as for a video', async () => {
    const abort = new AbortController();
    const timeline = await load(3, { load: () => voice, signal: abort.signal });
    abort.abort();
    await renderAudio(timeline, { load: () => voice, sampleRate: RATE });
    expect([...timeline.levels.keys()]).toEqual(named(0, 1, 2));
  });
});
