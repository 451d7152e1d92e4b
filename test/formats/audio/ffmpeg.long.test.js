// The files that ffmpeg decodes for readAudio, and those that readAudio must decode as ffmpeg does.
import { readdirSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { openAudio } from '../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { withItunesTag } from './mp4-parts.js';
import {
  clickAt,
  encode,
  ffmpegDecode,
  fixture,
  fixturePath,
  hasFfmpeg,
  largestDifference,
  matching,
  messagesOf,
  secondsOf,
  temporaryFolder,
  tones,
} from './reference.js';

let printed;
beforeEach(() => void (printed = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method))));
afterEach(() => {
  vi.unstubAllEnvs();
  expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
});

describe.runIf(hasFfmpeg)('gapless data', () => {
  test.each(['gapless.m4a', 'opus.webm'])('puts %s in place, and gives it its exact length', async (name) => {
    const audio = await readAudio(fixture(name));
    expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
    expect(Math.abs(clickAt(audio, 2.5) - 2.5)).toBeLessThan(0.0005);
  });

  test.each(['padded.m4a', 'padded.aac'])('that %s lacks is a remark', async (name) => {
    expect(messagesOf(await readAudio(fixture(name)))).toEqual(matching(/no gapless data/));
  });

  test("is taken from iTunes' tag", async () => {
    const audio = await readAudio(withItunesTag(fixture('padded.m4a')));
    expect([secondsOf(audio), audio.remarks]).toEqual([3, []]);
    expect(Math.abs(clickAt(audio, 0.5) - 0.5)).toBeLessThan(0.0005);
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
