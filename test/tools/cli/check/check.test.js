import { writeFileSync } from 'node:fs';
import { writeWav } from 'twopop/formats';
import { describe, expect, test } from 'vitest';
import { mono, tone } from '../../../support/render.js';
import { audioTrack, documentOf, json, twopop, workIn } from '../folder.js';

const line = tone(997, 1, 48000, 0.1);
const codesOf = ({ problems }) => problems.map(({ severity, code, path }) => `${severity} ${code} ${path}`);

test("a valid document passes, with both lengths and each line's peak and loudness", async () => {
  workIn({
    'scene/intro.json': documentOf({
      dilation: [{ from: 1, to: 2, speed: 0.25 }],
      tracks: [
        {
          type: 'dialogue',
          lines: [
            { id: 'warn', at: 0, text: 'Run!', audio: 'a.wav' },
            { id: 'again', at: 'warn.end+1', text: 'Now!', audio: 'a.wav', gainDb: -6 },
          ],
        },
      ],
    }),
    'scene/a.wav': line,
  });
  // BS.1770 has a 997 Hz tone in one channel read 3.01 LU under its peak.
  expect(await json('check scene/intro.json')).toMatchObject({
    status: 0,
    ok: true,
    problems: [],
    summaries: [
      {
        storySeconds: 3,
        runningSeconds: 6,
        lines: [
          { id: 'warn', at: 0, end: 1, peakDb: -20, loudnessLufs: -23 },
          { id: 'again', at: 2, end: 3, peakDb: -26, loudnessLufs: -29 },
        ],
      },
    ],
  });
  const { out, err } = await twopop('check scene/intro.json');
  expect(out).toContain('story length 3 s, running length 6 s');
  expect(out).toMatch(/2\.000 +3\.000 +-26\.0 +-29\.0 +again: Now!/);
  expect(err).toBe('scene/intro.json passes.\n');
});

