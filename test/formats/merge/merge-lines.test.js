import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { merged } from './merged.js';

const dialogue = (...lines) => ({ type: 'dialogue', speaker: 'guard', lines });

describe('mouth shapes', () => {
  const keys = [
    { at: 0, viseme: 'D' },
    { at: 1, viseme: 'X' },
  ];
  const mouth = (name) => [{ type: 'mouth', name, target: 'Jaw.open', keys }];
  const saying = (audio, id = 'warn') => ({ id, at: 2, duration: 1, text: 'Run!', audio });
  const into = (...lines) => ({ tracks: [dialogue(...lines)] });
  const audioAfter = async (audio, name, options) =>
    (await merged(into(saying(audio)), mouth(name), options)).document.tracks[0].lines[0].audio;

  test('go into the clip that has their name, once, with a remark if no mouth follows', async () => {
    const before =
      '{\n  "tracks": [\n    { "type": "dialogue", "speaker": "guard", "lines": [\n      { "at": "x+1", "audio": "vo/Warn.ogg?v=2" /* take 2 */ }\n    ] }\n  ]\n}';
    const { text, said } = await merged(before, mouth('warn'));
    expect(text).toBe(
      before.replace(
        '"vo/Warn.ogg?v=2"',
        '{ "src": "vo/Warn.ogg?v=2", "visemes": [\n        { "at": 0, "viseme": "D" },\n        { "at": 1, "viseme": "X" }\n      ] }',
      ),
    );
    expect(said).toContain('Add { "type": "mouth", "speaker": "guard", "target": "Jaw.open" }');
    expect(await merged(text, mouth('warn'))).toMatchObject({
      isUnchanged: true,
      said: expect.stringContaining('Already'),
    });
  });

  test('need no more when a mouth follows the speaker', async () => {
    const tracks = [dialogue(saying('warn.ogg')), { type: 'mouth', speaker: 'guard', target: 'Jaw.open' }];
    const { document, said } = await merged({ tracks }, mouth('warn'));
    expect(said).not.toContain('No mouth track');
    expect(compileTimeline(document).warnings).toEqual([]);
  });

  test('go into the line that is named, whatever its file is called, and "__proto__" is a name like any other', async () => {
    const { document } = await merged(into(saying({ src: 'a.ogg', gainDb: 2 }, '__proto__')), mouth('b'), {
      line: '__proto__',
    });
    expect(document.tracks).toEqual([dialogue(saying({ src: 'a.ogg', gainDb: 2, visemes: keys }, '__proto__'))]);
  });

  test('find their clip by language, or by file within a sentence', async () => {
    const both = { en: 'en/warn.ogg', de: 'de/warn.ogg' };
    expect(await audioAfter(both, 'warn', { language: 'DE' })).toEqual({
      ...both,
      de: { src: both.de, visemes: keys },
    });
    expect(await audioAfter({ en: ['a.ogg', 'b.ogg'] }, 'b', { line: 'warn' })).toEqual({
      en: ['a.ogg', { src: 'b.ogg', visemes: keys }],
    });
  });

  test('stay a track when no clip has their name, or several do', async () => {
    const document = into(saying({ en: 'en/warn.ogg', de: 'de/warn.ogg' }));
    expect((await merged(document, mouth('other'))).document.tracks[1]).toEqual(mouth('other')[0]);
    expect((await merged(document, mouth('warn'))).said).toMatch(/a track of their own.*the option "language"/);
  });

  test('take the place of other shapes only if told to', async () => {
    const audio = { src: 'warn.ogg', visemes: [] };
    await expect(audioAfter(audio, 'warn')).rejects.toThrow('the option "replace"');
    expect(await audioAfter(audio, 'warn', { replace: true })).toEqual({ src: 'warn.ogg', visemes: keys });
  });

  test.each([
    ['a.ogg', { line: 'toString' }, 'one of "warn"'],
    [undefined, { line: 'warn' }, 'has no recording'],
    [{ en: 'a.ogg' }, { line: 'warn', language: 'de' }, 'no recording in "de"'],
    [{ en: 'a.ogg', de: 'b.ogg' }, { line: 'warn' }, 'the option "language"'],
    [['a.ogg', 'b.ogg'], { line: 'warn' }, 'several recordings'],
    ['a.ogg', { language: '__proto__' }, 'is no language'],
  ])('for the audio %j and the options %j are refused with the fix', (audio, options, words) =>
    expect(audioAfter(audio, 'other', options)).rejects.toThrow(words),
  );

  test('are all that can go into a line', () =>
    expect(merged(into(saying('a.ogg')), [], { line: 'warn' })).rejects.toThrow('Leave out the option "line"'));
});

test("a take in another language leaves the text of the line's own recording as it is", async () => {
  const clip = '{"src":"en.ogg" /* take 2 */}';
  const withAudio = (audio) =>
    `{ "language": "en", "tracks": [{ "type": "dialogue", "lines": [{ "id": "a", "audio": ${audio} }] }] }`;
  const take = [{ type: 'audio', clips: [{ src: 'de.ogg', at: 0 }] }];
  const { text } = await merged(withAudio(clip), take, { line: 'a', language: 'de' });
  expect(text).toBe(withAudio(`{ "en": ${clip}, "de": "de.ogg" }`));
});

