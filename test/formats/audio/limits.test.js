import { expect, test } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { importAudio } from '../../../lib/formats/audio/import-audio.ts';
import { openAudio } from '../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { fixture, pagesOf, sealOgg } from './reference.js';
import { chunk, fmt, int, join, riff, wav } from './wav-parts.js';

const repeated = (part, count) => Buffer.alloc(part.length * count, part);

function flacOfLength(length) {
  const bytes = fixture('sound.flac');
  bytes.set(int(0xf * 2 ** 36 + length, 5, { big: true }), 21);
  return bytes;
}

function oggOfLength(length) {
  const bytes = fixture('opus.ogg');
  bytes.set(int(length, 8), pagesOf(bytes).at(-1) + 6);
  return sealOgg(bytes);
}

test.each([
  ['a WAV file that claims 3.5 GB', riff([fmt(), chunk('data', [0, 0], { size: 3.5 * 2 ** 30 })]), 1],
  ['a FLAC file that claims 1 GB of samples', flacOfLength(2 ** 28), 66150],
])('%s takes memory only for what it has', async (_, bytes, length) => {
  const { channels, remarks } = await readAudio(bytes);
  expect([channels[0].buffer.byteLength, remarks[0].message]).toEqual([
    4 * length,
    expect.stringMatching(/ends sooner/),
  ]);
});

test.each([
  [/65535 channels/, wav({ channels: 65535 }, [0, 0])],
  [/0 channels/, wav({ channels: 0 }, [0, 0])],
  [/rate is 0 Hz/, wav({ rate: 0 }, [0, 0])],
  [/rate is 0 Hz/, fixture('sound.flac').fill(0, 18, 20).fill(0, 20, 21)],
  [/65535-bit/, wav({ bits: 65535 }, [0, 0])],
  [/24 hours/, flacOfLength(2 ** 36 - 1)],
  [/24 hours/, oggOfLength(2 ** 50)],
  [/268,435,456 samples/, flacOfLength(2 ** 28 + 1)],
  [/268,435,456 samples/, oggOfLength(2 ** 28)],
  [/200,000 chunks/, wav({}, [0, 0], repeated(chunk('LIST', 'adtl'), 200_001))],
])('a header past a limit is refused with %s', async (pattern, bytes) => {
  await expect(readAudio(bytes)).rejects.toMatchObject({
    name: 'FormatError',
    message: expect.stringMatching(pattern),
  });
});

test('more cue points than can be imported are refused, and the sound is still read', async () => {
  const bytes = wav({}, [0, 0], chunk('cue ', join(int(200_001, 4), new Uint8Array(24 * 200_001))));
  await expect(importAudio(fileOf(bytes), {}, new Remarks())).rejects.toThrow(/200,000 cue points/);
  expect((await readAudio(bytes)).channels[0]).toHaveLength(1);
});

// Each of these would outlast the test's time limit if it took quadratic time.
test.each([
  ['empty chunks', () => riff([repeated(chunk('JUNK', []), 2 ** 19)])],
  ['empty ID3 tags', () => repeated(join('ID3\x03', new Uint8Array(6)), 2 ** 18)],
  ['empty MP4 boxes', () => repeated(join([0, 0, 0, 8], 'ftyp'), 2 ** 19)],
  ['false Ogg pages', () => repeated(join('OggS\0', Array(30).fill(255)), 2 ** 17)],
  [
    'false FLAC frames',
    () => {
      const flac = Buffer.from(fixture('sound.flac'));
      const start = flac.indexOf(join([0xff, 0xf8]), 42);
      return join(flac.subarray(0, start), repeated(flac.subarray(start, start + 7), 2 ** 16));
    },
  ],
])('a file of nothing but %s is read through once, in large pieces', async (_, make) => {
  const bytes = make();
  let reads = 0;
  const read = async (start, end) => (reads++, bytes.subarray(start, end));
  const decoding = openAudio({ size: bytes.length, read }, new Remarks()).then((audio) => audio.blocks().next());
  await expect(decoding).rejects.toThrow(/damaged/);
  expect(reads).toBeLessThan(30);
});
