import type { Remarks } from '../../remarks.js';
import { type ByteFile, readFields } from '../byte-file.js';
import { speakersOf } from '../headers/audio-data.js';
import { type Sound, unsupported } from '../sound.js';
import { decodeIma, imaLength } from './ima-adpcm.js';
import { decodePcm } from './pcm.js';
import { IMA_ADPCM, INTEGER, type WavFormat } from './wav-format.js';
import type { Chunk, WavPart } from './wav-layout.js';
import { findParts } from './wav-parts.js';

const READ_BYTES = 2 ** 18;

export async function openWav(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const { format, parts } = await findParts(file, remarks);
  const first = parts[0]!;
  const { isLittleEndian } = first;
  const { tag, codec, sampleRate, channelCount, channelMask, blockBytes, sampleBytes, bits } = format;
  if (decodedLength(format, first.data) === undefined) throw unsupported(`a WAV file of ${codec}`);
  const length = parts.reduce((sum, { data }) => sum + decodedLength(format, data)!, 0);
  const speakers = channelMask ? speakersOf(channelCount, channelMask) : undefined;
  const shape = { codec, sampleRate, channelCount, speakers, length };

  const blocksOf = (unitBytes: number, decode: (bytes: Uint8Array) => Float32Array[]): Sound['blocks'] =>
    async function* () {
      for await (const bytes of pieces(file, parts, unitBytes)) yield decode(bytes);
    };
  if (sampleBytes === undefined) {
    return { ...shape, blocks: blocksOf(blockBytes, (bytes) => decodeIma(bytes, blockBytes, channelCount)) };
  }
  const isLowAligned = tag === INTEGER && sampleBytes === 4 && bits === 24 && (await hasLowAlignedSamples(file, parts));
  const layout = { tag, channelCount, sampleBytes, isLittleEndian, isLowAligned };
  const decode = (bytes: Uint8Array): Float32Array[] => decodePcm(bytes, layout);
  const frameBytes = channelCount * sampleBytes;
  const pcm = parts.length === 1 ? { offset: first.data.start, frameBytes, decode } : undefined;
  return { ...shape, blocks: blocksOf(frameBytes, decode), pcm };
}

/** In frames; undefined for a codec that cannot be decoded. */
export function decodedLength(format: WavFormat, data: Chunk): number | undefined {
  const { tag, channelCount, sampleBytes, blockBytes, bits } = format;
  if (sampleBytes !== undefined) return Math.floor(data.size / (sampleBytes * channelCount));
  const isIma = tag === IMA_ADPCM && bits === 4 && blockBytes >= 4 * channelCount;
  return isIma ? imaLength(data.size, blockBytes, channelCount) : undefined;
}

async function* pieces(file: ByteFile, parts: readonly WavPart[], unitBytes: number): AsyncGenerator<Uint8Array, void> {
  const step = Math.ceil(READ_BYTES / unitBytes) * unitBytes;
  for (const { start, size } of parts.map(({ data }) => data)) {
    for (let at = 0; at < size; at += step) yield (await readFields(file, start + at, Math.min(step, size - at))).bytes;
  }
}

/**
 * 24 bits belong in the top three of four bytes, but ALSA's recorder and others put them in the low three, under the
 * same header. Only the samples tell: the byte that is spare is then the top one.
 */
async function hasLowAlignedSamples(file: ByteFile, parts: readonly WavPart[]): Promise<boolean> {
  const [low, high, top] = parts[0]!.isLittleEndian ? [0, 2, 3] : [3, 1, 0];
  let usesLowByte = false;
  for await (const bytes of pieces(file, parts, 4)) {
    for (let at = 0; at + 4 <= bytes.length; at += 4) {
      const isSpare = bytes[at + top] === 0 || (bytes[at + top] === 0xff && bytes[at + high]! >= 0x80);
      if (!isSpare) return false;
      usesLowByte ||= bytes[at + low] !== 0;
    }
  }
  return usesLowByte;
}
