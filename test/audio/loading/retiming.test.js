import { createMixer, loadTimeline, renderAudio } from 'twopop/audio';
import { recordTrace, replayTrace } from 'twopop/qa';
import { expect, test } from 'vitest';
import { rewinds, rig } from '../../support/play.js';
import { settle, TestDevice } from '../../support/virtual-device.js';

/** The guess for the line is 1 s, and its recording lasts 3 s. */
const DOCUMENT = {
  version: 1,
  tracks: [
    { type: 'dialogue', lines: [{ id: 'no', at: 0, text: 'Nooo!', audio: 'no' }] },
    {
      type: 'cue',
      cues: [
        { at: 0, name: 'a' },
        { at: 'no.end', name: 'b' },
        { at: 'no.end+1', name: 'c' },
      ],
    },
  ],
};
const RECORDING = { sampleRate: 8000, channels: [new Float32Array(24000).fill(0.5)] };

/** Loads the document while its file fails or, if it is `slow`, hangs. `recover` ends that. */
async function setUp({ slow = false, document = DOCUMENT, recording = RECORDING } = {}) {
  let isUp = false;
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const load = () => (isUp || slow ? arrival : Promise.reject(new Error('503')));
  const timeline = await loadTimeline(document, { load, measureTimeout: slow ? 0 : 20 });
  const device = new TestDevice();
  const mixer = createMixer({ context: device.context, load });
  const play = rig(timeline, { audio: mixer, audioTimeout: 0.2 }, device);
  await settle();
  const recover = () => ((isUp = true), arrive(recording), settle());
  const secondsHeard = () => device.output.filter((sample) => sample > 0.25).length / 8000;
  const cueTimes = () => play.cues.map(({ name, at }) => `${name}${at}`).join(' ');
  return { timeline, load, mixer, play, recover, secondsHeard, cueTimes };
}

test('the first play after a missing line has come back has all of it, once, and the cues that follow it', async () => {
  const { timeline, play, recover, secondsHeard, cueTimes } = await setUp();
  expect(timeline).toMatchObject({ duration: 2, warnings: [{ code: 'fetch-failed' }] });
  await recover();
  play.start();
  await settle();
  play.finish();
  expect([secondsHeard(), cueTimes()]).toEqual([expect.closeTo(3, 2), 'a0 b3 c4']);
  expect(play.codes).toEqual([]);
  expect(timeline).toMatchObject({ duration: 4, lines: [{ end: 3 }], warnings: [] });
});

test('a preload corrects the timeline, and the next play has no warning and loops over all of it', async () => {
  const { timeline, mixer, play, recover, cueTimes } = await setUp();
  play.director.loop = true;
  await recover();
  expect([await mixer.preload(timeline), timeline.duration]).toEqual([[], 4]);
  play.start().run(5);
  expect([cueTimes(), play.codes]).toEqual(['a0 b3 c4 a0', []]);
});

test('a file that was slower than measureTimeout corrects a play that is still within the line', async () => {
  const { play, recover, cueTimes } = await setUp({ slow: true });
  play.start().run(0.7);
  await recover();
  play.finish();
  expect([cueTimes(), rewinds(play.frames), play.last.driver]).toEqual(['a0 b3 c4', 0, 'audio']);
  expect(Math.max(...play.frames.map(({ delta }) => delta))).toBeLessThan(0.05);
});

test('a play that has passed the guessed end repeats no cue, and the next play is right', async () => {
  const { play, recover, cueTimes } = await setUp({ slow: true });
  play.start().run(1.6);
  await recover();
  play.finish();
  play.start().finish();
  expect(cueTimes()).toBe('a0 b1 c4 a0 b3 c4');
});

const withTrack = (track) => ({ ...DOCUMENT, tracks: [...DOCUMENT.tracks, track] });

