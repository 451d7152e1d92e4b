import { describe, expect, test } from 'vitest';
import { Remarks } from '../../../../lib/formats/remarks.ts';
import { addImportedTracks, addSound } from '../../../../lib/tools/studio/import/add-to-document.ts';
import { planTranslation } from '../../../../lib/tools/studio/import/translation.ts';
import { audioTrack, documentOf, json, text, twopop, workIn } from '../../cli/folder.js';
import { tone } from '../../../support/render.js';
import { documentIn, editorOf, itemsOf } from '../support.js';

const NOWHERE = { at: 0, laneId: undefined };
const CLIP = { src: 'old.wav', gainDb: -3, pitchSemitones: 2 };
const SWAPPED = { ...CLIP, src: 'new.wav' };
const BOTH = { en: 'Run!', de: 'Lauf!' };
const withLine = (line, head) => ({
  ...head,
  tracks: [{ type: 'dialogue', lines: [{ id: 'a', at: 1, text: 'Run!', ...line }] }],
});

/** Drops a file in the studio, on the first item or else on nothing. */
async function drop(document, { src = 'new.wav', name = src, language, clipIndex, isOnItem = true } = {}) {
  const editor = await editorOf(document, { language });
  const place = isOnItem ? { ...NOWHERE, itemId: itemsOf(editor, 1)[0].id } : NOWHERE;
  let result;
  const refusal = editor.edit('', (state) => (result = addSound(state, { src, name, language, clipIndex }, [], place)));
  return { document: documentIn(editor), refusal, remarks: result?.remarks.join('\n'), editor };
}

const EN = { language: 'en' };
// prettier-ignore
const CASES = [
  ['no audio', EN, undefined, { duration: 2 }, { audio: 'new.wav' }],
  ['no audio, and an end in frames', { fps: 30 }, undefined, { to: '90f' }, { audio: 'new.wav' }],
  ['no audio, in German', EN, 'de', { duration: 2 }, { audio: { de: 'new.wav' } }],
  ['a file', EN, 'EN', { audio: 'old.wav' }, { audio: 'new.wav' }],
  ['a file, in German', EN, 'de', { audio: 'old.wav' }, { audio: { en: 'old.wav', de: 'new.wav' } }],
  ['a clip', {}, undefined, { audio: CLIP }, { audio: SWAPPED }],
  ['a clip, in German', EN, 'de', { audio: CLIP }, { audio: { en: CLIP, de: 'new.wav' } }],
  ['a list of one clip', {}, undefined, { audio: [CLIP] }, { audio: [SWAPPED] }],
  ['a sentence, in German', EN, 'de', { audio: [CLIP, 'b.wav'] }, { audio: { en: [CLIP, 'b.wav'], de: 'new.wav' } }],
  ['a sentence with a file of its name', {}, undefined, { audio: ['b.wav', { ...CLIP, src: 'vo/new.wav' }] }, { audio: ['b.wav', SWAPPED] }],
  ['only English, in German', EN, 'de', { audio: { en: CLIP } }, { audio: { en: CLIP, de: 'new.wav' } }],
  ['only German, by default', EN, undefined, { audio: { de: CLIP } }, { audio: { de: CLIP, en: 'new.wav' } }],
  ['both, in German', EN, 'de', { audio: { en: 'b.wav', DE: CLIP } }, { audio: { en: 'b.wav', DE: SWAPPED } }],
  ['German, in Austrian', EN, 'de-AT', { audio: { en: 'b.wav', de: CLIP } }, { audio: { en: 'b.wav', de: CLIP, 'de-AT': SWAPPED } }],
  ['Portuguese, in Brazilian', EN, 'pt-BR', { audio: { en: 'b.wav', 'pt-PT': CLIP } }, { audio: { en: 'b.wav', 'pt-PT': CLIP, 'pt-BR': 'new.wav' } }],
  ['Brazilian spelt another way', EN, 'pt-BR', { audio: { pt_br: CLIP } }, { audio: { pt_br: SWAPPED } }],
  ['English, in an American document', { language: 'en-US' }, undefined, { audio: { en: CLIP } }, { audio: { en: SWAPPED } }],
  ['a file and two texts, in the second', {}, 'de', { text: BOTH, audio: CLIP }, { text: BOTH, audio: { en: CLIP, de: 'new.wav' } }],
  ['a file and two texts, in the first', {}, 'en', { text: BOTH, audio: CLIP }, { text: BOTH, audio: SWAPPED }],
  ['no audio and two texts, in the second', {}, 'de', { text: BOTH }, { text: BOTH, audio: { de: 'new.wav' } }, EN],
  ['a file in no known language, in German', {}, 'de', { audio: CLIP }, { audio: { en: CLIP, de: 'new.wav' } }, EN],
  ['a recording and an end of its own', {}, undefined, { duration: 2, audio: CLIP }, { duration: 2, audio: SWAPPED }],
];

