import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MOST_IMPORTED_ITEMS } from '../../lib/compiler/limits.js';
import { casesOf } from '../support/fuzz.js';
import { imported, refusal } from './subtitles/importing.js';

const TIMES = '00:00:01.000 --> 00:00:02.000';
const SAMPLES = {
  vtt: `WEBVTT\n\nNOTE n\n\nid\n${TIMES} line:0\n<v A>a &amp; <i>b</i>\n\n00:03.000 --> 00:04.000\nc\n`,
  srt: '1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>a</i> &lt;\n\n2\n00:00:03,000 --> 00:00:04,000\n2\n',
  reaper: '#,Name,Start,End,Length\nR1,"a, ""b""",1.1.00,2.1.00,1.0.00\nM1,c,0:01.500,,\nM2,d,00:00:01:12,,\n',
  audacity: '0.500000\t1.500000\ta\n\\\t440.0\t880.0\n2,5\t2,5\t"b"\n',
};

describe('the format', () => {
  it.each(Object.entries(SAMPLES))('%s is found from the content, whatever the name', async (format, file) => {
    expect((await imported(file, { name: 'take.json', bpm: 120, fps: 24 })).format).toBe(format);
  });

  it.each([
    ['0.00\tX\n0.05\tD\n', 'rhubarb'],
    ['0.00,X\n0.05,D\n', 'rhubarb'],
    ['0,00;X\n0,05;D\n', 'rhubarb'],
    [
      '<?xml version="1.0"?>\n<rhubarbResult><mouthCues><mouthCue start="0" end="1">D</mouthCue></mouthCues></rhubarbResult>',
      'rhubarb',
    ],
    ['{ "mouthCues": [{ "start": 0, "end": 1, "value": "D" }] }', 'rhubarb'],
    ['0.5\t1.5\tA\n1.5\t2\tB\n', 'audacity'],
    ['0.5,1.5,A\n1.5,2,B\n', 'audacity'],
    ['0,1,A\n1,2,B\n', 'audacity'],
  ])('%j is %s, though labels may be letters as mouth shapes are', async (file, format) => {
    expect((await imported(file)).format).toBe(format);
  });

  it('the option overrules the content', async () => {
    expect((await imported(`id\n${TIMES}\na`, { format: 'vtt' })).items[0].id).toBe('id');
    expect((await refusal(SAMPLES.audacity, { format: 'srt' })).message).toMatch(/No line has the times of a cue/);
    expect((await refusal(SAMPLES.srt, { format: 'theatre' })).message).toMatch(/not of the format "theatre"/);
  });

  it.each([
    [' \n', /empty/],
    ['Dear all,\nthe mix is late.', /not known/],
    ['[Script Info]\n[Events]\nFormat: Layer, Start, End, Name', /ASS or SSA.*ffmpeg/],
    ['<?xml version="1.0"?>\n<tt xmlns="http://www.w3.org/ns/ttml">', /TTML/],
    ['<REAPER_PROJECT 0.1 "7.0"\n  MARKER 1 2.5 a', /Reaper project.*Region\/Marker Manager/],
    ['// intro\n{ "version": 1, "tracks": [], }', /twopop document/],
    ['[1, 2]', /This is JSON/],
    ['```json\n{ "mouthCues": [] }\n```', /Markdown.*backticks/],
  ])('%j is told what it is and what is read', async (file, what) => {
    const { message } = await refusal(file);
    expect(message).toMatch(what);
    expect(message).toContain('SRT, WebVTT, Audacity labels');
  });

  it('a fault in JSON has its line', async () => {
    expect((await refusal('{\n"a": 1\n"b": 2 }')).message).toMatch(/^line 3: .*comma is missing/);
  });

  it.each([
    { fps: 0 },
    { bpm: NaN },
    { sampleRate: '48000' },
    { beatsPerBar: 2.5 },
    { format: 'ass' },
    { timeUnit: 'ms' },
    { encoding: 8 },
  ])('the options %o are refused by name', async (options) => {
    await expect(imported(SAMPLES.srt, options)).rejects.toThrow(`the option "${Object.keys(options)[0]}"`);
  });
});

describe('limits', () => {
  it.each([
    ['WEBVTT\n\n', `${TIMES}\n`],
    ['', `${TIMES}\n`],
    ['Name,Start\n', 'a,1.5\n'],
    ['', '1\t2\n'],
  ])('too many items are refused after %j', async (start, item) => {
    expect((await refusal(start + item.repeat(MOST_IMPORTED_ITEMS + 1))).message).toMatch(/more than 200,000/);
  });

  it('too long a line, cue or time is refused with its line', async () => {
    expect((await refusal(`${TIMES}\n${'<'.repeat(100_001)}`)).message).toMatch(/^line 2: This line has more than/);
    expect((await refusal(`WEBVTT\n${TIMES}\n${'ab\n'.repeat(40_000)}`)).message).toMatch(/^line 2: This cue has more/);
    expect((await refusal('WEBVTT\n00:00.000 --> 9999:00:00.000')).message).toMatch(/^line 2: A time here is past/);
  });
});

describe('fuzzing', () => {
  const pieces = [
    ...'\n\r\t ,;:."\'<>&{}\\-0\0\ufeffé',
    '\n\n',
    '-->',
    '999999999',
    '1e999',
    '__proto__',
    'Start',
    '&#0;',
    '<v ',
  ];
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(6),
    fc.oneof(fc.constantFrom('', ...pieces), fc.string({ unit: 'binary', maxLength: 2 })),
  );
  const options = fc.record(
    {
      bpm: fc.constant(90),
      fps: fc.constantFrom(24, 29.97),
      sampleRate: fc.constant(48000),
      timeUnit: fc.constantFrom('beats', 'frames'),
    },
    { requiredKeys: [] },
  );
  const numRuns = casesOf(400);

  it.each(Object.entries(SAMPLES))(
    'damaged %s gives a document that compiles, or a FormatError',
    async (format, sample) => {
      const saved = fc.constantFrom('utf8', 'utf8', 'latin1', 'utf16le');
      const property = fc.asyncProperty(
        fc.array(edit, { maxLength: 12 }),
        options,
        saved,
        fc.boolean(),
        async (edits, given, encoding, isNamed) => {
          const text = edits.reduce((file, [place, cut, put]) => {
            const at = place % (file.length + 1);
            return file.slice(0, at) + put + file.slice(at + cut);
          }, sample);
          await imported(Buffer.from(text, encoding), isNamed ? { ...given, format } : given).catch((error) => {
            if (error.name !== 'FormatError') throw error;
          });
        },
      );
      await fc.assert(property, { seed: 1071, numRuns });
    },
  );
});

describe.skipIf(!process.env.TWOPOP_CORPUS)('the corpus', () => {
  const read = (...path) => imported(readFileSync(join(process.env.TWOPOP_CORPUS, ...path)));

  it('every SRT file gives a line for each of its arrows', async () => {
    const folder = join(process.env.TWOPOP_CORPUS, 'subtitles');
    for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.srt'))) {
      const arrows = readFileSync(join(folder, file), 'latin1').match(/-->/g);
      expect((await read('subtitles', file)).items, file).toHaveLength(arrows.length);
    }
  });

  it('the marker lists give their times', async () => {
    expect((await read('markers/reaper-regions-markers.csv')).items[1]).toMatchObject({ at: 4.5, duration: 55.5 });
    expect((await read('markers/audacity-canary.txt')).items[1]).toMatchObject({
      at: 0.7698181682,
      duration: 0.3614558424,
    });
  });
});
