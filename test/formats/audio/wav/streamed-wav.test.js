import { describe, expect, test } from 'vitest';
import { inspectWav, readPart, toByteFile } from '../../../../lib/audio/loading/detect-cut-file.ts';
import { fileOf } from '../../../../lib/formats/audio/byte-file.ts';
import { readAudio } from '../../../../lib/formats/audio/read-audio.ts';
import { openWavStream } from '../../../../lib/formats/audio/wav/read-wav.ts';
import { importFile } from '../../../../lib/formats/import-file.ts';
import { messagesOf } from '../reference.js';
import { answer, JOINED, JOINED_SAMPLES, PLACEHOLDERS, valuesOf } from '../streamed-wav-files.js';
import { adtl, chunk, cue, fmt, int, ints, join, label, riff, VARIANTS, wav } from '../wav-parts.js';

const CUT_SHORT = [expect.stringMatching(/ends sooner than it says/)];
const isSame = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);

async function isWavCutShort(bytes) {
  const file = toByteFile(bytes);
  return (await inspectWav(file, await readPart(file, 0))).isCutShort;
}

async function lengthAndRemarks(bytes) {
  const audio = await readAudio(bytes);
  return [audio.channels[0].length, messagesOf(audio)];
}

test.each(PLACEHOLDERS)('a WAV file with the placeholders %i and %i is whole', async (size, riffSize) => {
  const bytes = answer(0, { size, riffSize });
  expect([await lengthAndRemarks(bytes), await isWavCutShort(bytes)]).toEqual([[4000, []], false]);
});

describe.each(Object.keys(JOINED))('WAV files that are joined with %s', (name) => {
  const bytes = JOINED[name];

  test('give all their samples and no remark', async () => {
    const { channels, remarks } = await readAudio(bytes);
    expect([channels[0].length, remarks, await isWavCutShort(new Blob([bytes]))]).toEqual([12000, [], false]);
    expect(isSame(channels[0], JOINED_SAMPLES)).toBe(true);
  });

  test('are one sound to a stream, from whichever frame it reads', async () => {
    const { blocksFrom, ...info } = await openWavStream(fileOf(bytes));
    expect(info).toEqual({ sampleRate: 8000, channelCount: 1, length: 12000, strayBytes: 0 });
    for (const frame of [0, 7, 3999, 4000, 4001, 8000, 11999, 12000]) {
      const samples = [];
      for await (const [block] of blocksFrom(frame)) samples.push(...block);
      expect(isSame(samples, JOINED_SAMPLES.slice(frame)), `from ${frame}`).toBe(true);
    }
  });
});

test('a header is found on either side of the edge of a searched block', async () => {
  for (let length = 2 ** 18 - 14; length <= 2 ** 18 + 2; length++) {
    const part = riff([fmt({ bits: 8 }), chunk('data', new Uint8Array(length).fill(128), { size: -1, pad: [] })]);
    expect(await lengthAndRemarks(join(part, part))).toEqual([2 * length, []]);
  }
});

test('the pad byte after an odd number of 8-bit samples is not a sample', async () => {
  const part = riff([fmt({ bits: 8 }), chunk('data', [128, 160, 128], { size: 0x7ffff000 })]);
  expect([...(await readAudio(join(part, part))).channels[0]]).toEqual([0, 0.25, 0, 0, 0.25, 0]);
});

test('samples that spell the start of a header stay samples', async () => {
  const samples = join('RIFF', int(99, 4), 'WAVEfmt ', ints(valuesOf(0), 2));
  const streamed = riff([fmt(), chunk('data', samples, { size: -1 })]);
  expect(await lengthAndRemarks(streamed)).toEqual([4008, []]);
  expect(await lengthAndRemarks(wav({}, answer(0)))).toEqual([4022, []]);
});

test.each([
  [{ rate: 16000 }, /part 1 is 16-bit PCM in mono at 8000 Hz, and part 2 is 16-bit PCM in mono at 16000 Hz/],
  [{ channels: 2 }, /part 2 is 16-bit PCM in stereo/],
  [{ tag: 3, bits: 32 }, /part 2 is 32-bit float PCM/],
])('a part with the other format %o is refused, with both formats named', async (format, pattern) => {
  for (const size of [undefined, -1]) {
    const bytes = join(answer(0, { size }), answer(1, { size, format }));
    await expect(readAudio(bytes)).rejects.toThrow(pattern);
    await expect(openWavStream(fileOf(bytes))).rejects.toThrow(/different formats/);
  }
});

test('the markers of a later part count from the start of the whole file', async () => {
  const bytes = join(answer(0), answer(1, { after: [cue([1, 2000]), adtl(label(1, 'gap'))] }));
  const { document } = await importFile(bytes, { name: 'line.wav' });
  expect(document.tracks[1].markers).toEqual([{ name: 'gap', at: 0.75 }]);
});

describe('a WAV file that is cut short', () => {
  test.each([
    ['with a true size', answer(0).subarray(0, 4044), 2000],
    ['with a true size of 1.5 GB', answer(0, { size: 1_500_000_000 }), 4000],
    ['in its last part', JOINED['true sizes'].subarray(0, -2000), 11000],
    ['in its first part', join(answer(0).subarray(0, 4044), answer(1)), 6000],
    ['in a later header', join(answer(0), answer(1).subarray(0, 30)), 4000],
    ['in the first bytes of a later header', join(answer(0), answer(1).subarray(0, 6)), 4000],
    ['just after a later header', join(answer(0), answer(1).subarray(0, 44)), 4000],
    ['in a later header with placeholders', join(answer(0, { size: -1 }), answer(1).subarray(0, 30)), 4000],
  ])('%s is reported', async (_, bytes, length) => {
    expect(await lengthAndRemarks(bytes)).toEqual([length, CUT_SHORT]);
    expect([await isWavCutShort(bytes), await isWavCutShort(new Blob([bytes]))]).toEqual([true, true]);
    await expect(openWavStream(fileOf(bytes))).rejects.toThrow(/ends sooner/);
  });

  test('is found at every length', async () => {
    const bytes = answer(0, { length: 8, before: [chunk('LIST', 'INFOabc')] });
    for (let length = 4; length < bytes.length; length++) {
      expect([length, await isWavCutShort(bytes.subarray(0, length))]).toEqual([length, true]);
    }
  });

  test('is not found in a whole file of any kind', async () => {
    for (const bytes of [...Object.values(VARIANTS), join('OggS'), join()])
      expect(await isWavCutShort(bytes)).toBe(false);
  });
});
