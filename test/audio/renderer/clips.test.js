import { renderAudio } from 'twopop/audio';
import { expect, test } from 'vitest';
import { Renderer } from '../../../lib/audio/renderer/renderer.ts';
import { timelineOf } from '../../support/play.js';
import { mono, render } from '../../support/render.js';

// At 1000 Hz a frame is a millisecond, so every sample here can be worked out on paper.
const files = {
  count: mono([1, 2, 3, 4, 5], 1000),
  ones: mono(Array(20).fill(1), 1000),
  pair: { sampleRate: 1000, channels: [Float32Array.of(1, 2), Float32Array.of(-1, -2)] },
};
const track = (clips, fields) => ({
  type: 'audio',
  clips: [clips].flat().map((clip) => ({ src: 'count', at: 0, ...clip })),
  ...fields,
});
const mix = async (fields, options) =>
  (await render(fields, files, { sampleRate: 1000, limiter: false, ...options })).map((samples) => [...samples]);
const left = async (clips, fields) => (await mix({ tracks: [track(clips)], ...fields }))[0];
const near = (values) => values.map((value) => expect.closeTo(value, 5));

test('a clip lands on its sample, with no latency, and mono goes to both channels at unit gain', async () => {
  expect(await mix({ tracks: [track({ at: 0.002 })] })).toEqual(Array(2).fill([0, 0, 1, 2, 3, 4, 5]));
  expect(await left({})).toEqual([1, 2, 3, 4, 5]);
});

test('clips that overlap add up, and stereo stays stereo', async () => {
  expect(await mix({ tracks: [track([{ src: 'pair', at: 0.001 }, {}])] })).toEqual([
    [1, 3, 5, 4, 5],
    [1, 1, 1, 4, 5],
  ]);
});

test('offset and duration trim a clip, and the timeline cuts it off', async () => {
  expect(await left({ offset: 0.001, duration: 0.003 }, { duration: 0.005 })).toEqual([2, 3, 4, 0, 0]);
  expect(await left({}, { duration: 0.003 })).toEqual([1, 2, 3]);
  expect(await left({ offset: 1 }, { duration: 0.002 })).toEqual([0, 0]);
});

test('the gains of a clip and its track add, in decibels', async () => {
  const [samples] = await mix({ tracks: [track({ gainDb: -26 }, { gainDb: 6 })] });
  expect(samples).toEqual(near([0.1, 0.2, 0.3, 0.4, 0.5]));
});

test('fades are linear, or of equal power so that two make a crossfade', async () => {
  const clip = { src: 'ones', duration: 0.007, fadeIn: 0.004, fadeOut: 0.002 };
  expect(await left(clip)).toEqual([0, 0.25, 0.5, 0.75, 1, 1, 0.5]);
  expect((await left({ ...clip, fadeCurve: 'equal-power' }))[2]).toBeCloseTo(Math.SQRT1_2, 6);
});

test('a loop repeats the file or a part of it, and can fade out with the timeline', async () => {
  expect(await left({ loop: true, offset: 0.003, duration: 0.008 })).toEqual([4, 5, 1, 2, 3, 4, 5, 1]);
  expect(await left({ loop: { from: 0.001, to: 0.003 } }, { duration: 0.008 })).toEqual([1, 2, 3, 2, 3, 2, 3, 2]);
  expect((await left({ src: 'ones', loop: true, fadeOut: 0.004 }, { duration: 0.05 })).slice(-5)).toEqual([
    1, 1, 0.75, 0.5, 0.25,
  ]);
});

test('a solo silences the other stems, and a mute wins over it', async () => {
  const first = async (...switches) =>
    (await mix({ tracks: switches.map((fields, i) => track({ offset: i / 1000 }, fields)) }))[0][0];
  expect(await first({}, { mute: true }, {})).toBe(1 + 3);
  expect(await first({}, { solo: true }, { solo: true, mute: true })).toBe(2);
});

test('a triggered clip starts on its mapped instant, and plays at normal speed', async () => {
  const fields = {
    duration: 0.003,
    dilation: [{ at: 0, dilation: 3 }],
    tracks: [track({ at: 0.001 }, { mode: 'trigger' })],
  };
  expect((await mix(fields))[0]).toEqual([0, 0, 0, 1, 2, 3, 4, 5, 0]);
});

test('5.1 is mixed down, and a NaN in a file is silence', async () => {
  const channels = [1, 2, 4, 100, 8, NaN].map((sample) => Float32Array.of(sample));
  const result = await render(
    { tracks: [track({})] },
    { count: { sampleRate: 1000, channels } },
    { sampleRate: 1000, limiter: false },
  );
  expect(result.map(([sample]) => sample)).toEqual(near([1 + 12 * Math.SQRT1_2, 0]));
});

test('a timeline with no audio renders silence of its running time', async () => {
  expect(await mix({ duration: 0.002, dilation: [{ at: 0, dilation: 2 }] })).toEqual(Array(2).fill([0, 0, 0, 0]));
});

test('a file that cannot be had is an error that names it', async () => {
  const timeline = timelineOf({ duration: 1, tracks: [track({ src: 'line.ogg' })] });
  await expect(renderAudio(timeline, { load: () => Promise.reject(new Error('ENOENT')) })).rejects.toThrow(
    /"line.ogg" could not be fetched: ENOENT/,
  );
  await expect(renderAudio(timeline, { load: () => ({ channels: [] }) })).rejects.toThrow(
    /"line.ogg".*sampleRate, channels/,
  );
  await expect(renderAudio(timeline, { sampleRate: NaN })).rejects.toThrow(/sample rate/);
});

test.each([350, 3600, 50_000])('%i s into a timeline, at 48 kHz, a clip still lands on its sample', (seconds) => {
  const { duration, map, audio } = timelineOf({
    duration: seconds + 1,
    tracks: [track({ at: seconds + 301 / 48000 })],
  });
  const renderer = new Renderer(
    {
      duration,
      segments: map.segments,
      stems: audio,
      rtpcs: [],
      params: [],
      sources: new Map([['count', mono([1, 2, 3])]]),
    },
    48000,
  );
  const out = [new Float32Array(512), new Float32Array(512)];
  renderer.apply({ kind: 'seek', runningTime: seconds }, 2 ** 33);
  renderer.apply({ kind: 'play' }, 2 ** 33);
  renderer.render(2 ** 33, [out]);
  expect([...out[0].subarray(300, 305)]).toEqual([0, 1, 2, 3, 0]);
});
