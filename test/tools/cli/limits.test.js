import { truncateSync } from 'node:fs';
import { compileTimeline } from 'twopop';
import { loadTimeline } from 'twopop/audio';
import { expect, test } from 'vitest';
import { documentOf, json, listing, twopop, workIn } from './folder.js';

const withData = (data) =>
  `{ "version": 1, "tracks": [{ "type": "cue", "cues": [{ "at": 0, "name": "a", "data": ${data} }] }] }`;

test.each([
  ['nesting', withData('['.repeat(100_000)), /a\.json:1:\d+: error: .* nested deeper here than the limit of 100/],
  ['values', withData(`[${'0,'.repeat(4_000_000)}0]`), /more values than the limit of 4000000/],
  ['tracks', documentOf({ tracks: Array(20_001).fill(0) }), /20001 tracks, and the limit is 20000/],
  ['a render', documentOf({ duration: 6000, dilation: [{ at: 0, dilation: 16 }] }), /longer than 24 hours/],
  ['a duration', documentOf({ duration: 1e9 }), /a\.json:3:15: error: duration is 1000000000\. .* 100 hours/],
  [
    'a time',
    documentOf({ tracks: [{ type: 'cue', cues: [{ at: 360001, name: 'a' }] }] }),
    /tracks\[0\] lasts until 360001 s/,
  ],
])('past the limit on %s, nothing is rendered', async (_, content, message) => {
  workIn({ 'a.json': content });
  expect(await twopop('render a.json -o out.wav')).toMatchObject({ status: 1, err: expect.stringMatching(message) });
  expect(listing()).toEqual(['a.json']);
});

test.each(['check', 'import'])('%s refuses a file of 4 GB', async (command) => {
  workIn({ 'a.json': '{' });
  truncateSync('a.json', 2 ** 32);
  expect(await twopop(`${command} a.json`)).toMatchObject({ status: 1, err: expect.stringContaining('64 MB') });
});

test('brackets and commas in text and comments count towards no limit', async () => {
  const many = '['.repeat(200);
  workIn({ 'a.json': withData(`/* ${many} */ // ${many} "\r"\\"${many}"`) });
  expect(await json('check a.json')).toMatchObject({ ok: true, problems: [] });
});

test('the loader has the same limits', async () => {
  await expect(loadTimeline(`data:application/json,${'['.repeat(101)}`)).rejects.toThrow('nested deeper');
  expect(compileTimeline(documentOf({ duration: 360000 })).duration).toBe(360000);
});

test.each([
  ['in a small track are all listed', 300, { at: 0 }, 300],
  ['of the schema stop at the first in a huge track', 300_000, { at: 0 }, 1],
  ['of time stop at a thousand', 5000, { at: 'x', name: 'a' }, 1000],
])('errors %s', (_, count, cue, expected) => {
  const compile = () => compileTimeline(documentOf({ tracks: [{ type: 'cue', cues: Array(count).fill(cue) }] }));
  expect(compile).toThrow(expect.objectContaining({ problems: expect.objectContaining({ length: expected }) }));
});
