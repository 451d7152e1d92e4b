import { loadTimeline } from 'twopop/audio';
import { expect, test } from 'vitest';
import { documentOf, twopop, workIn } from '../tools/cli/folder.js';
import { cueTrack, rig, timelineOf } from '../support/play.js';
import { tone, wavBytes } from '../support/render.js';

const wind = (clip, track) => ({ type: 'audio', clips: [{ src: 'wind.wav', at: 0, loop: true, ...clip }], ...track });
const idle = (clip) => ({ type: 'animation', clips: [{ clip: 'Idle', at: 0, loop: true, ...clip }] });
const lengths = { audioLengths: { 'wind.wav': 3 }, animations: [{ name: 'Idle', duration: 2 }] };

test.each([
  ['an audio loop', [wind()], 3],
  ['a loop of a part of a file', [wind({ loop: { from: 1, to: 2.5 } })], 2.5],
  ['an animation loop at half speed', [idle({ speed: 0.5 })], 4],
  ['two loops and a cue at the start', [idle(), wind(), cueTrack(0)], 3],
])('a document with only %s lasts one pass, with no warning', (_, tracks, duration) => {
  const timeline = timelineOf({ tracks }, lengths);
  expect([timeline.duration, timeline.warnings]).toEqual([duration, []]);
  expect(rig(timeline).start().finish()).toBeCloseTo(duration, 1);
});

test('a loop does not lengthen a document that has a length', () => {
  expect(timelineOf({ tracks: [wind(), idle(), cueTrack(0.5)] }, lengths).duration).toBe(0.5);
  expect(timelineOf({ duration: 0, tracks: [wind()] }, lengths).duration).toBe(0);
});

test.each([
  ['starts at the end', [wind({ at: 2 })], lengths, 2],
  ['has an unknown length', [idle()], {}, 0],
])('a loop that %s never plays, and a warning says so', (_, tracks, options, duration) => {
  expect(timelineOf({ tracks }, options)).toMatchObject({
    duration,
    warnings: [{ code: 'unreachable-clip', message: expect.stringContaining('a "duration"') }],
  });
});

test('loadTimeline measures a loop only if nothing else gives a length', async () => {
  const loaded = [];
  const load = async (src) => (loaded.push(src), wavBytes(tone(200, 1.5, 8000)));
  expect((await loadTimeline(documentOf({ tracks: [wind(), cueTrack(1)] }), { load })).duration).toBe(1);
  expect(loaded).toEqual([]);
  expect((await loadTimeline(documentOf({ tracks: [wind()] }), { load })).duration).toBe(1.5);
});

test('check passes a lone loop with the length of its file, and warns of one that never plays', async () => {
  const [a, b] = [0, 2].map((at) => documentOf({ tracks: [wind({ at })] }));
  workIn({ 'a.json': a, 'b.json': b, 'wind.wav': tone(200, 1.5, 8000) });
  expect(await twopop('check a.json --strict')).toMatchObject({ status: 0, out: expect.stringContaining('1.5') });
  expect(JSON.stringify(await twopop('check b.json'))).toContain('never plays');
});
