import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { FormatError } from '../../../lib/formats/format-error.js';
import { Remarks } from '../../../lib/formats/remarks.js';
import { rhubarbJsonImporter as json } from '../../../lib/formats/rhubarb/read-json.js';
import { rhubarbTextImporter as tsv } from '../../../lib/formats/rhubarb/read-tsv-and-dat.js';
import { MOST_IMPORTED_ITEMS } from '../../../lib/compiler/limits.js';
import { casesOf } from '../../support/fuzz.js';
import { rig } from '../../support/play.js';

const corpus = process.env.TWOPOP_CORPUS;

function read(importer, content, options = {}) {
  const remarks = new Remarks();
  const document = importer.read(content, options, remarks);
  const [track] = document.tracks;
  const shapes = track.keys.map(({ at, viseme }) => `${at}${viseme}`).join(' ');
  return { document, track, shapes, said: remarks.list.map(({ message }) => message).join('\n') };
}

const cue = (start, end, value) => ({ start, end, value });
const cues = (...mouthCues) => ({ mouthCues });

describe('JSON', () => {
  test('cues become a mouth track that is named after the recording, and moves its target', () => {
    const metadata = { soundFile: 'C:\\Users\\Ada\\vo\\warn.v2.wav', duration: 1 };
    const { document, track, said } = read(
      json,
      { metadata, ...cues(cue(0, 0.2, 'X'), cue(0.2, 1, 'D')) },
      { name: 'out.json', target: 'jaw.open' },
    );
    expect(track).toEqual({
      type: 'mouth',
      name: 'warn.v2',
      target: 'jaw.open',
      keys: [
        { at: 0, viseme: 'X' },
        { at: 0.2, viseme: 'D' },
        { at: 1, viseme: 'X' },
      ],
    });
    expect(said).toMatch(/^[^\n]*"warn.v2.wav"[^\n]*$/);
    const jaw = { open: 0 };
    const play = rig(document, { bind: { jaw } });
    play.director.seek(0.5);
    play.step();
    expect(jaw.open).toBeCloseTo(1);
  });

  test('with no target or recording it takes a default and the name of the file, and says so', () => {
    const { track, said } = read(json, cues(cue(0, 1, 'A')), { name: 'vo/hello.json' });
    expect(track).toMatchObject({ name: 'hello', target: 'Face.morphTargetInfluences.jawOpen' });
    expect(said).toContain('the option "target"');
  });

  test('numbers in quotes, any letter case and a bare list are read', () => {
    for (const content of [{ MouthCues: [{ Start: '0.10', END: '0,5', value: ' b' }] }, [cue(0.1, 0.5, 'B')]]) {
      expect(json.recognises(content)).toBe(true);
      expect(read(json, content).shapes).toBe('0.1B 0.5X');
    }
  });

  test('a gap closes the mouth, and disorder and overlaps are mended with a remark', () => {
    const { shapes, said } = read(json, cues(cue(2, 3.5, 'C'), cue(0, 1, 'D'), cue(3, 4, 'E')));
    expect(shapes).toBe('0D 1X 2C 3E 4X');
    expect(said).toMatch(/order of time[^]*overlaps/);
  });

  test('shapes of other tools, even "__proto__", are kept and named', () => {
    const { document, shapes, said } = read(json, cues(cue(0, 1, 'aa'), cue(1, 2, '__proto__')));
    expect(shapes).toBe('0aa 1__proto__ 2X');
    expect(said).toContain('"aa", "__proto__"');
    compileTimeline(document);
  });

  test.each([
    [cues(cue(0, 1, 'A'), cue('soon', 2, 'B')), 'Mouth cue 2 has the "start" "soon"'],
    [cues(cue(-1, 1, 'A')), 'the "start" -1'],
    [cues(cue(2, 1, 'A')), 'before its start'],
    [cues(cue(0, 1e6, 'A')), 'from 0 to 360000'],
    [cues(cue(0, 1)), 'no usable "value"'],
    [{ mouthCues: {} }, '-f json'],
  ])('%j is refused with its fault', (content, words) => expect(() => read(json, content)).toThrow(words));

  test('a target through a prototype, and too many cues, are refused', () => {
    expect(() => read(json, cues(), { target: 'a.__proto__.b' })).toThrow('the option "target"');
    expect(() => read(json, { mouthCues: Array(MOST_IMPORTED_ITEMS + 1) })).toThrow('more than');
  });

  test('other JSON is not claimed', () => {
    expect([null, [], [1], { version: 1 }, { sheetsById: {} }].some(json.recognises)).toBe(false);
  });
});