describe('a translation', () => {
  const line = (at, duration, text, more) => ({ at, duration, text, ...more });
  const english = (...lines) => ({ language: 'en', tracks: [dialogue(...lines)] });
  const subtitles = (...lines) => [{ type: 'dialogue', name: 'de', lines }];
  const german = { language: 'de' };
  const textsOf = ({ document }) => document.tracks.flatMap(({ lines }) => lines.map(({ text }) => text));

  test('joins the text of each line, in place, once', async () => {
    const before = `{ "version": 1, "language": "en", "tracks": [{ "type": "dialogue", "lines": [
      { "at": 1, "to": 2, "text": "R\\u0075n!" },
      { "at": 3, "duration": 1, "text": {
        "en": "Now." // calm
      } }
    ] }] }`;
    const imported = subtitles(line(1, 1, 'Lauf!'), line(3, 1, 'Jetzt.'));
    const { text, said, document } = await merged(before, imported, german);
    expect(text).toBe(
      before
        .replace('"R\\u0075n!"', '{ "en": "R\\u0075n!", "de": "Lauf!" }')
        .replace('"Now." // calm', '"Now.", // calm\n        "de": "Jetzt."'),
    );
    expect(said).toBe('');
    expect(compileTimeline(document, german).lines.map((shown) => shown.text)).toEqual(['Lauf!', 'Jetzt.']);
    expect(await merged(text, imported, german)).toMatchObject({
      isUnchanged: true,
      said: expect.stringContaining('Already'),
    });
  });

  test('says what it joins, retimes, leaves out and leaves untranslated', async () => {
    const into = english(line(0, 4, 'A', { id: 'a' }), line(5, 1, 'B', { id: 'b' }), line(8, 2, 'C', { id: 'c' }));
    const result = await merged(
      into,
      subtitles(line(2, 2, 'zwei'), line(0, 2, 'eins'), line(5.2, 1, 'drei'), line(9.5, 2, 'vier')),
      german,
    );
    expect(textsOf(result)).toEqual([{ en: 'A', de: 'eins zwei' }, { en: 'B', de: 'drei' }, 'C']);
    expect(result.said).toMatch(/joined.*"a"[^]*other times than "b"[^]*goes with "c"[^]*at 9.5 s is left out.*"vier"/);
  });

  test('finds lines with relative times by the times that it is given', async () => {
    const lineTimes = (track, index) => (track === 0 && index === 0 ? { at: 7, end: 8 } : undefined);
    const result = await merged(english({ at: 'blast+2', text: 'A' }), subtitles(line(7, 1, 'eins')), {
      ...german,
      lineTimes,
    });
    expect(textsOf(result)).toEqual([{ en: 'A', de: 'eins' }]);
  });

  test('tells apart lines that are said at once, and a short line from a long one around it', async () => {
    const into = english(line(0, 20, 'Sign'), line(1, 1, 'A'), line(1, 1, 'B'), line(1, 1, 'C', { speaker: 'Ada' }));
    const imported = subtitles(
      line(1, 1, 'c', { speaker: 'Ada' }),
      line(1, 1, 'a'),
      line(1, 1, 'b'),
      line(0, 20, 'sign'),
    );
    expect(textsOf(await merged(into, imported, german)).map(({ de }) => de)).toEqual(['sign', 'a', 'b', 'c']);
  });

  test('overwrites other text only if told to', async () => {
    const into = english(line(0, 1, { en: 'A', DE: 'alt' }));
    await expect(merged(into, subtitles(line(0, 1, 'neu')), german)).rejects.toThrow('the option "replace"');
    expect(textsOf(await merged(into, subtitles(line(0, 1, 'neu')), { ...german, replace: true }))).toEqual([
      { en: 'A', DE: 'neu' },
    ]);
    expect(
      textsOf(await merged(english(line(0, 1, 'A')), subtitles(line(0, 1, 'B')), { language: 'en', replace: true })),
    ).toEqual(['B']);
  });

  test('is refused if the document names no language, or nothing is at the same time', async () => {
    await expect(merged({ tracks: [dialogue(line(0, 1, 'A'))] }, subtitles(line(0, 1, 'a')), german)).rejects.toThrow(
      '"language": "en"',
    );
    await expect(merged(english(line(0, 1, 'A')), subtitles(line(3600, 1, 'a')), german)).rejects.toThrow(
      'the option "at"',
    );
  });

  test('with no lines to translate becomes a track in its language', async () => {
    expect(textsOf(await merged({ language: 'en' }, subtitles(line(0, 1, 'a')), german))).toEqual([{ de: 'a' }]);
    expect(textsOf(await merged({ language: 'de' }, subtitles(line(0, 1, 'a')), german))).toEqual(['a']);
  });

  test('quotes only the first of very many subtitles that have no line', async () => {
    const many = Array.from({ length: 500 }, (_, at) => line(at, 1, 'a'));
    const { said } = await merged(english(line(0, 1, 'A')), subtitles(...many), german);
    expect(said.split('\n')).toHaveLength(21);
    expect(said).toContain('479 more');
  });
});
