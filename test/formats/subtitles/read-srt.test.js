import { describe, expect, it } from 'vitest';
import { imported, refusal, said } from './importing.js';

const [A, B] = ['00:00:01,000 --> 00:00:02,500', '00:00:03,000 --> 00:00:04,000'];
const textsOf = async (file) => (await imported(file)).items.map(({ text }) => text);

describe('blocks', () => {
  it('a tidy file gives plain lines and no remarks', async () => {
    const { format, document, remarks } = await imported(`1\n${A}\nRun!\nNow!\n\n2\n${B}\nWhy?\n`, {
      name: 'a/intro.srt',
    });
    expect([format, remarks]).toEqual(['srt', []]);
    const lines = [
      { at: 1, duration: 1.5, text: 'Run!\nNow!' },
      { at: 3, duration: 1, text: 'Why?' },
    ];
    expect(document).toEqual({ version: 1, tracks: [{ type: 'dialogue', name: 'intro', lines }] });
  });

  it.each([
    ['no counters', `${A}\na\n\n${B}\nb`],
    ['wrong counters', `7\n${A}\na\n\n7\n${B}\nb`],
    ['no blank lines', `1\n${A}\na\n2\n${B}\nb`],
    ['neither', `${A}\na\n${B}\nb`],
    ['separators of spaces', `\n \n1 \n${A} \na \n \t\n2\n${B}\nb\n  `],
    ['every line end doubled', `1\n\n${A}\n\na\n\n\n\n2\n\n${B}\n\nb\n\n`],
    ['counters beside the times', `1 ${A}\na\n\n2 ${B}\nb`],
    ['a title', `[My film]\nby me\n\n1\n${A}\na\n\n2\n${B}\nb`],
    ['a last counter with no cue', `1\n${A}\na\n\n2\n${B}\nb\n\n3\n`],
  ])('cues are found with %s', async (_, file) => {
    expect(await textsOf(file)).toEqual(['a', 'b']);
  });

  it('a number that is said stays text, and an empty cue stays empty', async () => {
    expect(await textsOf(`1\n${A}\n2\n\n2\n${B}\n3\n`)).toEqual(['2', '3']);
    expect(await textsOf(`${A}\nIn\n1984\n${B}\n42`)).toEqual(['In\n1984', '42']);
    expect(await textsOf(`1\n${A}\n\n2\n${B}\n\n`)).toEqual(['', '']);
    expect(await textsOf(`1\n${A}\n2\n${B}`)).toEqual(['', '']);
  });

  it('a title and text after a blank line are remarked on', async () => {
    const result = await imported(`Title\n\n1\n${A}\na\n\nb\n\n2\n${B}\nc`);
    expect(result.items[0].text).toBe('a\n\nb');
    expect(said(result)).toMatch(/^1: Text before.*\n4: Text after a blank line/);
  });
});

describe('times', () => {
  it.each([
    ['00:00:01.250 --> 00:00:02.000', 1.25, 0.75],
    ['0:0:1,5-->0:0:2,25', 1.5, 0.75],
    ['01:01,000 --> 01:02,000', 61, 1],
    ['01:00:01 --> 01:00:02', 3601, 1],
    ['00:00:01:500 -> 00:00:02:000', 1.5, 0.5],
    ['00:00:01,1000 —> 00:00:60,000', 2, 58],
    ['00:00:05,000 --> 00:00:04,000', 5, 0],
    ['-00:00:01,000 --> 00:00:02,000', 0, 2],
    [`${A}  X1:40 X2:600 Y1:20 Y2:50`, 1, 1.5],
  ])('%s starts at %d and lasts %d', async (times, at, duration) => {
    expect((await imported(`1\n${times}\na`)).items).toEqual([{ at, duration, text: 'a' }]);
  });

  it.each(['00:00:0x,000 --> 00:00:04,000', '00:00:03,000 -->', '00:00:03,000 00:00:04,000', 'soon --> later'])(
    'the cue with "%s" is remarked on by its line, and does not run into another',
    async (times) => {
      const result = await imported(`1\n${A}\na\n\n2\n${times}\nb\n\n3\n${B}\nc`);
      expect(result.items.map(({ text }) => text)).toEqual(['a', 'c']);
      expect(said(result)).toMatch(/^6: A cue whose times cannot be read/);
    },
  );

  it('a file with no time that can be read is refused with the line', async () => {
    expect((await refusal('1\n00:00:01:12 --> 00:00:02:00\na')).message).toMatch(/^line 2: The times "00:00:01:12/);
  });
});

describe('text', () => {
  it.each([
    ['<i>a</i> <FONT color="#f00">b</FONT>', 'a b'],
    ['{\\an8}{\\i1}a<br>b', 'a\nb'],
    ['a\\Nb\\hc', 'a\nb\xa0c'],
    ['&lt;i&gt; &amp; &#233; &nbsp;.', '<i> & é \xa0.'],
    ...['a < b > c', 'I <3 you', '<sigh> {name}', 'R&D, salt&notes', 'left --> right', '10:30 -> 11:00'].map((text) => [
      text,
      text,
    ]),
  ])('%j reads as %j', async (markup, text) => {
    expect(await textsOf(`1\n${A}\n${markup}\n`)).toEqual([text]);
  });

  it('styling is counted by the cue, from its first line', async () => {
    const { remarks } = await imported(`1\n${A}\n<i>a</i>\n\n2\n${B}\n<b>b</b>`);
    expect(remarks).toEqual([
      { severity: 'note', code: 'remark', path: [], message: expect.stringContaining('Styling'), line: 2, count: 2 },
    ]);
  });
});
