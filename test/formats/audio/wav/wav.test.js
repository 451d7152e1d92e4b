import { describe, expect, test } from 'vitest';
import { fileOf } from '../../../../lib/formats/audio/byte-file.ts';
import { looksLikeAudio } from '../../../../lib/formats/audio/file-kind.ts';
import { openAudio } from '../../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../../lib/formats/audio/read-audio.ts';
import { encodeFrames, wavHeader, writeWav } from '../../../../lib/formats/audio/wav/write-wav.ts';
import { Remarks } from '../../../../lib/formats/remarks.ts';
import { encode, ffmpegDecode, hasFfmpeg, largestDifference, messagesOf, tones } from '../reference.js';
import { chunk, fmt, int, ints, join, riff, SAMPLES, VARIANTS, wav } from '../wav-parts.js';

const refusal = (pattern) => ({ name: 'FormatError', message: expect.stringMatching(pattern) });

describe('a WAV file', () => {
  test.each(Object.keys(VARIANTS))('with %s gives its samples and no remark', async (name) => {
    const { sampleRate, channels, remarks } = await readAudio(VARIANTS[name]);
    expect([sampleRate, channels.length, channels[0].length, remarks]).toEqual([8000, 1, SAMPLES.length, []]);
    expect(largestDifference(channels, [SAMPLES])).toBe(name.includes('bottom') ? 2 ** -23 : 0);
  });

  test('is read from a Buffer, an ArrayBuffer or a view, which is left as it was', async () => {
    const bytes = VARIANTS['32-bit floats'];
    const view = join([1, 2, 3], bytes, [4]).subarray(3, -1);
    for (const given of [view, Buffer.from(bytes), bytes.slice().buffer]) {
      const { channels } = await readAudio(given);
      expect([...channels[0]]).toEqual(SAMPLES);
      channels[0].fill(9);
    }
    expect(view).toEqual(bytes);
    await expect(readAudio('door.wav')).rejects.toThrow(/takes the bytes of a file/);
  });

  test('that is cut gives its whole frames, with a remark', async () => {
    const audio = await readAudio(VARIANTS['24 bits'].subarray(0, -4));
    expect([[...audio.channels[0]], messagesOf(audio)]).toEqual([
      SAMPLES.slice(0, 6),
      [expect.stringMatching(/ends sooner/)],
    ]);
  });

  test('whose header was never brought up to date says what is left out', async () => {
    const audio = await readAudio(riff([fmt(), chunk('data', Array(9000).fill(0), { size: 1000 })]));
    expect(messagesOf(audio)).toEqual([expect.stringMatching(/last 8000 bytes/)]);
  });

  test('that is empty does not play the chunk after its data', async () => {
    const audio = await readAudio(wav({}, [], chunk('LIST', 'INFO')));
    expect([audio.channels[0].length, messagesOf(audio)]).toEqual([0, [expect.stringMatching(/no sound/)]]);
  });

  test('has silence for samples that are not finite', async () => {
    const { channels } = await readAudio(
      wav({ tag: 3, bits: 64 }, new Uint8Array(Float64Array.of(NaN, 1e300, 2).buffer)),
    );
    expect([...channels[0]]).toEqual([0, 0, 2]);
  });

  test.each([3, 4, 6, 8, 11])('of %i channels with no mask keeps every one of them', async (channels) => {
    const impulses = Array.from({ length: channels ** 2 }, (_, i) => (i % (channels + 1) ? 0 : 16384));
    const audio = await readAudio(wav({ channels }, ints(impulses, 2)));
    expect(Math.min(...audio.channels[0].map((left, i) => left + audio.channels[1][i]))).toBeGreaterThan(0.3);
    expect(messagesOf(audio)).toEqual([expect.stringMatching(/mixed down.*does not say/)]);
  });

  test('lets any frames be read by themselves, mixed down', async () => {
    const bytes = wav({ channels: 3, mask: 0xb }, ints([0, 0, 0, 8192, -8192, 99], 2));
    const { pcm, length, channelCount } = await openAudio(fileOf(bytes), new Remarks());
    expect([length, channelCount]).toEqual([2, 2]);
    expect(pcm.decode(bytes.subarray(pcm.offset + pcm.frameBytes))).toEqual([
      Float32Array.of(0.25),
      Float32Array.of(-0.25),
    ]);
  });

  test.runIf(hasFfmpeg).each([
    ['A-law', () => wav({ tag: 6, bits: 8 }, [...Array(256).keys()])],
    ['mu-law', () => wav({ tag: 7, bits: 8 }, [...Array(256).keys()])],
    ['stereo IMA ADPCM', () => encode(tones('stereo', 2), '-c:a adpcm_ima_wav', 'a.wav')],
  ])('of %s decodes as in ffmpeg', async (_, make) => {
    const bytes = make();
    const { channels } = await readAudio(bytes);
    expect(channels).toEqual(ffmpegDecode(bytes, channels.length));
  });
});

