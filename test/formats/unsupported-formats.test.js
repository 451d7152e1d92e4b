import { describe, expect, test } from 'vitest';
import { imported, refusal } from './subtitles/importing.js';

const event = (number, time) => `${number}  001      V     C        ${Array(4).fill(time).join(' ')}  `;
const edl = (time, head = 'TITLE: Timeline 1\nFCM: NON-DROP FRAME\n\n', note = '') =>
  head + ['001', '002'].map((number) => `${event(number, time)}\n${note}* FROM CLIP NAME: door.mov\n\n`).join('');

const WORD = { time: 6, type: 'word', start: 0, end: 4, value: 'Mind' };
const VISEME = { time: 90, type: 'viseme', value: 'a' };
const jsonLines = (...marks) => marks.map((mark) => `${JSON.stringify(mark)}\n`).join('');

/** The same text as different systems save it. */
const savedForms = (text) => [
  text,
  `\ufeff${text.replaceAll('\n', '\r\n')}`,
  text.replaceAll('\n', '\r'),
  Buffer.from(`\ufeff${text}`, 'utf16le'),
  Buffer.from(text, 'utf16le').swap16(),
];

describe.each([
  [
    'an EDL of cuts',
    /This is an EDL/,
    {
      'from Resolve': edl('01:00:01:12'),
      'in drop frame': edl('01:00:01;12', 'TITLE: Cut\nFCM: DROP FRAME\n'),
      'at 120 frames a second': edl('00:00:01:112', ''),
      'with notes': edl('01:00:01:12', undefined, '1.5\t2.5\tcheck this'),
      'with no header': edl('01:00:01:12', ''),
      'with no events': 'TITLE: Timeline 1\nFCM: NON-DROP FRAME\n',
      'with tabs': edl('01:00:01:12', '').replaceAll(/ +/g, '\t'),
      'with commas': edl('01:00:01:12', '').replaceAll(/ +/g, ','),
      'with a dissolve':
        '000001  AX  AA/V  D  030 00:00:00:00 00:00:05:00 01:00:00:00 01:00:05:00\n* FROM CLIP NAME: a.mov\n',
    },
  ],
  [
    'a file of speech marks',
    /This is a list of speech marks/,
    {
      'with words and visemes': jsonLines({ ...WORD, type: 'sentence', value: 'Mind {the} gap.' }, WORD, VISEME),
      'with only words': jsonLines(WORD, WORD),
      'with one viseme': jsonLines(VISEME),
      'with sorted keys and spaces': '{"end": 4, "start": 0, "time": 6, "type": "word", "value": "Mind"}\n',
      'in a list': JSON.stringify([WORD, VISEME], undefined, 2),
      'under a title': `Take 2\n${jsonLines(WORD, VISEME)}`,
    },
  ],
])('%s', (_, message, files) => {
  test.each(Object.keys(files))('%s is refused by name, however it is saved', async (name) => {
    for (const file of savedForms(files[name])) {
      expect((await refusal(file, { name: 'list.txt', fps: 24 })).message).toMatch(message);
    }
    expect((await refusal(files[name], { format: 'audacity' })).message).toMatch(message);
  });
});

test('a subtitle may quote a line of an EDL', async () => {
  const { format } = await imported(`1\n00:00:01,000 --> 00:00:02,000\n${event('001', '01:00:01:12')}\n`);
  expect(format).toBe('srt');
});

test.each([
  ['words with an id and a channel', '001 1 0.50 0.20 mind\n002 1 0.70 0.10 the\n', /serial number/],
  ['words of one recording', '7 1 0.50 0.20 mind\n7 1 0.70 0.10 the\n', /more columns/],
  ['numbered markers', '1\t0:01.500\tdoor\n2\t0:04.000\tlook up\n', /number the rows/],
  ['numbered markers in seconds', '1,4.5,door\n2,7.25,look up\n', /number the rows/],
  ['numbered events with timecodes', '5,8,V,01:00:01:12,01:00:01:13\n9,12,V,01:00:04:00,01:00:04:01\n', /more columns/],
  ['labels with a colour, from xwaves', '#\n0.25 125 sil\n0.40 125 m\n0.55 125 ay\n', /second column is "125"/],
  ['MIDI events', '2, 0, Start_track\n2, 96, Note_on_c\n2, 192, Note_off_c\n', /first column is "2"/],
  ['keys of a position', '0.0,1.5,2.5,3.5\n0.5,1.6,2.4,3.3\n', /more columns/],
  ['times with a value', '2.5\t0.8\tloud\n4.5\t0.2\tsoft\n', /end before they start/],
  ['MPSub subtitles', 'FORMAT=TIME\n\n2 3\nOne\n\n0 3\nTwo\n\n1 2.5\nThree\n', /no time, as on line 4/],
  ['a Praat TextGrid', 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2.3\n', /Praat/],
  ['a Papagayo project', 'lipsync version 1\nline.wav\n24\n\t\t\tmind 1 8 4\n\t\t\t\t1\t2\n', /Papagayo/],
  ['a Pro Tools session', 'SESSION NAME:\tScene\n\n3\t0:01.500\t72000\tSamples\tdoor\n', /Pro Tools/],
])('a file of %s is not taken for labels', async (_, file, message) => {
  expect((await refusal(file)).message).toMatch(message);
});

test.each([
  ['whole seconds that follow one another', '1\t2\ta\n2\t3\tb\n3\t4\tc\n'],
  ['names that start with a number', '0.5 1.5 3 knocks\n2 3 2 steps\n4 5 1.5 turns\n'],
  ['numbers for names, as Audacity writes them', '1.000000\t2.000000\t1 2 3\n'.repeat(3)],
])('labels with %s are read', async (_, file) => {
  expect((await imported(file)).items).toHaveLength(3);
});
