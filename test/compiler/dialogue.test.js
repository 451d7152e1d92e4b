import { loadTimeline } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { rig, timelineOf } from '../support/play.js';
import { frequency, render, tone } from '../support/render.js';
import { bilingual, cuesAt, dialogue, steady } from '../support/scripts.js';
import { mixerRig, settle } from '../support/virtual-device.js';

const lengthOf = (line, options) =>
  timelineOf({ tracks: [dialogue([{ id: 'a', at: 0, ...line }])] }, options).lines[0].end;
const loader = (seconds) => {
  const load = (src) => {
    load.asked.push(src);
    if (!(src in seconds)) throw new Error('404');
    return steady(seconds[src]);
  };
  return Object.assign(load, { asked: [] });
};

describe("a line's length", () => {
  const text = 'x'.repeat(45);
  test.each([
    ['its duration', { text, audio: 'f', duration: 7 }, 7],
    ['else its recording', { text, audio: 'f' }, 0.4],
    [
      'or its sentence',
      { text, audio: ['f', { src: 'f', gap: 1, offset: 0.1, lengthFactor: 2 }, { src: 'g', duration: 1 }] },
      3,
    ],
    ['else its text', { text }, 3],
    ['in which a Japanese character takes longer than a letter', { text: 'あ'.repeat(12) }, 2],
    ['and an accent takes no time', { text: 'e\u0301'.repeat(30) }, 2],
  ])('is %s', (_, line, seconds) => {
    expect(lengthOf(line, { audioLengths: { f: 0.4 } })).toBeCloseTo(seconds, 9);
  });

  test('is a guess, and says so, if its recording was not measured', () => {
    const timeline = timelineOf({ tracks: [dialogue([{ id: 'hello', at: 0, text, audio: 'f' }])] });
    expect(timeline.duration).toBe(3);
    expect(timeline.warnings).toMatchObject([
      { severity: 'warning', code: 'unmeasured-line', message: expect.stringContaining('"hello"') },
    ]);
  });

  test('names the clip, where nothing can be guessed', () => {
    expect(() => lengthOf({ text, audio: { de: ['f', 'g'] } })).toThrow(
      /lines\[0\]\.audio\.de\[0\] is "f".*audioLengths/,
    );
    expect(() => lengthOf({ text: '', audio: 'f' })).toThrow(/lines\[0\]\.audio is "f".*audioLengths/);
  });

  test('is measured by loadTimeline, in the one language, and goes by the text if the file is missing', async () => {
    const load = loader({ 'de/a': 2.5 });
    const lines = [bilingual('a', 1), bilingual('b', 'a.end', { text })];
    const document = { version: 1, duration: 20, tracks: [dialogue(lines), cuesAt({ x: 'a.end', y: 'b.end' })] };
    const timeline = await loadTimeline(document, { load, language: 'de' });
    expect(timeline.cues.map((cue) => cue.at)).toEqual([3.5, 6.5]);
    expect(load.asked).toEqual(['de/a', 'de/b']);
    expect(timeline.warnings).toEqual([
      expect.objectContaining({ code: 'fetch-failed', message: expect.stringContaining('de/b') }),
    ]);
  });
});

describe('languages', () => {
  const audioLengths = { 'en/a': 1, 'de/a': 2, 'en/b': 1 };
  const compile = (options, lines = [bilingual('a', 0, { speaker: 'guard' })], language = 'en') =>
    timelineOf(
      { language, speakers: { guard: { de: 'Wache', en: 'Guard' } }, tracks: [dialogue(lines)] },
      { audioLengths, ...options },
    );

  test.each([undefined, 'en', 'EN-gb'])("%s is the document's own", (language) => {
    const timeline = compile({ language });
    expect(timeline.lines).toEqual([
      { id: 'a', speaker: 'guard', speakerName: 'Guard', text: 'a in English', language: 'en', at: 0, end: 1 },
    ]);
    expect(timeline.warnings).toEqual([]);
  });

  test('the nearest variety is taken', () => {
    const text = { en: 'x', 'pt-PT': 'Portugal', pt_BR: 'Brasil', 'zh-Hant': '繁', 'zh-Hans': '简' };
    const pick = (language) => compile({ language }, [{ at: 0, text }]).lines[0];
    expect(['pt-br', 'pt', 'pt-AO', 'zh-TW', 'zh-CN'].map((tag) => pick(tag).text)).toEqual([
      'Brasil',
      'Portugal',
      'Portugal',
      '繁',
      '简',
    ]);
    expect(pick('pt-BR').language).toBe('pt-BR');
  });

  test('subtitles can be in another than is spoken, which sets the timing', () => {
    const timeline = compile({ language: 'en', subtitleLanguage: 'de' });
    expect(timeline.lines[0]).toMatchObject({ text: 'a auf Deutsch', speakerName: 'Wache', language: 'de', end: 1 });
    expect(timeline.audio[0].clips[0].src).toBe('en/a');
  });

  test("one that is missing falls back to the document's, with a warning on warning$ that names the lines", () => {
    const timeline = compile({ language: 'fr' }, [bilingual('a', 0)], 'de');
    expect(timeline.lines[0]).toMatchObject({ text: 'a auf Deutsch', language: 'de', end: 2 });
    expect(
      rig(timeline)
        .start()
        .warnings.filter(({ code }) => code === 'missing-language')
        .map(({ message }) => message),
    ).toEqual([
      'There is no audio in "fr" for "a", so "de" is used. Add it to the document.',
      'There is no text in "fr" for "a", so "de" is used. Add it to the document.',
    ]);
  });

  test('only the lines that lack it fall back', () => {
    const timeline = compile({ language: 'de' }, [
      bilingual('a', 0),
      bilingual('b', 'a.end', { audio: { en: 'en/b' } }),
    ]);
    expect(timeline.audio[0].clips.map((clip) => [clip.src, clip.at])).toEqual([
      ['de/a', 0],
      ['en/b', 2],
    ]);
    expect(timeline.warnings).toMatchObject([
      { severity: 'warning', code: 'missing-language', message: expect.stringContaining('audio in "de" for "b",') },
    ]);
  });

  test('a document that has never been translated says so', () => {
    const lines = [{ at: 0, text: 'Hello' }];
    expect(compile({ language: 'ja' }, lines).warnings).toMatchObject([
      { severity: 'warning', code: 'missing-language', message: expect.stringContaining('"ja"') },
    ]);
    expect(compile({ language: 'en-US' }, lines).warnings).toEqual([]);
  });

  test('a key that is no language tag is refused', () => {
    expect(() => compile({}, [{ at: 0, text: { English: 'x' } }])).toThrow(/text\.English is .*language tag/);
  });
});

