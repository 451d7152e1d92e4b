import { Readable } from 'node:stream';
import { compileTimeline } from 'twopop';
import { expect, test, vi } from 'vitest';
import { tone } from '../../../support/render.js';
import { documentOf, json, listing, text, twopop, workIn } from '../folder.js';

const SRT = '1\n00:00:01,000 --> 00:00:02,500\n<i>Run!</i>\n';
const LABELS = '1.5\t1.5\tglass\n2\t3.25\tfall\n';
const FILM = `// Take nine
{
  "version": 1,
  "language": "en",
  "tracks": [
    // The script
    { "type": "dialogue", "lines": [{ "id": "warn", "at": 1, "text": "Run!", "audio": "vo/warn.wav" }] },
    { "type": "cue", "cues": [{ "at": "warn.end", "name": "go" }] },
  ],
}
`;
const film = { 'scene/a.json': FILM, 'scene/vo/warn.wav': tone(440, 1.5) };

test('it prints a document and nothing else, and lists what it left out beside that', async () => {
  workIn({ 'lines.txt': SRT });
  const { status, out, err } = await twopop('import lines.txt');
  expect(compileTimeline(JSON.parse(out)).lines).toMatchObject([{ at: 1, end: 2.5, text: 'Run!' }]);
  expect([status, err]).toEqual([0, expect.stringMatching(/^lines\.txt:\d: note: /)]);
  expect(await json('import lines.txt')).toMatchObject({
    format: 'srt',
    document: JSON.parse(out),
    problems: [{ severity: 'note' }],
  });
});

test('the document of an audio file passes the check, wherever it is written and whatever the file is called', async () => {
  workIn({ 'audio/take #1 100%.wav': tone(440, 1), 'scenes/x': '' });
  await twopop(['import', 'audio/take #1 100%.wav', '-o', 'scenes/a.json']);
  expect(text('scenes/a.json')).toContain('"../audio/take %231 100%25.wav"');
  expect(await json('check scenes/a.json --strict')).toMatchObject({ ok: true, summaries: [{ storySeconds: 1 }] });
});

test.skipIf(process.platform === 'win32').each([' take.wav', 'take.wav ', 'take\t1.wav', 'c:d.wav'])(
  'the src of %j leads to that file',
  async (name) => {
    workIn({ [name]: tone(440, 1) });
    const { out } = await twopop(['import', name, '-o', 'a.json', '--json']);
    expect([JSON.parse(out).format, (await json('check a.json')).problems]).toEqual(['audio', []]);
  },
);

test.each([
  ['a note', '#,Name,Start\nM1,,1.500\n', /^standard input:2: note: /],
  ['an error', '#,Name,Start\nM1,a,soon\n', /^standard input:2: error: /],
])('%s on what is piped in calls that standard input', async (_, content, message) => {
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(content)]));
  expect((await twopop('import -')).err).toMatch(message);
});

test('a merge adds to a document and keeps the rest, once', async () => {
  workIn({ ...film, 'hits.txt': LABELS });
  const line = 'import hits.txt --into scene/a.json --at 10 --markers-as cues';
  expect(await twopop(line)).toMatchObject({ status: 0, out: '' });
  const merged = text('scene/a.json');
  expect(merged.split('\n')).toEqual(expect.arrayContaining(FILM.split('\n')));
  expect(await json('check scene/a.json')).toMatchObject({ ok: true, summaries: [{ cueCount: 3, storySeconds: 12 }] });
  expect((await twopop(line)).err).toContain('scene/a.json is as it was');
  expect(await twopop(`${line} --at 20`)).toMatchObject({ status: 1, err: expect.stringContaining('--replace') });
  expect(text('scene/a.json')).toBe(merged);
});

test('subtitles become a translation, and mouth shapes go into their line', async () => {
  const shapes = { metadata: { soundFile: 'C:\\vo\\warn.wav' }, mouthCues: [{ start: 0, end: 0.4, value: 'D' }] };
  workIn({ ...film, 'de.srt': SRT.replace('Run', 'Lauf'), 'warn.json': shapes });
  await twopop('import de.srt --into scene/a.json --language de');
  await twopop('import warn.json --into scene/a.json --at 5 -o scene/b.json');
  expect(text('scene/b.json')).not.toContain('visemes');
  await twopop('import warn.json --into scene/a.json');
  expect((await twopop('export scene/a.json --format srt --subtitle-language de')).out).toContain('Lauf!');
  expect(text('scene/a.json')).toMatch(/"src": "vo\/warn.wav",\s+"visemes"/);
});

test.each([
  ['would break the document', { 'x.txt': '1\t1\twarn\n' }, /2 lines or markers are named "warn"[^]*was not changed/],
  [
    'meets a document that is not JSON',
    { 'x.txt': LABELS, 'scene/a.json': '{ "version" 1 }' },
    /a\.json:1:13: error: .*colon/,
  ],
  ['cannot be read', { 'x.txt': '#,Name,Start\nM1,a,3.1.00\n' }, /^x\.txt:2: error: .*--bpm/],
])('a merge that %s changes nothing', async (_, files, message) => {
  workIn({ ...film, ...files });
  const before = [listing(), text('scene/a.json')];
  expect(await twopop('import x.txt --into scene/a.json')).toMatchObject({
    status: 1,
    err: expect.stringMatching(message),
  });
  expect([listing(), text('scene/a.json')]).toEqual(before);
});

test('a merge keeps a byte-order mark, and says when it changes the encoding', async () => {
  const named = FILM.replace('nine', 'neuf, déjà');
  workIn({ ...film, 'x.txt': LABELS, 'scene/a.json': `\ufeff${named}`, 'scene/b.json': Buffer.from(named, 'latin1') });
  expect((await twopop('import x.txt --into scene/a.json')).err).toBe('Wrote scene/a.json.\n');
  expect((await twopop('import x.txt --into scene/b.json')).err).toContain('saved as UTF-8');
  expect(text('scene/a.json')).toBe(`\ufeff${text('scene/b.json')}`);
});

test.each([
  'import x.txt -o x.txt',
  'import x.txt --into scene/a.json -o scene/a.json',
  'import x.txt --into scene/a.json -o scene/vo/warn.wav',
  'export scene/a.json --format srt -o scene/a.json',
  'export scene/a.json --format srt -o scene/vo/warn.wav',
])('"%s" writes over no input', async (line) => {
  workIn({ ...film, 'x.txt': LABELS });
  const state = () => ['x.txt', ...Object.keys(film)].map(text);
  const before = state();
  expect(await twopop(line)).toMatchObject({ status: 1, err: expect.stringContaining('never written over') });
  expect(state()).toEqual(before);
});

test('exported subtitles are in running time unless story time is asked for', async () => {
  const tracks = [{ type: 'dialogue', lines: [{ at: 2, text: 'Run!', audio: 'a.wav' }] }];
  workIn({ 'a.json': documentOf({ dilation: [{ from: 0, to: 1, dilation: 10 }], tracks }), 'a.wav': tone(440, 1.5) });
  await twopop('export a.json -o a.VTT');
  expect(text('a.VTT')).toMatch(/^WEBVTT[^]*00:11\.000 --> (00:)?00:12\.500\nRun!/);
  expect((await twopop('export a.json --format srt --time story')).out).toContain('00:00:02,000 --> 00:00:03,500');
  expect((await twopop('export a.json')).err).toContain('give --format');
});
