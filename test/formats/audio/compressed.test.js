import { readdirSync } from 'node:fs';
import { renderAudio } from 'twopop/audio';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { openAudio } from '../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { timelineOf } from '../../support/play.js';
import { withItunesTag } from './mp4-parts.js';
import {
  encode,
  ffmpegDecode,
  fixture,
  fixturePath,
  hasFfmpeg,
  largestDifference,
  messagesOf,
  pagesOf,
  sealOgg,
  temporaryFolder,
  tones,
} from './reference.js';
import { int, ints, join, wav } from './wav-parts.js';

const OWN = ['sound.flac', 'vorbis.ogg', 'opus.ogg', 'gapless.mp3'];
const HOSTED = hasFfmpeg ? ['gapless.m4a', 'opus.webm'] : [];

const clickAt = ({ channels: [left], sampleRate }, seconds) =>
  left.findIndex((sample, i) => i > (seconds - 0.3) * sampleRate && sample > 0.35) / sampleRate;
const secondsOf = ({ channels, sampleRate }) => channels[0].length / sampleRate;
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const id3 = (content) =>
  join(
    'ID3',
    [3, 0, 0],
    [21, 14, 7, 0].map((shift) => (content.length >> shift) & 127),
    content,
  );

let printed;
beforeEach(() => void (printed = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method))));
afterEach(() => {
  vi.unstubAllEnvs();
  expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
});

