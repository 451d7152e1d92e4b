import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tone } from '../../../support/render.js';
import { audioTrack, documentOf, json, listing, sound, text, twopop, workIn } from '../folder.js';
import { model, slide } from '../models.js';

const sequence = (...clips) => ({ type: 'sequence', clips });
const cues = (...times) => ({ type: 'cue', cues: times.map((at) => ({ at, name: 'go' })) });
const playing = (...sources) => documentOf({ tracks: [sequence(...sources.map((src) => ({ src, at: 0 })))] });
const TALK = documentOf({
  tracks: [
    { type: 'dialogue', speaker: 'Speaker', lines: [{ id: 'warn', at: 0.1, text: 'Down!', audio: 'warn.wav' }] },
  ],
});
const NESTED = {
  'a.json': documentOf({ tracks: [sequence({ id: 'act', src: 'acts/one.json', at: 0.2 }), cues('act/s2/warn.end')] }),
  'acts/one.json': documentOf({
    tracks: [
      sequence(
        { id: 's1', src: '../shots/talk.json', at: 0, cast: { Speaker: 'Ada' } },
        { id: 's2', src: '../shots/talk.json', at: 's1.end' },
      ),
    ],
  }),
  'shots/talk.json': TALK,
  'shots/warn.wav': tone(440, 0.2),
};

/** The text that starts at a problem's line and column. */
function textAt({ file, line, column }) {
  const lines = text(file).split('\n');
  return lines[line - 1].slice(column - 1).replace(/,$/, '');
}

test('check sums up nested shots, and measures the lines in them', async () => {
  workIn(NESTED);
  const { status, problems, summaries } = await json('check a.json --strict');
  expect([status, problems]).toEqual([0, []]);
  expect(summaries[0]).toMatchObject({
    storySeconds: 0.8,
    shots: [
      { id: 'act', src: 'acts/one.json', at: 0.2, end: 0.8 },
      { id: 'act/s1', src: 'shots/talk.json', at: 0.2, end: 0.5 },
      { id: 'act/s2', at: 0.5 },
    ],
    lines: [
      { shot: 'act/s1', speaker: 'Ada', at: 0.3, sources: ['shots/warn.wav'], peakDb: expect.any(Number) },
      { shot: 'act/s2', speaker: 'Speaker', at: 0.6 },
    ],
  });
  expect((await twopop('check a.json')).out).toMatch(/3 shots[^]*0\.200 +0\.500 +act\/s1: shots\/talk\.json/);
});

test('one run lists the problems of every shot at their own lines, and none that only follows from another', async () => {
  workIn({
    'a.json': documentOf({
      fsp: 24,
      tracks: [
        sequence(
          { id: 's1', src: 'shots/typos.json', at: 0 },
          { id: 's2', src: 'shots/gone.json', at: 's1.end' },
          { id: 's3', src: 'shots/syntax.json', at: 's2/warn.end' },
          { id: 's4', src: 'shots/sound.json', at: 's3.end' },
          ...Array.from({ length: 30 }, () => ({ src: 'shots/gone.json', at: 9 })),
        ),
        cues('s3/warn', 's4/nowhere'),
      ],
    }),
    'shots/typos.json': documentOf({
      tracks: [{ type: 'property', target: 'Box.x', keys: [{ at: 1, value: 0, ease: 'linaer' }] }, cues('later')],
    }),
    'shots/syntax.json': '{\n  "version": 1,\n  "tracks": nope\n}',
    'shots/sound.json': `{ "version": 1, "duration": 1,\n"duration": 1, "tracks": [{ "type": "audio", "clips": [{ "at": 0, "src":\n"lost.wav"\n}] }] }`,
  });
  const { status, problems, summaries } = await json('check a.json');
  expect([status, summaries]).toEqual([1, []]);
  expect(problems.map((problem) => [problem.file, problem.code, textAt(problem).slice(0, 17)])).toEqual([
    ['a.json', 'invalid', '24'],
    ['a.json', 'missing-shot', '"shots/gone.json"'],
    ['a.json', 'invalid', '"s4/nowhere"'],
    [join('shots', 'typos.json'), 'invalid', '"linaer"'],
    [join('shots', 'typos.json'), 'invalid', '"later"'],
    [join('shots', 'syntax.json'), 'invalid', 'nope'],
    [join('shots', 'sound.json'), 'repeated-field', '"duration": 1, "t'],
    [join('shots', 'sound.json'), 'missing-audio', '"lost.wav"'],
  ]);
  expect(problems.at(-1).message).toMatch(/^tracks\[0\]\.clips\[0\]\.src is "lost\.wav"\..*no shots.lost\.wav/);
});

test('a language that only a shot has is checked, and its warning names the file once', async () => {
  const lines = [
    { id: 'a', at: 0, duration: 1, text: { en: 'Yes', de: 'Ja' } },
    { id: 'b', at: 1, duration: 1, text: { en: 'No' } },
  ];
  workIn({
    'a.json': playing('b.json'),
    'b.json': documentOf({ language: 'en', tracks: [{ type: 'dialogue', lines }] }),
  });
  expect((await twopop('check a.json')).err).toMatch(/^b\.json:3:\d+: warning: There is no text in "de" for "b"/);
});