describe('a sentence', () => {
  const say = (audio, files, fields) =>
    render({ tracks: [dialogue([{ at: 0.5, text: '', audio, ...fields }], { gainDb: -1 })] }, files);
  const rms = (samples, from, to) =>
    Math.sqrt(samples.slice(from * 48000, to * 48000).reduce((sum, x) => sum + x * x, 0) / ((to - from) * 48000));

  test('plays its clips end to end, to the sample, each at its own gain', async () => {
    const files = { a: steady(0.25, 0.5, 48000), b: steady(0.5, -0.25, 48000) };
    const [left] = await say(['a', { src: 'b', gainDb: -20 }, { src: 'a', gap: 0.25 }], files, { gainDb: 1 });
    const changes = [...left.keys()].filter((i) => i > 0 && left[i] !== left[i - 1]);
    expect(changes.map((i) => [i / 48000, left[i]])).toEqual([
      [0.5, 0.5],
      [0.75, expect.closeTo(-0.025, 6)],
      [1.25, 0],
      [1.5, 0.5],
    ]);
    expect(left.length).toBe(1.75 * 48000);
  });

  test.each([
    [7, 1],
    [0, 2],
    [-12, 0.25],
    [12, 4],
    [12, 0.5],
    [-3, 1.5],
  ])(
    'moves a clip by %d semitones and makes it %d times as long, at the same level',
    async (pitchSemitones, lengthFactor) => {
      const files = { a: tone(330, 1, 44100), b: tone(1000, 0.5) };
      const [left] = await say([{ src: 'a', pitchSemitones, lengthFactor }, 'b'], files, { gainDb: 1 });
      const [from, to] = [0.5 + 0.3 * lengthFactor, 0.5 + 0.7 * lengthFactor];
      expect(12 * Math.log2(frequency(left, 48000, from, to) / 330)).toBeCloseTo(pitchSemitones, 1);
      expect(20 * Math.log10(rms(left, from, to) / Math.sqrt(0.125))).toBeCloseTo(0, 0);
      expect(rms(left, 0.5 + 0.85 * lengthFactor, 0.5 + 0.95 * lengthFactor)).toBeGreaterThan(0.25);
      expect(frequency(left, 48000, 0.501 + lengthFactor, 0.6 + lengthFactor)).toBeCloseTo(1000, 0);
      expect(left.length).toBe((1 + lengthFactor) * 48000);
    },
  );

  test('changes just the part of a file that it uses, in its place', async () => {
    const long = tone(300, 4);
    long.channels[0].set(tone(500, 0.5).channels[0], 2 * 48000);
    const [left] = await say([{ src: 'long', offset: 2, duration: 0.5, pitchSemitones: 12, lengthFactor: 2 }], {
      long,
    });
    for (const from of [0.56, 1.35]) expect(frequency(left, 48000, from, from + 0.08)).toBeCloseTo(1000, -1);
    expect(left.length).toBe(1.5 * 48000);
  });

  test('is heard from its first sample on a mixer, which waits for the change to be made', async () => {
    const audio = [
      { src: 'a', duration: 0.5, pitchSemitones: 12 },
      { src: 'a', duration: 0.5 },
    ];
    const tracks = [dialogue([{ at: 0, text: '', audio }])];
    const play = mixerRig(
      { duration: 1, tracks },
      { clips: [], load: () => tone(200, 1, 8000), mixing: { streamAbove: 0.1 } },
    );
    play.start();
    await expect.poll(async () => (await settle(), play.device.context.nodes.size)).toBe(1);
    play.finish();
    const { output } = play.device;
    const start = output.findIndex((sample) => sample !== 0) / 8000;
    expect(frequency(output, 8000, start + 0.05, start + 0.45)).toBeCloseTo(400, 0);
    expect(frequency(output, 8000, start + 0.55, start + 0.9)).toBeCloseTo(200, 0);
    expect(play.warnings).toEqual([]);
  });
});