describe('gapless data', () => {
  test.each([...OWN, ...HOSTED])('puts %s in place, and gives it its exact length', async (name) => {
    const audio = await readAudio(fixture(name));
    expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
    expect(Math.abs(clickAt(audio, 2.5) - 2.5)).toBeLessThan(0.0005);
  });

  test.each(OWN)('gives the length of %s before it is decoded', async (name) => {
    const { length, sampleRate } = await openAudio(fileOf(fixture(name)), new Remarks());
    expect(length).toBe(3 * sampleRate);
  });

  test.each(['padded.mp3', ...(hasFfmpeg ? ['padded.m4a', 'padded.aac'] : [])])(
    'that %s lacks is a remark',
    async (name) => {
      expect(messagesOf(await readAudio(fixture(name)))).toEqual(matching(/no gapless data/));
    },
  );

  test.runIf(hasFfmpeg)("is taken from iTunes' tag", async () => {
    const audio = await readAudio(withItunesTag(fixture('padded.m4a')));
    expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
    expect(Math.abs(clickAt(audio, 0.5) - 0.5)).toBeLessThan(0.0005);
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
  test.each(OWN)('%s, cut, gives its start with a remark', async (name) => {
    const bytes = fixture(name);
    const [audio, whole] = [await readAudio(bytes.subarray(0, bytes.length * 0.8)), await readAudio(bytes)];
    expect(secondsOf(audio)).toBeGreaterThan(1.5);
    expect([largestDifference(audio.channels, whole.channels), messagesOf(audio)]).toEqual([
      0,
      matching(/ends sooner/),
    ]);
  });

  test.each(OWN)('%s, cut before its sound, is refused', async (name) => {
    await expect(readAudio(fixture(name).subarray(0, 150))).rejects.toThrow(/damaged or cut short/);
  });

  test.each(OWN)('%s, with a hole, keeps the time of what follows', async (name) => {
    const bytes = fixture(name);
    const middle = name.endsWith('.ogg') ? pagesOf(bytes).at(-3) + 400 : bytes.length >> 1;
    const audio = await readAudio(bytes.fill(0x55, middle, middle + 700));
    expect(messagesOf(audio)).toEqual(matching(/damaged/));
    expect(Math.abs(clickAt(audio, 2.5) - 2.5)).toBeLessThan(0.0005);
  });
});

describe.runIf(hasFfmpeg)('as in ffmpeg', () => {
  const loud = 'aevalsrc=2*random(0)-1|sgn(sin(999*t)):s=96000:d=0.25';
  test.each([
    ['16-bit FLAC at full scale, from a pipe', loud, '-sample_fmt s16 -f flac', 0],
    ['24-bit FLAC at full scale', loud, '-sample_fmt s32 -f flac', 0],
    ['Ogg FLAC', loud, '-sample_fmt s32 -c:a flac -f ogg', 0],
    ['MP2', tones('stereo', 2), '-f mp2', 1e-4],
    ['6.1 WAV', tones('6.1', 7), '-f wav', 1e-6],
    ['7.1 (wide) WAV', tones('FL+FR+FC+LFE+BL+BR+FLC+FRC', 8), '-f wav', 1e-6],
    ['5.1 FLAC', tones('5.1', 6), '-f flac', 1e-6],
    ['2.1 FLAC', tones('2.1', 3), '-f flac', 1e-6],
    ['5.1 Vorbis', tones('5.1', 6, { rate: 32000, seconds: 1.25 }), '-c:a libvorbis -f ogg', 1e-6],
    ['7.1 Opus', tones('7.1', 8), '-c:a libopus -f ogg', 1e-3],
    ['5.1 AAC', tones('5.1', 6), '-f adts', 1e-6],
  ])('%s decodes', async (_, source, options, tolerance) => {
    const bytes = encode(source, options);
    const [audio, reference] = [await readAudio(bytes), ffmpegDecode(bytes, 2)];
    expect(audio.channels[0].length).toBe(reference[0].length);
    expect(largestDifference(audio.channels, reference)).toBeLessThanOrEqual(tolerance);
    expect(messagesOf(audio).filter((message) => !/mixed down to stereo\.$|gapless/.test(message))).toEqual([]);
  });
});

test('the remark about a mix-down by named channels has a code of its own', async () => {
  const codesOf = async (format) => (await readAudio(wav(format, new Uint8Array(12)))).remarks.map(({ code }) => code);
  expect([await codesOf({ channels: 6, mask: 0x3f }), await codesOf({ channels: 6 })]).toEqual([
    ['mixed-down'],
    ['remark'],
  ]);
});

describe('ffmpeg', () => {
  test('that is missing is named, with the codec and the fix', async () => {
    vi.stubEnv('PATH', temporaryFolder());
    await expect(readAudio(fixture('gapless.m4a'))).rejects.toThrow(/AAC.*ffmpeg.*PATH/);
  });

  test.runIf(hasFfmpeg)('leaves no process and no file behind a reader that stops early', async () => {
    const folder = temporaryFolder();
    vi.stubEnv('TMPDIR', folder);
    const spawn = vi.spyOn(process.getBuiltinModule('child_process'), 'spawn');
    const blocks = (await openAudio(fileOf(fixture('gapless.m4a')), new Remarks())).blocks();
    await blocks.next();
    expect(readdirSync(folder)).toHaveLength(1);
    await blocks.return();
    // It ends by the signal or by its broken pipe, whichever comes first.
    const running = spawn.mock.results.map(({ value }) => value.signalCode === null && value.exitCode === null);
    expect([readdirSync(folder), running]).toEqual([[], [false, false]]);
  });

  test.runIf(hasFfmpeg)('reads a file on disk where it is', async () => {
    vi.stubEnv('TMPDIR', `${temporaryFolder()}/missing`);
    const file = { ...fileOf(fixture('gapless.m4a')), path: fixturePath('gapless.m4a') };
    expect(await openAudio(file, new Remarks())).toMatchObject({ codec: 'AAC', sampleRate: 48000, length: 144000 });
  });

  test.runIf(hasFfmpeg)('gives the sound of a video', async () => {
    const audio = await readAudio(encode('color=s=16x16:d=0.5[out0];sine=d=0.5[out1]', '-c:v mpeg4', 'a.mp4'));
    expect([secondsOf(audio), audio.remarks]).toEqual([0.5, []]);
  });

  test.runIf(hasFfmpeg).each([
    [/ALAC/, 'sine=d=0.1', '-c:a alac', 'a.m4a'],
    [/codec is ac3/, 'sine=d=0.1', '-c:a ac3', 'a.mka'],
    [/no sound track/, 'color=s=16x16:d=0.1', '-c:v mpeg4', 'a.mp4'],
  ])('is no way in for what a browser cannot play: %s', async (pattern, ...recipe) => {
    await expect(readAudio(encode(...recipe))).rejects.toThrow(pattern);
  });
});

test('renderAudio takes the bytes of files in Node, and says why it cannot', async () => {
  const timeline = timelineOf({ duration: 3, tracks: [{ type: 'audio', clips: [{ src: 'opus.ogg', at: 0 }] }] });
  expect(clickAt(await renderAudio(timeline, { load: fixture }), 0.5)).toBeCloseTo(0.5, 3);
  await expect(renderAudio(timeline, { load: () => join('FORM....AIFF') })).rejects.toThrow(
    /"opus.ogg" could not be decoded\. It is an AIFF file.*MP3\.$/,
  );
});
