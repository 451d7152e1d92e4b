import { expect, test } from 'vitest';
import { imported, refusal, said } from '../subtitles/importing.js';
import { proTools } from './samples.js';

const timeOf = async (cells, session, options) =>
  (await imported(proTools([[...cells, 'a']], session), options)).items[0].at;

test('markers count from the start of the session, at the rate of the file', async () => {
  const file = proTools([['01:00:00:00', 240240, 'Samples', 'go', 'a comment']], {
    start: '00:59:55:00',
    format: '23.976 Frame',
  });
  const result = await imported(file, { fps: 60 });
  expect([result.format, result.items]).toEqual(['protools', [{ name: 'go', at: 5.005 }]]);
  expect(said(result)).toMatch(/starts at 00:59:55:00/);
  expect((await imported(file, { timelineStart: '01:00:00:00' })).items[0].at).toBe(0);
});

test.each(['01:00:01:12', '01:00:01:12.24', '0:01', '0:01.510', '72480', '1|4| 019', '2+04'])(
  'a marker at %s is put on its sample',
  async (location) => expect(await timeOf([location, 72480, 'Samples'])).toBe(1.51),
);

test.each(['01:00:01:12.24', '0:01.510', '72480', '1|4| 019', '2+04.24'])(
  'a marker that follows the tempo is read from its location %s',
  async (location) => expect(await timeOf([location, '1|4| 019', 'Ticks'], {}, { bpm: 120 })).toBeCloseTo(1.51, 3),
);

test.each([
  ['drop-frame', ['01:01:00;02', '1|1', 'Ticks'], { format: '29.97 Drop Frame' }, 60.06],
  ['drop-frame at 30', ['01:01:00:02', '1|1', 'Ticks'], { format: '30 Drop Frame' }, 60],
  ['a session that passes midnight', ['00:00:01:00', '1|1', 'Ticks'], { start: '23:59:50:00.00' }, 11],
  ['a picture an hour into the session', ['01:00:02:00', 172896000, 'Samples'], { start: '00:00:00:00' }, 2],
  ['samples that do not fit the timecode', ['01:00:02:00', 172896000, 'Samples'], {}, 2],
])('%s gives the right time', async (_, cells, session, seconds) => {
  expect(await timeOf(cells, session)).toBe(seconds);
});

test('the columns of track markers, and line breaks in names and comments, are understood', async () => {
  const rows = [
    ['01:00:01:00', 48000, 'Samples', 'door\nopens', '2nd ruler', 'Ruler', ''],
    [
      '01:00:02:00',
      96000,
      'Samples',
      '',
      'Voice',
      'Track',
      'breath\n    \t    \t    \t    \t    \t    \t    \tand more',
    ],
    ['01:00:03:00', 144000, 'Samples', '"Run"', 'Voice', 'Track', ''],
  ];
  const { items } = await imported(proTools(rows, { columns: ['TRACK NAME  ', 'TRACK TYPE  '] }));
  expect(items).toEqual([
    { name: 'door opens', at: 1 },
    { name: 'breath', at: 2 },
    { name: '"Run"', at: 3 },
  ]);
});

test('a text that a spreadsheet has saved with commas is read', async () => {
  const file = proTools([['01:00:01:00', 48000, 'Samples', '"a, b"']]).replaceAll(/ *\t/g, ',');
  expect((await imported(file)).items).toEqual([{ name: 'a, b', at: 1 }]);
});

test.each([
  [['3|1', '3|1', 'Ticks'], {}, /^line 17: .*tempo.*"bpm"/],
  [['3|5', '3|5', 'Ticks'], { bpm: 90 }, /"beatsPerBar"/],
  [['soon', '3|1', 'Ticks'], {}, /^line 17: The time "soon" cannot be read/],
])('%j with %j is refused with the fix', async (cells, options, message) => {
  expect((await refusal(proTools([[...cells, 'a']]), options)).message).toMatch(message);
});