test('errors of the schema, of the times, of the files and of the sound all come in one run, each at its place', async () => {
  workIn({
    'intro.json': `// take two
{ "version": 1, "duration": 4, "fsp": 30,
  "dilation": [{ "from": 0, "to": 2, "speed": 0.5 }, { "from": 1, "to": 3, "speed": 0.5 }],
  "tracks": [
    { "type": "audio", "clips": [
      { "src": "lien.wav", "at": 0, "gainDb": "loud" },
      { "src": "broken.ogg", "at": 1 },
      { "src": "line.wav", "at": 3.5 },
      { "src": "line.wav", "at": 2, "gainDb": 26 },
    ] },
    { "type": "cue", "cues": [{ "at": "nowhere", "name": "a" }, { "at": 9, "name": "late" }, { "at": 1 }] },
    { "type": "propery" },
  ],
}`,
    'line.wav': line,
    'broken.ogg': 'OggS and then nothing that a decoder would know',
  });
  const { status, out, err } = await twopop('check intro.json');
  expect([status, out]).toEqual([1, '']);
  expect(err.trim().split('\n')).toEqual(
    [
      /^intro.json:2:39: error: fsp is 30\. There is no such field\. Did you mean "fps"/,
      /^intro.json:3:54: error: dilation\[1\] .* overlaps/,
      /^intro.json:6:16: error: .* missing: there is no lien\.wav\. Did you mean "line\.wav"/,
      /^intro.json:6:47: error: tracks\[0\]\.clips\[0\]\.gainDb is "loud"/,
      /^intro.json:7:16: error: .*"broken\.ogg"\. The audio file cannot be decoded/,
      /^intro.json:8:7: warning: The clip "line\.wav" is cut off: it sounds until 4\.5 s, and the timeline ends at 4 s/,
      /^intro.json:9:7: warning: The mix is clipping: it peaks 6\.\d dB over full scale at 2/,
      /^intro.json:11:39: error: .* no line or marker named "nowhere"/,
      /^intro.json:11:73: warning: The cue "late" at 9 s never fires/,
      /^intro.json:11:94: error: tracks\[1\]\.cues\[2\]\.name is missing/,
      /^intro.json:12:15: error: .* --track-type\. Did you mean "property"/,
      /^intro.json fails: 8 errors, 3 warnings\.$/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('an error is not repeated by what depends on its line, its track or the frame rate', async () => {
  const lines = [{ id: 'warn', speaker: 'guard', at: -1, text: 5 }, 'no line'];
  const tracks = [
    { type: 'dialogue', lines },
    {
      type: 'cue',
      cues: [
        { at: 'warn.end', name: 'a' },
        { at: '12f', name: 'b' },
      ],
    },
    { type: 'mouth', speaker: 'guard', target: 'jaw' },
  ];
  workIn({ 'intro.json': documentOf({ fps: '30', tracks }) });
  const { problems } = await json('check intro.json');
  expect(problems.map(({ path }) => path)).toEqual([
    'fps',
    'tracks[0].lines[0].at',
    'tracks[0].lines[0].text',
    'tracks[0].lines[1]',
  ]);
});

describe('warnings', () => {
  const flat = mono(tone(100, 0.5).channels[0].map((sample) => Math.max(-1, Math.min(1, 4 * sample))));
  const quietTail = mono([...tone(440, 0.5).channels[0], ...new Float32Array(48000)]);
  const files = { 'line.wav': line, 'flat.wav': flat, 'full.wav': tone(100, 0.5, 48000, 1), 'tail.wav': quietTail };
  const CLIP = 'tracks[0].clips[0]';

  test.each([
    ['a file with flat tops', { src: 'flat.wav', at: 0, gainDb: -6 }, [`warning clipping ${CLIP}.src`]],
    ['a clean tone at full scale', { src: 'full.wav', at: 0 }, []],
    ['sound past the end', { src: 'line.wav', at: 0.5 }, [`warning cut-off ${CLIP}`]],
    ['a clip after the end', { src: 'line.wav', at: 2 }, [`warning cut-off ${CLIP}`]],
    ['an offset past the file', { src: 'line.wav', at: 0, offset: 2 }, [`warning cut-off ${CLIP}`]],
    ['silence past the end', { src: 'tail.wav', at: 0.25 }, []],
    ['a fade that ends with the timeline', { src: 'line.wav', at: 0.5, fadeOut: 0.2 }, []],
    ['a loop to the end', { src: 'line.wav', at: 0.5, loop: true }, []],
  ])('%s', async (_, clip, expected) => {
    workIn({ ...files, 'a.json': documentOf({ duration: 1, tracks: [audioTrack([clip])] }) });
    const result = await json('check a.json');
    expect([result.status, codesOf(result)]).toEqual([0, expected]);
    expect((await twopop('check a.json --strict')).status).toBe(expected.length);
  });

  test('a clip at normal speed is judged against the running time', async () => {
    const tracks = ['trigger', 'realtime', 'stretch'].map((mode) => audioTrack([{ src: 'line.wav', at: 0 }], { mode }));
    workIn({ ...files, 'a.json': documentOf({ duration: 0.5, dilation: [{ at: 0, dilation: 2 }], tracks }) });
    expect(codesOf(await json('check a.json'))).toEqual(['warning cut-off tracks[2].clips[0]']);
  });

  test('two stems that clip only together are found, unless the mix is left out', async () => {
    const tracks = [-3, -2].map((gainDb) => audioTrack([{ src: 'full.wav', at: 0 }], { gainDb }));
    workIn({ ...files, 'a.json': documentOf({ tracks }) });
    expect(codesOf(await json('check a.json'))).toEqual(['warning clipping tracks[1].clips[0]']);
    expect(codesOf(await json('check a.json --no-mix'))).toEqual([]);
  });

  test('a field that is written twice is pointed out', async () => {
    workIn({ 'a.json': '{ "version": 1,\n  "duration": 1,\n  "duration": 2 }' });
    expect((await json('check a.json')).problems).toMatchObject([{ code: 'repeated-field', line: 3, column: 3 }]);
  });
});

test('an intact 5.1 file is a note, which --strict lets pass, and one that is cut short is a warning', async () => {
  const surround = writeWav({ sampleRate: 48000, channels: Array(6).fill(line.channels[0]) });
  workIn({ 'a.json': documentOf({ tracks: [audioTrack([{ src: 'a.wav', at: 0 }])] }), 'a.wav': surround });
  const whole = await json('check a.json --strict');
  expect([whole.ok, ...codesOf(whole)]).toEqual([true, 'note audio-file tracks[0].clips[0].src']);
  writeFileSync('a.wav', surround.subarray(0, -18000));
  expect((await json('check a.json --strict')).ok).toBe(false);
});

test('every language is checked and summed up, or just the one that is asked for', async () => {
  const audio = { en: 'en.wav', de: 'de.wav', fr: 'fr.wav' };
  const tracks = [{ type: 'dialogue', lines: [{ at: 0, text: { en: 'Go', de: 'Los', fr: 'Va' }, audio }] }];
  workIn({ 'a.json': documentOf({ language: 'en', duration: 1.5, tracks }), 'en.wav': line, 'de.wav': tone(440, 2) });
  const all = await json('check a.json');
  expect(codesOf(all)).toEqual([
    'warning out-of-order tracks[0].lines[0]',
    'error missing-audio tracks[0].lines[0].audio.fr',
  ]);
  expect(all.summaries.map(({ language, lines }) => [language, lines[0].end])).toEqual([
    ['en', 1],
    ['de', 2],
    ['fr', 1],
  ]);
  expect(await json('check a.json --language en')).toMatchObject({ ok: true, problems: [], summaries: [{}] });
});

test('a src is found as a browser would find it, and no other host is asked', async () => {
  const data = `data:audio/wav;base64,${Buffer.from(writeWav(tone(440, 0.01))).toString('base64')}`;
  const sources = [
    '../a%20b.wav?v=2',
    '/a b.wav',
    data,
    'take #1.wav',
    'https://example.invalid/a.wav',
    '100%.wav',
    '..',
  ];
  const clips = sources.map((src, at) => ({ src, at }));
  const sounds = { 'site/a b.wav': line, 'site/scenes/take #1.wav': line, 'site/scenes/100%.wav': line };
  workIn({ 'site/scenes/a.json': documentOf({ tracks: [audioTrack(clips)] }), ...sounds });
  expect((await json('check site/scenes/a.json')).problems).toMatchObject([
    { severity: 'error', message: expect.stringContaining('Write "take %231.wav"') },
    { severity: 'warning', code: 'remote-audio' },
    { severity: 'warning', code: 'bad-address' },
    { severity: 'error', message: expect.stringContaining('site is not a file') },
  ]);
  expect(codesOf(await json('check site/scenes/a.json --root .'))).toContain(
    'error missing-audio tracks[0].clips[1].src',
  );
});

test("an animation's length comes from a model, and to lack one is no failure", async () => {
  const model = { asset: {}, accessors: [{ max: [2.5] }], animations: [{ name: 'Run', samplers: [{ input: 0 }] }] };
  const header = Buffer.alloc(20).fill('glTF', 0, 4);
  header.writeUInt32LE(JSON.stringify(model).length, 12);
  const withClip = (clip) => documentOf({ tracks: [{ type: 'animation', clips: [{ clip, at: 1 }] }] });
  workIn({
    'a.json': withClip('Run'),
    'b.json': withClip('Rnu'),
    'hero.gltf': model,
    'hero.glb': Buffer.concat([header, Buffer.from(`${JSON.stringify(model)}\0\x01`)]),
  });
  expect(await json('check a.json --strict')).toMatchObject({ ok: true, problems: [{ severity: 'note' }] });
  for (const file of ['hero.gltf', 'hero.glb'])
    expect(await json(`check a.json --animations ${file}`)).toMatchObject({
      problems: [],
      summaries: [{ storySeconds: 3.5 }],
    });
  expect((await twopop('check b.json --animations hero.glb')).err).toContain('Did you mean "Run"');
  expect((await twopop('check a.json --animations b.json')).err).toContain('b.json is not a whole glTF model');
});

test('text from a document gives no orders to a terminal or a log', async () => {
  const hostile = '\x1b[2J\x9b2J\n::error::\u202e';
  const lines = [{ id: hostile, at: 0, text: hostile, audio: 'a.wav' }];
  const tracks = [
    { type: 'dialogue', lines },
    { type: 'cue', cues: [{ at: 9, name: hostile }] },
  ];
  workIn({ 'a.json': documentOf({ name: hostile, duration: 1, tracks }), 'a.wav': line });
  for (const { out, err } of [await twopop('check a.json'), await twopop('check a.json --json')]) {
    expect(out + err).toContain('\\u009b2J\\n::error::\\u202e');
    expect(['\x1b', '\x9b', '\u202e', '\n::'].filter((order) => (out + err).includes(order))).toEqual([]);
  }
  expect((await json('check a.json')).summaries[0].lines[0].text).toBe(hostile);
});