describe('text', () => {
  test.each([
    '0.00\tX\n0.05\tD\n1.50\tX\n',
    '0,00;x;;\n;;;\n0,05;d;;\n1,50;x;;',
    '0,X\n0.05,D\n1.5,X',
    '0,00,X\n0,05,D\n1,50,X',
    '"0,00","X"\n"0,05","D"\n"1,50","X"',
    '  0.00   X \n\n .05 D\n1.5 X',
    'sep=;\n2024 edit\nTake 2\n\nTime (s);Shape\n0;X\n5E-02;D\n1,5;X\n# end',
    'Take B\n０．００\tX\tchecked\n0.05\tD\ttoo wide, redo\n1.5\tX',
    'Shape\tTime\nX\t0\nD\t0.05\nX\t1.5',
    '<?xml version="1.0"?>\n<rhubarbResult><mouthCues>\n<mouthCue start="0.00" end="0.05">X</mouthCue>\n<mouthCue end="1.50" start="0.05">D</mouthCue></mouthCues></rhubarbResult>',
  ])('%j is recognised and read', (text) => {
    expect(tsv.recognises(text)).toBe(true);
    expect(read(tsv, text).shapes).toBe('0X 0.05D 1.5X');
  });

  test('thousands may be grouped', () => {
    expect(read(tsv, '"1,200.50",A\n1.300,25;B').shapes).toBe('1200.5A 1300.25B');
  });

  test.each([
    '0.000000\t1.500000\tA\n2.000000\t2.000000\tB\n',
    '0,5\t1,5\tA\n2\t2\tB\n',
    '1\n00:00:01,000 --> 00:00:02,000\n5 a\n6 b\n',
    '#,Name,Start\nM1,A,0.5\nM2,B,1.5\n',
    '0.5\tdoor\n1.5\tglass\n',
    '1,A,0.5\n2,B,1.5\n',
    '1 a cat\n2 a dog\n',
    'Shopping\n2 x',
    '',
  ])('%j is not claimed', (text) => expect(tsv.recognises(text)).toBe(false));

  test.each(['0.5', '0.5\t', 'O.5\tB', '-1\tB', '0:01\tB', '0.5\t0.7\tB', '999999\tB'])(
    'the damaged row %j is refused by its line',
    (row) => {
      expect(() => read(tsv, `Title\n\n0\tX\n${row}\n2\tX`)).toThrow(/^line 4: .* is not a time and a mouth shape/);
    },
  );

  test.each(['n/a\tX', '#REF!;X', '\tX'])('the damaged first row %j is not taken for a title', (row) => {
    expect(() => read(tsv, `${row}\n1\tA\n2\tX`)).toThrow(/^line 1: /);
  });

  test('XML gives its recording, and is refused if it is cut short', () => {
    const xml = '<rhubarbResult><metadata><soundFile>/vo/Q&amp;A.wav</soundFile></metadata>';
    expect(read(tsv, `${xml}</rhubarbResult>`).track.name).toBe('Q&A');
    expect(() => read(tsv, xml)).toThrow('ends before');
  });

  test('DAT is read in either set of names, given its frame rate', () => {
    expect(tsv.recognises('MohoSwitch1\n1 X\n')).toBe(true);
    expect(() => read(tsv, 'MohoSwitch1\n1 X\n')).toThrow(/the option "fps".*-f json/);
    expect(read(tsv, 'MohoSwitch1\n1 X\n6 E\n26 X\n', { fps: 25 }).shapes).toBe('0X 0.2E 1X');
    expect(read(tsv, 'MohoSwitch1\n1 rest\n6 E\n26 MBP\n', { fps: 25 }).shapes).toBe('0X 0.2C 1A');
  });
});

test.skipIf(!corpus)('the files in the corpus are read whole', () => {
  const load = (name) => readFileSync(join(corpus, 'rhubarb', name), 'utf8');
  expect(read(tsv, load('hi-from-readme.tsv')).shapes).toBe('0X 0.05D 0.27C 0.31B 0.43X 0.47X');
  for (const name of ['en_male_electricity', 'threelittlekittens_01_rountreesmith']) {
    const content = JSON.parse(load(`${name}-expected.json`));
    const { track } = read(json, content);
    expect(track.name).toBe(name);
    expect(track.keys.slice(0, -1)).toEqual(
      content.mouthCues.map(({ start, value }) => ({ at: +start, viseme: value })),
    );
  }
});

describe('any input gives a document that compiles, or a FormatError', () => {
  const survives = (importer) => (content) => {
    importer.recognises(content);
    try {
      compileTimeline(read(importer, content, { fps: 24 }).document);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
    }
  };

  test('as JSON', () => {
    const time = fc.oneof(
      { weight: 8, arbitrary: fc.double({ min: 0, max: 9 }) },
      fc.double(),
      fc.jsonValue({ maxDepth: 1 }),
    );
    const list = fc.array(
      fc.record({ start: time, end: time, value: fc.string() }, { requiredKeys: ['start', 'value'] }),
      { maxLength: 4 },
    );
    const file = fc.record({ metadata: fc.record({ soundFile: fc.oneof(fc.string(), time) }), mouthCues: list });
    fc.assert(fc.property(fc.oneof(file, fc.jsonValue()), survives(json)), { seed: 6, numRuns: casesOf(500) });
  });

  test('as text', () => {
    const parts = [
      '0',
      '1.5',
      '1e9',
      '-',
      ',',
      ';',
      '\t',
      '"',
      '\n',
      '\n',
      'A',
      '__proto__',
      '2\tB\n',
      '<mouthCue start="1" end="2">',
      '</rhubarbResult>',
    ];
    const body = fc.array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...parts) }, fc.string({ unit: 'binary' })),
      { size: 'medium', maxLength: 20 },
    );
    const text = fc
      .tuple(fc.constantFrom('', '0\tX\n', 'MohoSwitch1\n', '<rhubarbResult>'), body)
      .map((pieces) => pieces.flat().join(''));
    fc.assert(fc.property(text, survives(tsv)), { seed: 6, numRuns: casesOf(500) });
  });
});
