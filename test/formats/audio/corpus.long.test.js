import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { importAudio } from '../../../lib/formats/audio/import-audio.ts';
import { looksLikeAudio } from '../../../lib/formats/audio/file-kind.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { ffmpegDecode, hasFfmpeg, largestDifference, messagesOf } from './reference.js';

const corpus = process.env.TWOPOP_CORPUS;
const entries = corpus ? readdirSync(corpus, { recursive: true, withFileTypes: true }) : [];
const paths = new Map(
  entries.filter((entry) => entry.isFile()).map(({ name, parentPath }) => [name, join(parentPath, name)]),
);
const AUDIO = /\.(wav|flac|ogg|opus|mp3|m4a)$/;
const audio = [...paths.keys()].filter((name) => AUDIO.test(name));
const bytesOf = (name) => readFileSync(paths.get(name));
const read = (name) => readAudio(bytesOf(name));
const UNLIKE_FFMPEG = /24bit-4byte|RIFX|float-be|4ch-9S/;

describe.runIf(corpus)('in the corpus', () => {
  test.runIf(hasFfmpeg).each(audio.filter((name) => !UNLIKE_FFMPEG.test(name)))(
    '%s decodes as in ffmpeg',
    async (name) => {
      const { channels } = await read(name);
      const reference = ffmpegDecode(paths.get(name), channels.length);
      // Some releases of ffmpeg keep the padding after an edit list's end. The source has 113,600 frames.
      expect(channels[0].length).toBe(name.endsWith('.m4a') ? 113600 : reference[0].length);
      const isExact = /\.(wav|flac)$/.test(name) && !/3ch|5\.1/.test(name);
      expect(largestDifference(channels, reference)).toBeLessThanOrEqual(
        isExact ? 0 : name.endsWith('.opus') ? 1e-4 : 1e-6,
      );
    },
  );

  test.each(audio.filter((name) => name.includes('24bit-4byte')))('%s has its 24 bits at the bottom', async (name) => {
    const { channels } = await read(name);
    expect(channels.map((samples) => Array.from(samples, (sample) => sample * 2 ** 23))).toEqual([
      [-96, 8388607],
      [23052, -8360672],
    ]);
  });

  test.each([
    ['RIFX-16bit-mono.wav', 48000, (bytes, i) => bytes.readInt16BE(44 + 2 * i) / 2 ** 15],
    ['test-44100Hz-2ch-32bit-float-be.wav', 441, (bytes, i) => bytes.readFloatBE(58 + 8 * i)],
    [
      'test-8000Hz-le-4ch-9S-12bit.wav',
      9,
      (bytes, i) => (bytes.readInt16LE(44 + 8 * i) + Math.SQRT1_2 * bytes.readInt16LE(48 + 8 * i)) / 2 ** 15,
    ],
  ])('%s gives the samples that are in it', async (name, length, sampleAt) => {
    const bytes = bytesOf(name);
    const [left] = (await read(name)).channels;
    expect(left).toEqual(Float32Array.from({ length }, (_, i) => sampleAt(bytes, i)));
  });

  test('the audio files look like audio, and no others do', () => {
    const found = [...paths.values()].filter((path) => looksLikeAudio(readFileSync(path).subarray(0, 4096)));
    expect(found.map((path) => basename(path))).toEqual(audio);
  });

  const imported = async (name) => {
    const remarks = new Remarks();
    const document = await importAudio(fileOf(bytesOf(name)), { name }, remarks);
    const [{ clips }, { markers } = {}] = document.tracks;
    return { document, loop: clips[0].loop, markers, remarks: messagesOf({ remarks: remarks.list }) };
  };

  test('each WAV file imports as a document of its length', async () => {
    for (const name of audio.filter((file) => file.endsWith('.wav'))) {
      const { sampleRate, channels } = await read(name);
      expect(compileTimeline((await imported(name)).document).duration).toBeCloseTo(channels[0].length / sampleRate, 5);
    }
  });

  const whole = { name: 'Loop 1', at: 0, duration: 4.512925170068 };
  test.each([
    [
      '16bit-16kHz-2markers-mono.wav',
      [
        { name: 'wave1', at: 1.5 },
        { name: 'wave2', at: 4.5 },
      ],
      undefined,
      [],
    ],
    ['16bit-8kHz-1c-reaper-utf8cue.wav', [{ name: 'Ω', at: 0.5 }], undefined, []],
    ['16bit-8kHz-1c-reaper-region.wav', [{ name: 'Region 1', at: 1, duration: 0.5 }], undefined, [/Reaper/]],
    ['alarm_citizen_loop1.wav', [whole], { from: 0, to: 4.512925 }, []],
    ['alarm_citizen_loop1_rev.wav', [whole], undefined, [/reverse loop/]],
    ['umid.wav', undefined, undefined, [/time reference, 15.333333 s/, /Pro Tools/]],
    ['wavinfo_Test_Project_-_Audio_-_5.1.wav', undefined, undefined, [/time reference, 3600 s/]],
  ])('%s gives its markers, its loop and its remarks', async (name, markers, loop, remarks) => {
    const found = await imported(name);
    expect([found.markers, found.loop]).toEqual([markers, loop]);
    expect(found.remarks.sort()).toEqual(remarks.map((pattern) => expect.stringMatching(pattern)));
  });
});
