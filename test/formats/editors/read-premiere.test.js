import { describe, expect, test } from 'vitest';
import { imported, refusal, said } from '../subtitles/importing.js';
import { premiereCsv, premiereXml, xmlMarker } from './samples.js';

describe('a marker list', () => {
  const ROWS = [
    ['M1', 'Louder, please', '01:00:01:12'],
    ['chase', '', '01:00:04:00', '01:00:06:00'],
  ];
  const MARKERS = [
    { name: 'M1', at: 1.5 },
    { name: 'chase', at: 4, duration: 2 },
  ];

  test.each([
    undefined,
    'Markenname\tBeschreibung\tIn\tOut\tDauer\tMarkentyp',
    'マーカー名\t説明\tイン\tアウト\tデュレーション\tマーカータイプ',
  ])('in UTF-16 with the header %j is read', async (header) => {
    const result = await imported(Buffer.from(`\ufeff${premiereCsv(ROWS, header)}`, 'utf16le'), { fps: 24 });
    expect([result.format, result.items]).toEqual(['premiere', MARKERS]);
    expect(said(result)).toMatch(/taken to start at 01:00:00:00/);
  });

  test.each([',', ';'])('that a spreadsheet has saved with %j is read', async (delimiter) => {
    const file = premiereCsv(ROWS).replace('Louder, please', '"$&"').replaceAll('\t', delimiter);
    expect((await imported(`Cut 3\n\n${file}`, { fps: 24 })).items).toEqual(MARKERS);
  });

  test.each(['one\ntwo\nthree', 'one\ttwo', '"one\ntwo"', '"one'])(
    'keeps a marker whose description is %j',
    async (note) => {
      const file = premiereCsv([['M1', note, '01:00:01:12'], ROWS[1]]);
      expect((await imported(file, { fps: 24 })).items).toEqual(MARKERS);
    },
  );

  test('may be in drop-frame or in frames', async () => {
    expect((await imported(premiereCsv([['a', '', '00;01;00;02']]))).items).toEqual([{ name: 'a', at: 60.06 }]);
    expect((await imported(premiereCsv([['a', '', '36', '48']]), { fps: 24 })).items).toEqual([
      { name: 'a', at: 1.5, duration: 0.5 },
    ]);
  });

  test('is refused without a rate, or in feet and frames', async () => {
    expect((await refusal(premiereCsv(ROWS))).message).toMatch(/^line 2: .*"fps"/);
    expect((await refusal(premiereCsv([['a', '', '12+04']]), { fps: 24 })).message).toMatch(
      /^line 2: The time "12\+04".*show timecode/,
    );
  });

  test("of Reaper in timecode is not taken for Premiere's", async () => {
    const file = '#,Name,Start,End,Length,Color\nR1,a,01:00:01:00,01:00:02:00,00:00:01:00,FF0000\n';
    expect((await imported(file, { fps: 24 })).format).toBe('reaper');
  });
});

describe('Final Cut XML', () => {
  test("gives the sequence's own markers, at the rate that the file has", async () => {
    const nested = `<media><video><track><clipitem>${xmlMarker('on a clip', 1)}<sequence><rate><timebase>60</timebase></rate>${xmlMarker('inner', 2)}</sequence></clipitem></track></video></media>`;
    const markers = `${xmlMarker('Q &amp; A&#33;', 24)}<!-- ${xmlMarker('old', 5)} -->${xmlMarker('<![CDATA[<run>]]>', 48, 72)}`;
    const result = await imported(premiereXml(nested + markers, { ntsc: 'TRUE' }), { fps: 60, format: 'premiere' });
    expect(result.items).toEqual([
      { name: 'Q & A!', at: 1.001 },
      { name: '<run>', at: 2.002, duration: 1.001 },
    ]);
    expect(said(result)).toMatch(/OpenTimelineIO[^]*on a clip is left out[^]*starts at 01:00:00:00/);
  });

  test('counts from another timecode on request', async () => {
    const file = premiereXml(xmlMarker('a', 72), { start: '00:59:58:00' });
    expect((await imported(file, { timelineStart: '01:00:00:00' })).items).toEqual([{ name: 'a', at: 1 }]);
  });

  test.each([
    [premiereXml('').slice(0, -12), /ends before/],
    [premiereXml('<marker></name>'), /^line 8: This is not valid XML: Missing end tag for element marker/],
    [premiereXml(xmlMarker('a', 'soon')), /^line 8: .*<in>/],
    [premiereXml('', { timebase: 0 }), /no frame rate/],
    [premiereXml('<a>'.repeat(1e5) + '</a>'.repeat(1e5)), /nested too deep/],
    ['<xmeml><bin></bin></xmeml>', /no <sequence>/],
    ['<?xml version="1.0"?>\n<fcpxml version="1.9">', /FCPXML/],
  ])('with fault %# is refused', async (file, message) => {
    expect((await refusal(file)).message).toMatch(message);
  });
});