describe.each(CASES)('a take for a line with %s', (_, head, language, before, after, headAfter = head) => {
  const expected = documentOf(withLine(after, headAfter));

  test('changes only the recording of that language in the studio, and is what plays', async () => {
    const { document, editor } = await drop(withLine(before, head), { language });
    expect(document).toEqual(expected);
    expect(itemsOf(editor, 1)[0].sounds.at(-1).address).toBe('new.wav');
  });

  test('gives the same document with twopop import', async () => {
    const sound = tone(440, 0.1, 8000);
    const sounds = Object.fromEntries(['old', 'new', 'b', 'vo/new'].map((name) => [`${name}.wav`, sound]));
    workIn({ ...sounds, 'a.json': documentOf(withLine(before, head)) });
    await twopop(`import new.wav --into a.json --line a --replace ${language ? `--language ${language}` : ''}`);
    expect(JSON.parse(text('a.json'))).toEqual(expected);
  });
});

test('an end that is given from a marker stays, and a remark says so', async () => {
  const document = withLine({ to: 'm' });
  document.tracks.push({ type: 'marker', markers: [{ name: 'm', at: 2 }] });
  const dropped = await drop(document);
  expect([dropped.document.tracks[0].lines[0].to, dropped.remarks]).toEqual(['m', expect.stringContaining('"to"')]);
});

test('a take for a sentence replaces the clip that it is dropped on, and is refused if that is not known', async () => {
  const document = withLine({ audio: ['b.wav', CLIP] });
  expect((await drop(document, { clipIndex: 1 })).document).toMatchObject(withLine({ audio: ['b.wav', SWAPPED] }));
  expect((await drop(document)).refusal).toContain('sentence of 2 clips');
});

test('a take for an audio clip keeps its settings, but for a duration that was only the length of its file', async () => {
  const clipAfter = async (fields) =>
    (await drop({ tracks: [audioTrack([{ src: 'old.wav', at: 1, ...fields }])] })).document.tracks[0].clips;
  const settings = { gainDb: -3, fadeIn: 0.1, offset: 1, duration: 2 };
  expect(await clipAfter(settings)).toEqual([{ src: 'new.wav', at: 1, ...settings }]);
  expect(await clipAfter({ duration: 4 })).toEqual([{ src: 'new.wav', at: 1 }]);
});

describe('audio that is dropped on no item', () => {
  const again = { src: 't-3.wav', name: 't.wav', isOnItem: false };
  const clips = (...sources) => ({ tracks: [audioTrack(sources.map((src, at) => ({ src, at })))] });

  test.each(['vo/t.wav', 't-2.wav'])('replaces every use of the earlier export %s', async (src) => {
    expect((await drop(clips(src, 'u.wav', src), again)).document).toMatchObject(clips('t-3.wav', 'u.wav', 't-3.wav'));
  });

  test('goes to the chosen language of a line that has a file of its name', async () => {
    const { document } = await drop(withLine({ audio: 't.wav' }, EN), { ...again, language: 'de' });
    expect(document).toMatchObject(withLine({ audio: { en: 't.wav', de: 't-3.wav' } }));
  });

  test('is refused if two files have its name, and gets a track if its name only starts like theirs', async () => {
    expect((await drop(clips('a/t.wav', 'b/t.wav'), again)).refusal).toContain('"a/t.wav" or "b/t.wav"');
    expect((await drop(clips('t-2.wav'), { ...again, src: 't.wav' })).document.tracks).toHaveLength(2);
  });
});

