import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MOST_IMPORTED_ITEMS } from '../../lib/compiler/limits.js';
import { casesOf } from '../support/fuzz.js';
import { imported, refusal } from './subtitles/importing.js';
import { SAMPLES, TIMES } from './text-samples.js';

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
