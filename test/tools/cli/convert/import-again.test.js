// Files that have been out of the project, to a translator or a sound designer, and come back.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadTimeline } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { adtl, cue, label, wav } from '../../../formats/audio/wav-parts.js';
import { tone } from '../../../support/render.js';
import { audioTrack, documentOf, json, listing, text, twopop, workIn } from '../folder.js';

const WORDS = { One: 'Eins', Two: 'Zwei', Three: 'Drei' };
const LINES = Object.keys(WORDS).map((word, index) => ({
  id: 'abc'[index],
  at: 2 + 3 * index,
  duration: 2,
  text: word,
}));
/** Everything after the first second runs 3 s late, which is just the gap between two lines. */
const slowed = (lines = LINES) =>
  documentOf({ language: 'en', dilation: [{ from: 0, to: 1, speed: 0.25 }], tracks: [{ type: 'dialogue', lines }] });
const translate = (subtitles) => subtitles.replace(/One|Two|Three/g, (word) => WORDS[word]);
const tracksOf = (name) => JSON.parse(text(name)).tracks;
const german = () => tracksOf('a.json')[0].lines.map((line) => line.text.de);

describe('a translation', () => {
  test.each(['srt --time running', 'srt --time story', 'vtt --time running', 'vtt --time story'])(
    'of an export as %s goes to the lines that it came from',
    async (how) => {
      workIn({ 'a.json': slowed() });
      writeFileSync('de.txt', translate((await twopop(`export a.json --format ${how}`)).out));
      const { err } = await twopop('import de.txt --into a.json --language de');
      expect(german()).toEqual(Object.values(WORDS));
      expect([err.includes('in running time'), err.includes('other times')]).toEqual([how.endsWith('running'), false]);
    },
  );

  test('is in the kind of time that is named, even if the other fits better', async () => {
    workIn({ 'a.json': slowed() });
    writeFileSync('de.srt', translate((await twopop('export a.json --format srt')).out));
    await twopop('import de.srt --into a.json --language de --time story');
    expect(german()).toEqual([undefined, 'Eins', 'Zwei']);
  });

  test('goes by ids after the lines have moved, but not by ids that only count', async () => {
    const vtt = (id) => `WEBVTT\n\n${id}\n00:02.000 --> 00:04.000\nEins\n`;
    const numbered = LINES.map((line, index) => ({ ...line, id: `${index + 1}` }));
    workIn({ 'a.json': slowed(), 'b.json': slowed(numbered), 'named.vtt': vtt('c'), 'counted.vtt': vtt('3') });
    await twopop('import named.vtt --into a.json --language de');
    expect(german()).toEqual([undefined, undefined, 'Eins']);
    await twopop('import counted.vtt --into b.json --language de -o a.json --replace');
    expect(german()).toEqual(['Eins', undefined, undefined]);
  });

  test('is refused while the audio that times the lines is missing', async () => {
    const lines = [{ id: 'a', at: 0, text: 'One', audio: 'a.wav' }];
    workIn({ 'a.json': slowed(lines), 'de.srt': '1\n00:00:00,000 --> 00:00:01,000\nEins\n' });
    const line = 'import de.srt --into a.json --language de';
    expect(await twopop(line)).toMatchObject({ status: 1, err: expect.stringContaining('without the audio: "a.wav"') });
    workIn({ 'a.json': slowed(lines), 'de.srt': text('de.srt'), 'a.wav': tone(440, 1) });
    await twopop(line);
    expect(german()).toEqual(['Eins']);
  });
});

test('markers that were placed against a render come back in story time, and a remark offers that', async () => {
  workIn({ 'a.json': slowed(), 'hits.txt': '2.000000\t6.000000\tfall\n' });
  expect((await twopop('import hits.txt --into a.json')).err).toContain('--time');
  expect(tracksOf('a.json')[1].markers).toEqual([{ name: 'fall', at: 2, duration: 4 }]);
  expect((await twopop('import hits.txt --into a.json --time running --replace')).err).not.toContain('--time');
  expect(tracksOf('a.json')[1].markers).toEqual([{ name: 'fall', at: 0.5, duration: 2.5 }]);
});

test('a new take replaces its clip and its markers, and what is timed from them follows', async () => {
  const take = (seconds, frame) => wav({}, new Uint8Array(16000 * seconds), cue([1, frame]), adtl(label(1, 'hit')));
  const cues = { type: 'cue', cues: [{ at: 'hit', name: 'glass' }] };
  workIn({ 'take.wav': take(1, 4000) });
  writeFileSync(
    'a.json',
    JSON.stringify(documentOf({ tracks: [cues, ...(await json('import take.wav')).document.tracks] })),
  );
  writeFileSync('take.wav', take(2, 12000));
  expect((await twopop('import take.wav --into a.json --time running')).err).toContain('Only subtitles and lists');
  await twopop('import take.wav --into a.json --replace');
  expect(tracksOf('a.json')).toMatchObject([cues, { clips: [{ src: 'take.wav' }] }, { markers: [{ at: 1.5 }] }]);
  expect((await twopop('export a.json --format audacity')).out).toContain('1.500000\tglass');
});

test.each(['-o new.json', '--into a.json -o new.json'])(
  'a clip that is imported with %s lasts as long as a new take',
  async (flags) => {
    const take = (seconds) => wav({}, new Uint8Array(16000 * seconds));
    workIn({ 'take.wav': take(1), 'a.json': documentOf({ tracks: [] }) });
    await twopop(`import take.wav ${flags}`);
    writeFileSync('take.wav', take(3));
    const timeline = await loadTimeline(JSON.parse(text('new.json')), { load: (src) => readFileSync(src) });
    expect([tracksOf('new.json')[0].clips, timeline.duration]).toEqual([[{ src: 'take.wav', at: 0 }], 3]);
  },
);

describe('an output', () => {
  const hits = { 'hits.txt': '1.5\t1.5\tglass\n' };

  test('that holds other work is overwritten only on request', async () => {
    workIn({ ...hits, 'a.json': slowed() });
    const before = text('a.json');
    expect(await twopop('import hits.txt -o a.json')).toMatchObject({
      status: 1,
      err: expect.stringContaining('--into'),
    });
    expect(text('a.json')).toBe(before);
    await twopop('import hits.txt -o a.json --replace');
    expect(tracksOf('a.json')).toMatchObject([{ type: 'marker' }]);
    expect((await twopop('import hits.txt -o a.json')).status).toBe(0);
  });

  test.each([
    ['import hits.txt --into a.json -o out/a.json', 'would not find it'],
    ['export a.json --format srt -o -', 'leave out --output'],
  ])('is not written by "%s"', async (line, message) => {
    const tracks = [audioTrack([{ src: 'a.wav', at: 0, duration: 1 }])];
    workIn({ ...hits, 'a.json': documentOf({ tracks }), 'out/x': '' });
    const before = listing();
    expect(await twopop(line)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
    expect(listing()).toEqual(before);
  });
});

test.each(['a.wav', 'a.srt'])('checking %s, which is no document, points to import', async (name) => {
  workIn({ 'a.wav': tone(440, 1), 'a.srt': '1\n00:00:00,000 --> 00:00:01,000\nOne\n' });
  expect((await json(`check ${name}`)).problems).toMatchObject([{ message: expect.stringContaining('twopop import') }]);
});
