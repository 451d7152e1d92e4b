import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { imported, refusal } from './subtitles/importing.js';
import { SAMPLES, TIMES } from './text-samples.js';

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