test('twopop import replaces a recording only on request, and keeps comments', async () => {
  const line = (fields) =>
    `{ "version": 1, "tracks": [{ "type": "dialogue", "lines": [{ "id": "a", "at": 1, ${fields} }] }] }`;
  const sound = tone(440, 0.1, 8000);
  workIn({ 'a.json': line('"duration": 2, /* loud, */ "text": "Run!"'), 'one.wav': sound, 'two.wav': sound });
  await twopop('import one.wav --into a.json --line a');
  expect(text('a.json')).toBe(line('/* loud, */ "text": "Run!", "audio": "one.wav"'));
  expect((await twopop('import one.wav --into a.json --line a')).err).toContain('is as it was');
  expect(await twopop('import two.wav --into a.json --line a')).toMatchObject({
    status: 1,
    err: expect.stringContaining('--replace'),
  });
});

describe('imported lines', () => {
  const srt = (...texts) =>
    texts.map((words, index) => `00:00:1${index},000 --> 00:00:1${index},500\n${words}\n`).join('\n');
  const idsIn = ({ tracks }) => tracks.at(-1).lines.map(({ id }) => id);
  const MARKED = documentOf({ tracks: [{ type: 'marker', markers: [{ name: 'run', at: 0 }] }] });

  test('get ids from their first words, from which a time can be given', async () => {
    workIn({ 'a.srt': srt("Don't look back, Ada!", 'Run!', 'RUN', '90f', '…', 'Öl läuft aus', '逃げろ！') });
    const { document } = await json('import a.srt');
    const ids = ['dont_look_back', 'run', 'run_2', 'line_90f', 'line', 'öl_läuft_aus', '逃げろ'];
    expect(idsIn(document)).toEqual(ids);
    const cues = { type: 'cue', cues: ids.map((id) => ({ at: `${id}.end`, name: id })) };
    const editor = await editorOf({ tracks: [...document.tracks, cues] });
    expect(itemsOf(editor, 2).map(({ at }) => at)).toEqual(ids.map((_, index) => 10.5 + index));
  });

  test("keep a WebVTT file's own ids, unless two share one", async () => {
    const cues = ['a', 'a', ''].map((id, index) => `${id}\n00:0${index}.000 --> 00:0${index}.500\nA\n`);
    workIn({ 'a.vtt': `WEBVTT\n\n${cues.join('\n')}` });
    expect(idsIn((await json('import a.vtt')).document)).toEqual(['a', 'a_2', 'a_3']);
  });

  test("avoid the document's names, and keep their ids when the file is imported again", async () => {
    workIn({ 'a.json': MARKED, 'a.srt': srt('Run!', 'Why?'), 'b/a.srt': srt('Hey', 'Run!', 'Why?') });
    await twopop('import a.srt --into a.json');
    expect(idsIn(JSON.parse(text('a.json')))).toEqual(['run_2', 'why']);
    expect((await twopop('import a.srt --into a.json')).err).toContain('is as it was');
    await twopop('import b/a.srt --into a.json --replace');
    expect(idsIn(JSON.parse(text('a.json')))).toEqual(['hey', 'run_2', 'why']);
  });

  test('get the same ids in the studio, where a second drop of the file adds nothing', async () => {
    const editor = await editorOf(MARKED);
    const lines = ['Run!', 'Why?'].map((words, at) => ({ at, duration: 1, text: words }));
    for (let drops = 0; drops < 2; drops++)
      editor.edit('', (state) => addImportedTracks(state, [{ type: 'dialogue', lines }], 0));
    expect([idsIn(documentIn(editor)), documentIn(editor).tracks.length]).toEqual([['run_2', 'why'], 2]);
  });
});

test('subtitles that are dropped with another language chosen translate the lines that are said then', async () => {
  const editor = await editorOf(withLine({ audio: 'a.wav' }, EN));
  const plan = (language, at) => {
    const imported = documentOf({ tracks: [{ type: 'dialogue', lines: [{ at, duration: 2, text: 'Lauf!' }] }] });
    return planTranslation(editor.state.value, imported, language, new Remarks());
  };
  expect([await plan(undefined, 1), await plan('en-GB', 1), await plan('de', 9)]).toEqual(Array(3).fill(undefined));
  editor.edit('', await plan('de', 1));
  expect(documentIn(editor)).toEqual(documentOf(withLine({ audio: 'a.wav', text: BOTH }, EN)));
  const { document } = editor.state.value;
  expect((await plan('de', 1))(editor.state.value).document).toBe(document);
});