test.each([
  [/Microsoft ADPCM/, wav({ tag: 2, bits: 4 }, [0, 0])],
  [/GSM 6\.10/, wav({ tag: 0x31, bits: 0 }, [0, 0])],
  [/codec 0x1234/, wav({ tag: 0x1234 }, [0, 0])],
  [/no "fmt "/, riff([chunk('data', [0, 0])])],
  [/no "data"/, riff([fmt()])],
  [/AIFF/, join('FORM', int(0, 4), 'AIFC')],
  [/CAF/, join('caff', [0, 1, 0, 0])],
  [/WMA/, join([0x30, 0x26, 0xb2, 0x75, 0x8e, 0x66, 0xcf, 0x11])],
  [/AVI video/, join('RIFF', int(0, 4), 'AVI ')],
  [/Git LFS/, join('version https://git-lfs.github.com/spec/v1\n')],
  [/empty/, join()],
  [/^door\.wav: It is no audio file/, join('These bytes are not sound.')],
])('a file is refused with %s', async (pattern, bytes) => {
  await expect(readAudio(bytes, { name: 'door.wav' })).rejects.toMatchObject(refusal(pattern));
});

test('a disk that fails is a FormatError', async () => {
  const file = { size: 99, read: () => Promise.reject(new Error('EIO')) };
  await expect(openAudio(file, new Remarks())).rejects.toMatchObject(refusal(/EIO/));
});

test('text does not look like audio, whatever its first character, encoding and length', () => {
  const texts = ['ID3 tags\t1', 'RIFF notes', 'MAC address', 'OggS', '0.5\tftyp'].map((text) => Buffer.from(text));
  for (let first = 9; first < 0x500; first++) {
    const text = Buffer.from(`\ufeff${String.fromCharCode(first)}${'0.5\tword\n'.repeat(40)}`, 'utf16le');
    for (let length = 2; length < text.length; length += first < 128 ? 2 : 64) texts.push(text.subarray(0, length));
  }
  expect(texts.filter(looksLikeAudio)).toEqual([]);
});

describe('a WAV file that is written', () => {
  const ramp = (bits) =>
    Float32Array.from(
      { length: 1001 },
      (_, i) => Math.round((i / 500 - 1) * (2 ** (bits - 1) - 1)) / 2 ** (bits - 1) + 0,
    );

  test.each([
    [16, 16],
    [24, 24],
    [undefined, 24],
    ['float', 24],
  ])('at depth %s gives back %i-bit samples exactly, also in ffmpeg', async (depth, bits) => {
    for (const channels of [[ramp(bits)], [ramp(bits), ramp(bits).reverse()]]) {
      const bytes = writeWav({ sampleRate: 44100, channels }, { depth });
      expect(await readAudio(bytes)).toEqual({ sampleRate: 44100, channels, remarks: [] });
      expect(Buffer.from(bytes).readUInt32LE(4) + 8).toBe(bytes.length);
      if (hasFfmpeg && channels.length === 1) expect(ffmpegDecode(bytes, 1)).toEqual(channels);
    }
  });

  test.runIf(hasFfmpeg)('with six channels is 5.1 to ffmpeg', async () => {
    const bytes = writeWav({
      sampleRate: 8000,
      channels: [1, 2, 3, 4, 5, 6].map((level) => Float32Array.of(level / 16)),
    });
    expect(largestDifference((await readAudio(bytes)).channels, ffmpegDecode(bytes, 2))).toBeLessThan(1e-6);
  });

  test('clamps integers, keeps the level of floats, and has silence for NaN', async () => {
    const audio = { sampleRate: 8000, channels: [Float32Array.of(2, -2, NaN, -Infinity)] };
    const back = async (depth) => [...(await readAudio(writeWav(audio, { depth }))).channels[0]];
    expect([await back(16), await back(24), await back('float')]).toEqual([
      [1 - 2 ** -15, -1, 0, -1],
      [1 - 2 ** -23, -1, 0, -1],
      [2, -2, 0, -1],
    ]);
  });

  test('piece by piece is the same as one written whole', () => {
    const shape = { sampleRate: 8000, channelCount: 1, length: 1001 };
    const pieces = [ramp(24).subarray(0, 7), ramp(24).subarray(7)].map((samples) => encodeFrames([samples], 24));
    expect(join(wavHeader(shape, 24), ...pieces, Uint8Array.of(0))).toEqual(
      writeWav({ sampleRate: 8000, channels: [ramp(24)] }),
    );
  });

  test('is RF64 past 4 GB', async () => {
    const length = 2 ** 30;
    const start = join(
      wavHeader({ sampleRate: 48000, channelCount: 2, length }, 24),
      encodeFrames([ramp(24), ramp(24)], 24),
    );
    const size = start.length + 6 * (length - 1001);
    const read = async (from, to) => join(start.subarray(from), new Uint8Array(to - from)).subarray(0, to - from);
    const remarks = new Remarks();
    expect([(await openAudio({ size, read }, remarks)).length, remarks.list]).toEqual([length, []]);
    expect(Number(Buffer.from(start).readBigUInt64LE(20)) + 8).toBe(size);
    if (hasFfmpeg) expect(ffmpegDecode(start, 2)[1]).toEqual(ramp(24));
  });

  const mono = [new Float32Array(1)];
  test.each(
    [
      [/takes \{ sampleRate, channels \}/, undefined],
      [/one or more channels/, { sampleRate: 8000, channels: [] }],
      [/of one length/, { sampleRate: 8000, channels: [...mono, new Float32Array(2)] }],
      [/sample rate/, { sampleRate: NaN, channels: mono }],
      [/whole number/, { sampleRate: 8000.5, channels: mono }],
      [/"depth" must be/, { sampleRate: 8000, channels: mono }, { depth: 32 }],
    ].map(([pattern, audio, options]) => [pattern, audio, options]),
  )('is refused with %s', (pattern, audio, options) => {
    expect(() => writeWav(audio, options)).toThrow(pattern);
  });
});
