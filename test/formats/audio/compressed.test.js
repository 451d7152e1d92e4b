import { renderAudio } from 'twopop/audio';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { openAudio } from '../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { timelineOf } from '../../support/play.js';
import { clickAt, fixture, largestDifference, matching, messagesOf, pagesOf, sealOgg, secondsOf } from './reference.js';
import { int, ints, join, wav } from './wav-parts.js';

const NAMES = ['sound.flac', 'vorbis.ogg', 'opus.ogg', 'gapless.mp3'];

const id3 = (content) =>
  join(
    'ID3',
    [3, 0, 0],
    [21, 14, 7, 0].map((shift) => (content.length >> shift) & 127),
    content,
  );

let printed;
beforeEach(() => void (printed = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method))));
afterEach(() => expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]));

describe('gapless data', () => {
  test.each(NAMES)('puts %s in place, and gives it its exact length', async (name) => {
    const audio = await readAudio(fixture(name));
    expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
    expect(Math.abs(clickAt(audio, 2.5) - 2.5)).toBeLessThan(0.0005);
  });

  test.each(NAMES)('gives the length of %s before it is decoded', async (name) => {
    const { length, sampleRate } = await openAudio(fileOf(fixture(name)), new Remarks());
    expect(length).toBe(3 * sampleRate);
  });

  test.each(['padded.mp3'])('that %s lacks is a remark', async (name) => {
    expect(messagesOf(await readAudio(fixture(name)))).toEqual(matching(/no gapless data/));
  });
});

test.each(['gapless.mp3', 'sound.flac'])(
  'tags around %s change nothing, even with frames in their pictures',
  async (name) => {
    const picture = fixture('padded.mp3');
    const ape = join(picture, 'APETAGEX', ints([2000, picture.length + 32, 1, 0, 0, 0], 4));
    const audio = await readAudio(join(id3(picture), id3([0]), [0, 0], fixture(name), ape, 'TAG', new Uint8Array(125)));
    const plain = await readAudio(fixture(name));
    expect([secondsOf(audio), audio.remarks, largestDifference(audio.channels, plain.channels)]).toEqual([3, [], 0]);
  },
);

test("an Opus file's output gain is applied", async () => {
  const bytes = fixture('opus.ogg');
  bytes.set(int(-20 * 256, 2), 28 + 16);
  const [quiet, plain] = [await readAudio(sealOgg(bytes)), await readAudio(fixture('opus.ogg'))];
  expect(
    largestDifference(
      quiet.channels,
      plain.channels.map((samples) => samples.map((sample) => sample / 10)),
    ),
  ).toBeLessThan(1e-7);
});

test('an Ogg stream that was recorded from the middle of a broadcast starts at once', async () => {
  const bytes = Buffer.from(fixture('opus.ogg'));
  for (const page of pagesOf(bytes).slice(2))
    bytes.writeBigUInt64LE(bytes.readBigUInt64LE(page + 6) + 10n ** 10n, page + 6);
  const audio = await readAudio(sealOgg(bytes));
  expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
});

test.each([
  ['vorbis.ogg', 'vorbis.ogg', 6, []],
  ['vorbis.ogg', 'opus.ogg', 3, [/differ in their rate/]],
  ['gapless.mp3', 'gapless.mp3', 6.06, [/joined/]],
  ['padded.mp3', 'unstated.mp3', 3.03, [/gapless/, /changes partway/]],
])('%s joined to %s lasts %s s, and says what is amiss', async (first, second, seconds, remarks) => {
  const audio = await readAudio(join(fixture(first), fixture(second)));
  expect([secondsOf(audio), messagesOf(audio)]).toEqual([expect.closeTo(seconds, 1), matching(...remarks)]);
});

describe('a damaged file', () => {
  test.each(NAMES)('%s, cut, gives its start with a remark', async (name) => {
    const bytes = fixture(name);
    const [audio, whole] = [await readAudio(bytes.subarray(0, bytes.length * 0.8)), await readAudio(bytes)];
    expect(secondsOf(audio)).toBeGreaterThan(1.5);
    expect([largestDifference(audio.channels, whole.channels), messagesOf(audio)]).toEqual([
      0,
      matching(/ends sooner/),
    ]);
  });

  test.each(NAMES)('%s, cut before its sound, is refused', async (name) => {
    await expect(readAudio(fixture(name).subarray(0, 150))).rejects.toThrow(/damaged or cut short/);
  });

  test.each(NAMES)('%s, with a hole, keeps the time of what follows', async (name) => {
    const bytes = fixture(name);
    const middle = name.endsWith('.ogg') ? pagesOf(bytes).at(-3) + 400 : bytes.length >> 1;
    const audio = await readAudio(bytes.fill(0x55, middle, middle + 700));
    expect(messagesOf(audio)).toEqual(matching(/damaged/));
    expect(Math.abs(clickAt(audio, 2.5) - 2.5)).toBeLessThan(0.0005);
  });
});

test('the remark about a mix-down by named channels has a code of its own', async () => {
  const codesOf = async (format) => (await readAudio(wav(format, new Uint8Array(12)))).remarks.map(({ code }) => code);
  expect([await codesOf({ channels: 6, mask: 0x3f }), await codesOf({ channels: 6 })]).toEqual([
    ['mixed-down'],
    ['remark'],
  ]);
});

test('renderAudio takes the bytes of files in Node, and says why it cannot', async () => {
  const timeline = timelineOf({ duration: 3, tracks: [{ type: 'audio', clips: [{ src: 'opus.ogg', at: 0 }] }] });
  expect(clickAt(await renderAudio(timeline, { load: fixture }), 0.5)).toBeCloseTo(0.5, 3);
  await expect(renderAudio(timeline, { load: () => join('FORM....AIFF') })).rejects.toThrow(
    /"opus.ogg" could not be decoded\. It is an AIFF file.*MP3\.$/,
  );
});

test('an M4A file that is cut inside its index says so', async () => {
  const bytes = Buffer.from(fixture('gapless.m4a'));
  await expect(readAudio(bytes.subarray(0, bytes.lastIndexOf('stsz')))).rejects.toThrow(/ends inside its index/);
});