test.each([
  ['a circle', { 'b.json': playing('a.json') }, /"b\.json" contains "a\.json" contains "b\.json"/],
  ['another host', { 'b.json': playing('https://shots.invalid/c.json') }, /only files on this disk/],
  ['a file of secrets', { 'b.json': playing('.env'), '.env': 'TOKEN=made-up' }, /may hold secrets/],
  ['a folder', { 'b.json': playing('c'), 'c/d': '' }, /c is not a file\. Name a document/],
  ['a list', { 'b.json': '[]' }, /A document is an object/],
  [
    'nesting that multiplies',
    Object.fromEntries(
      Array.from({ length: 30 }, (_, depth) => [
        depth === 0 ? 'b.json' : `${depth}.json`,
        depth === 29 ? documentOf({ duration: 1 }) : playing(`${depth + 1}.json`, `${depth + 1}.json`),
      ]),
    ),
    /more than 20000 tracks/,
  ],
])('a shot that is %s is one error, and nothing is written', async (_, files, message) => {
  workIn({ 'a.json': playing('b.json'), ...files });
  const { status, problems } = await json('render a.json -o out.wav');
  expect({ status, problems }).toMatchObject({ status: 1, problems: [{ message: expect.stringMatching(message) }] });
  expect(listing()).not.toContain('out.wav');
});

test('render plays the audio of shots, and no output replaces a shot or its audio', async () => {
  workIn(NESTED);
  await twopop('render a.json -o out.wav --depth float');
  const [samples] = (await sound('out.wav')).channels;
  const isHeard = (at) => samples.subarray(at * 48000, at * 48000 + 480).some((sample) => Math.abs(sample) > 0.01);
  expect([0.25, 0.375, 0.5625, 0.75].map(isHeard)).toEqual([false, true, false, true]);
  for (const line of ['render a.json -o shots/warn.wav', 'export a.json --format vtt -o shots/talk.json'])
    expect(await twopop(line)).toMatchObject({ status: 1, err: expect.stringContaining('never written over') });
});

test('export gives each use of a line an id of its own, and leaves out the cues that a trim cuts off', async () => {
  workIn({
    ...NESTED,
    'b.json': documentOf({ tracks: [sequence({ src: 'c.json', at: 0, offset: 1, duration: 2 })] }),
    'c.json': documentOf({ tracks: [cues(0.5, 2, 4)] }),
  });
  expect((await twopop('export a.json --format vtt')).out.match(/^act.*/gm)).toEqual(['act/s1/warn', 'act/s2/warn']);
  expect((await twopop('export b.json --format audacity')).out).toBe('1.000000\t1.000000\tgo\n');
});

test('import adds to a document whose shots do not all exist yet', async () => {
  workIn({ ...NESTED, 'a.json': playing('acts/one.json', 'shots/later.json'), 'marks.txt': '1\t1\tboom\n' });
  expect(await twopop('import marks.txt --into a.json')).toMatchObject({ status: 0 });
  expect(JSON.parse(text('a.json')).tracks.map(({ type }) => type)).toEqual(['sequence', 'marker']);
  expect(await twopop('import marks.txt --into a.json -o shots/b.json')).toMatchObject({ status: 1 });
});

test("a shot's targets are checked after its casts, and its clips give it its length", async () => {
  const shot = documentOf({
    tracks: [
      { type: 'animation', target: 'Speaker', clips: [{ clip: 'Slide', at: 0 }] },
      { type: 'property', target: 'Speaker.position.y', keys: [{ at: 0, value: 1 }] },
    ],
  });
  const main = (cast) => documentOf({ scene: 'set.gltf', tracks: [sequence({ src: 'shot.json', at: 0, cast })] });
  const clips = [{ name: 'Slide', seconds: 1.5, channels: [slide(0, 0, 1)] }];
  workIn({ 'set.gltf': model({ nodes: [{ name: 'Crate', mesh: 0 }], clips }), 'shot.json': shot });
  const check = (cast, flags = '') => {
    writeFileSync('a.json', JSON.stringify(main(cast), undefined, 2));
    return json(`check a.json --strict ${flags}`);
  };
  const placesOf = ({ problems }) => problems.map((problem) => `${problem.file} ${textAt(problem)}`);

  expect(await check({ Speaker: 'Crate' })).toMatchObject({ problems: [], summaries: [{ storySeconds: 1.5 }] });
  expect(new Set(placesOf(await check({ Speaker: 'Carte' })))).toEqual(new Set(['a.json "Carte"']));
  expect(placesOf(await check(undefined))).toEqual(['shot.json "Speaker"', 'shot.json "Speaker.position.y"']);
  expect(await check(undefined, '--cast Speaker=Crate')).toMatchObject({ problems: [] });
  expect(await check(undefined, '--from-game Speaker')).toMatchObject({ problems: [] });
});

test('clipping in a shot is reported at the clip in that shot', async () => {
  const clips = [
    { src: 'a.wav', at: 0 },
    { src: 'a.wav', at: 0.3, gainDb: 20 },
  ];
  workIn({
    'a.json': playing('b.json'),
    'b.json': documentOf({ tracks: [audioTrack(clips)] }),
    'a.wav': tone(440, 0.2),
  });
  expect((await json('check a.json')).problems).toMatchObject([
    { code: 'clipping', file: 'b.json', path: 'tracks[0].clips[1]' },
  ]);
});
