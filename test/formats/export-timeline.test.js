import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { Subtitles } from '../../lib/runtime/director/subtitles.js';
import { Path } from '../../lib/runtime/paths/path.js';
import { exportTimeline } from '../../lib/formats/export-timeline.js';
import { compileTimeline } from '../../lib/compiler/compile.js';
import { hasFfmpeg } from '../support/decoded-video.js';
import { casesOf } from '../support/fuzz.js';
import { awkwardTexts, sayingAll } from './subtitles/awkward-text.js';
import { imported, said } from './subtitles/importing.js';

const count = casesOf(1000);

const scene = compileTimeline({
  version: 1,
  duration: 6,
  speakers: { guard: 'The Guard' },
  dilation: [{ from: 1, to: 2, speed: 0.25 }],
  tracks: [
    {
      type: 'dialogue',
      lines: [
        { id: 'warn', at: 0.5, duration: 1, speaker: 'guard', text: 'Run & hide' },
        { at: 3, duration: 1, text: '' },
        { at: 5, duration: 2, text: 'Late' },
        { at: 6, duration: 1, text: 'Never' },
      ],
    },
    { type: 'marker', markers: [{ name: 'slow, very', at: 1, duration: 1 }] },
    {
      type: 'cue',
      cues: [
        { name: 'door', at: 0.25, kind: 'state' },
        { name: 'lost', at: 9 },
      ],
    },
    { type: 'wait', waits: [{ name: 'answer', at: 4 }] },
  ],
});

describe('subtitles', () => {
  it('are in running time, cut to the timeline, with remarks on what is lost', () => {
    const result = exportTimeline(scene, { format: 'vtt' });
    expect(result.text).toBe(
      'WEBVTT\n\nwarn\n00:00:00.500 --> 00:00:03.000\n<v The Guard>Run &amp; hide\n\n00:00:08.000 --> 00:00:09.000\nLate\n',
    );
    expect(said(result)).toMatch(/no text.*\n.*cut short.*\n.*after the end.*\n.*A wait/);
  });

  it('are in story time when asked', () => {
    const result = exportTimeline(scene, { format: 'srt', time: 'story' });
    expect(result.text).toBe(
      '1\n00:00:00,500 --> 00:00:01,500\nRun & hide\n\n2\n00:00:05,000 --> 00:00:06,000\nLate\n\n',
    );
    expect(said(result)).toMatch(/no place for a speaker/);
  });

  it('are on screen exactly when a director shows them', async () => {
    const lines = [0, 0.6, 3, 5].map((at, index) => ({ at, text: `line ${index}`, audio: 'short.ogg' }));
    const document = {
      version: 1,
      duration: 8,
      dilation: [{ at: 4, dilation: 2 }],
      tracks: [{ type: 'dialogue', lines }],
    };
    const timeline = compileTimeline(document, { audioLengths: { 'short.ogg': 0.2 } });
    const { items } = await imported(exportTimeline(timeline, { format: 'vtt', time: 'story' }).text);
    const shown = new Subtitles(new Path(timeline));
    for (let time = 0.025; time < 8; time += 0.05) {
      const written = items.filter(({ at, duration }) => at <= time && time < at + duration);
      expect(written.map(({ text }) => text)).toEqual(shown.at({ value: time }).map(({ text }) => text));
    }
  });

  it('give back any text, and in WebVTT any id and speaker', async () => {
    const document = sayingAll(awkwardTexts(count));
    const { lines } = document.tracks[0];
    const back = async (format) => (await imported(exportTimeline(compileTimeline(document), { format }).text)).items;
    expect(await back('vtt')).toEqual(lines);
    expect(await back('srt')).toEqual(lines.map(({ at, duration, text }) => ({ at, duration, text })));
  });

  it.skipIf(!hasFfmpeg).each(['srt', 'vtt'])('as %s are text to ffmpeg too', (format) => {
    const texts = [
      'a < b > c',
      '<i>R&D</i> &amp;',
      'a --> b',
      'a\n\nb',
      '{\\an8}a',
      'a\n7',
      '00:00:01,000 --> 00:00:02,000',
    ];
    const input = exportTimeline(compileTimeline(sayingAll(texts)), { format }).text;
    const args = ['-v', 'error', '-f', format === 'vtt' ? 'webvtt' : 'srt', '-i', '-', '-f', 'ass', '-'];
    const events = spawnSync('ffmpeg', args, { input, encoding: 'utf8' }).stdout.matchAll(
      /^Dialogue: (?:[^,]*,){9}(.*)/gm,
    );
    // In ASS, {\...} is styling, \N is a line break, and a brace that is text has a backslash before it.
    const codes = { '\\N': '\n', '\\{': '{', '\\}': '}' };
    const shown = [...events].map(([, text]) =>
      text.replace(/\\[N{}]|\{(\\[^}]*)?\}|\u2060/g, (code) => codes[code] ?? ''),
    );
    expect(shown).toEqual(texts);
  });
});

describe('marker lists', () => {
  it('have markers and cues in order of time', () => {
    expect(exportTimeline(scene, { format: 'audacity' }).text).toBe(
      '0.250000\t0.250000\tdoor\n1.000000\t5.000000\tslow, very\n',
    );
    const result = exportTimeline(scene, { format: 'reaper', time: 'story' });
    expect(result.text).toBe(
      '#,Name,Start,End,Length\nM1,door,0:00.250,,\nR1,"slow, very",0:01.000,0:02.000,0:01.000\n',
    );
    expect(said(result)).toMatch(/"kind" and "data".*\n.*after the end/);
  });

  it.each(['audacity', 'reaper'])('as %s have no formula at any delimiter, and give back any name', async (format) => {
    const names = [
      '=1+1',
      ' +1',
      '\t=1',
      '\r=1',
      '@a',
      '-1',
      'a;=1',
      'a, "=1"',
      "'=1",
      '__proto__',
      ...awkwardTexts(count, ['\r', 'Start', 'Total']),
    ];
    const markers = names.map((name, index) => ({
      name,
      at: 3599 + index / 64,
      ...(index % 2 ? { duration: 0.000125 } : {}),
    }));
    const { text } = exportTimeline(compileTimeline({ version: 1, tracks: [{ type: 'marker', markers }] }), { format });
    expect(text.split(/[\n\r\t,;]/).filter((cell) => /^[\s"]*[-=+@]/.test(cell))).toEqual([]);
    expect((await imported(text)).items).toEqual(markers);
  });
});

it('a document in place of a timeline, or an unknown option, is refused', () => {
  expect(() => exportTimeline({ version: 1 }, { format: 'vtt' })).toThrow(/Expected a timeline/);
  expect(() => exportTimeline(scene)).toThrow(/the option "format"/);
  expect(() => exportTimeline(scene, { format: 'vtt', time: 'real' })).toThrow(/the option "time"/);
});