test('a play that has passed a cue which the correction moves plays the rest of the line, and that cue once', async () => {
  const document = withTrack({ type: 'cue', cues: [{ at: 'no.start+20%', name: 'early' }] });
  const { play, recover, cueTimes, secondsHeard } = await setUp({ slow: true, document });
  play.start().run(0.7);
  const { storyTime } = play.last;
  await recover();
  play.finish();
  expect([cueTimes(), rewinds(play.frames)]).toEqual(['a0 early0.2 b3 c4', 0]);
  expect(secondsHeard()).toBeGreaterThan(3 - storyTime - 0.2);
});

test('a play keeps its place in a later line that the correction moves', async () => {
  const document = withTrack({ type: 'dialogue', lines: [{ at: 'no.end', text: 'Yes.', duration: 2 }] });
  const { play, recover } = await setUp({ slow: true, document });
  const { storyTime } = play.start().run(1.7);
  await recover();
  expect(play.step(0).storyTime).toBeCloseTo(storyTime + 2, 6);
});

test('a play that is past the end of a line that turns out shorter fires the cue at that end', async () => {
  const recording = { sampleRate: 8000, channels: [new Float32Array(2000)] };
  const { play, recover, cueTimes } = await setUp({ slow: true, recording });
  play.start().run(0.9);
  await recover();
  play.finish();
  expect(cueTimes()).toBe('a0 b0.25 c1.25');
});

test('a play that stands at a wait which the correction moves stays at that wait', async () => {
  const document = withTrack({ type: 'wait', waits: [{ name: 'answer', at: 'no.end' }] });
  const { play, recover } = await setUp({ slow: true, document });
  expect(play.start().run(2)).toMatchObject({ state: 'waiting', storyTime: 1 });
  await recover();
  expect(play.run(0.5)).toMatchObject({ state: 'waiting', storyTime: 3 });
});

test('a save that is restored before the file arrives goes on from the same place in the line', async () => {
  const { play, recover, cueTimes } = await setUp({ slow: true });
  const earlier = rig(await loadTimeline(DOCUMENT, { load: () => RECORDING })).start();
  earlier.run(1.5);
  play.director.restore(earlier.director.save());
  await recover();
  expect(play.start().last.storyTime).toBeCloseTo(1.5, 6);
  await settle();
  play.finish();
  expect(cueTimes()).toBe('b3 c4');
});

test('a render tries a missing file again, and has its true length', async () => {
  const { timeline, load, recover } = await setUp();
  await recover();
  expect((await renderAudio(timeline, { load, sampleRate: 8000 })).channels[0]).toHaveLength(4 * 8000);
});

/** Replays a trace on the timeline with the true length. Gives its cues. */
async function replayOnTrueTimeline(recorder) {
  const timeline = await loadTimeline(DOCUMENT, { load: () => RECORDING });
  const { director, frames } = await replayTrace(JSON.stringify(recorder.save()), timeline);
  const cues = [];
  director.cue$.subscribe(({ name, at }) => cues.push(`${name}${at}`));
  Array.from(frames);
  return cues.join(' ');
}

test('a trace of a play that was corrected under way replays with the same cues', async () => {
  const { play, recover } = await setUp({ slow: true });
  const recorder = recordTrace(play.director);
  play.start().run(0.7);
  await recover();
  play.run(0.1);
  await settle();
  play.finish();
  expect(await replayOnTrueTimeline(recorder)).toEqual('a0 b3 c4');
});

test('a trace of a play that ended on the guess is not replayed on the true times', async () => {
  const { play, recover } = await setUp({ slow: true });
  const recorder = recordTrace(play.director);
  play.start().finish();
  await recover();
  play.run(0.1);
  await expect(replayOnTrueTimeline(recorder)).rejects.toThrow(/cinematic of 2\.000 s/);
});

test('a play that starts on a length that is still guessed warns of it', async () => {
  const { play } = await setUp({ slow: true });
  play.start().finish();
  expect(play.warnings.map(({ message }) => message).join()).toContain('measureTimeout');
});
