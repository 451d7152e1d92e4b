/**
 * Reads WAV without Mediabunny, which knows neither IMA ADPCM, nor joined files, nor 24 bits in 4 bytes. Games also need
 * this reader for the files that browsers misread, and must not download Mediabunny for it.
 */
import { playableChannels, WAV_TAGS } from '../../../core/index.js';
import { Remarks } from '../../remarks.js';
import { type ByteFile, readView } from '../byte-file.js';
import { type Blocks, type Sound, speakersFor, unsupported } from '../sound.js';
import { decodeIma, imaLength } from './ima-adpcm.js';
import { decodePcm } from './pcm.js';
import { findWavParts, type WavFormat } from './wav-format.js';
import type { WavPart } from './wav-layout.js';

const READ_BYTES = 2 ** 18;
/** A stream reads less at a time, because play waits for the first read after a seek. */
const STREAM_READ_BYTES = 2 ** 16;

export async function openWav(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const { format, parts } = await findWavParts(file, remarks);
  const { codec, channelCount, blockBytes, sampleBytes } = format;
  if (lengthOf(parts, format) === undefined) throw unsupported(`a WAV file of ${codec}`);
  const isLowAligned = await hasLowAlignedSamples(file, parts, format);
  const frameBytes = channelCount * sampleBytes;
  const decode = (bytes: Uint8Array): Float32Array[] =>
    sampleBytes ? decodePcm(bytes, format, isLowAligned) : decodeIma(bytes, blockBytes, channelCount);
  async function* blocks(): Blocks {
    for await (const bytes of readData(file, parts, frameBytes || blockBytes)) yield decode(bytes);
  }
  const pcm = sampleBytes && parts.length === 1 ? { offset: parts[0]!.data.start, frameBytes, decode } : undefined;
  return { ...format, length: lengthOf(parts, format), blocks, pcm };
}

/** Opens an uncompressed WAV file to be decoded from any frame on, in mono or stereo. Rejects with the reason why it cannot be. */
export async function openWavStream(
  file: ByteFile,
): Promise<{
  sampleRate: number;
  channelCount: number;
  length: number;
  strayBytes: number;
  blocksFrom: (frame: number) => Blocks;
}> {
  const { format, parts, isCutShort, strayBytes } = await findWavParts(file, new Remarks());
  const { sampleRate, channelCount, sampleBytes } = format;
  if (isCutShort) throw new Error('it ends sooner than it says');
  if (!sampleBytes) throw new Error(`it is a WAV file of ${format.codec}`);
  const isLowAligned = await hasLowAlignedSamples(file, parts, format);
  async function* blocksFrom(frame: number): Blocks {
    for await (const bytes of readData(file, parts, channelCount * sampleBytes, frame, STREAM_READ_BYTES))
      yield playableChannels(decodePcm(bytes, format, isLowAligned), speakersFor(format));
  }
  const length = lengthOf(parts, format)!;
  return { sampleRate, channelCount: Math.min(2, channelCount), length, strayBytes, blocksFrom };
}

/** The total number of frames in `parts`, or undefined if their codec cannot be decoded. */
export function lengthOf(parts: readonly WavPart[], format: WavFormat): number | undefined {
  const { tag, channelCount, sampleBytes, blockBytes, validBits } = format;
  if (sampleBytes)
    return parts.reduce((sum, { data }) => sum + Math.floor(data.size / (sampleBytes * channelCount)), 0);
  if (tag !== WAV_TAGS.imaAdpcm || validBits !== 4 || blockBytes < 4 * channelCount) return undefined;
  return parts.reduce((sum, { data }) => sum + imaLength(data.size, blockBytes, channelCount), 0);
}

/** Reads the sound of all parts in pieces of whole units, which are frames or ADPCM blocks, after skipping some units. */
async function* readData(
  file: ByteFile,
  parts: readonly WavPart[],
  unitBytes: number,
  skipUnits = 0,
  pieceBytes = READ_BYTES,
): AsyncGenerator<Uint8Array, void> {
  const step = Math.ceil(pieceBytes / unitBytes) * unitBytes;
  for (const { data } of parts) {
    for (let at = skipUnits * unitBytes; at < data.size; at += step)
      yield (await readView(file, data.start + at, Math.min(step, data.size - at))).bytes;
    skipUnits = Math.max(0, skipUnits - Math.floor(data.size / unitBytes));
  }
}

/**
 * Whether 24-bit samples are in the low three of their four bytes. They belong in the top three, but ALSA's recorder
 * and others use the low three, with the same header. So the samples are checked: is every top byte 0 or sign
 * extension?
 */
async function hasLowAlignedSamples(file: ByteFile, parts: readonly WavPart[], format: WavFormat): Promise<boolean> {
  if (format.tag !== WAV_TAGS.integer || format.sampleBytes !== 4 || format.validBits !== 24) return false;
  const [low, high, top] = format.isLittleEndian ? [0, 2, 3] : [3, 1, 0];
  let usesLowByte = false;
  for await (const bytes of readData(file, parts, 4)) {
    for (let at = 0; at + 4 <= bytes.length; at += 4) {
      const isTopUnused = bytes[at + top] === 0 || (bytes[at + top] === 0xff && bytes[at + high]! >= 0x80);
      if (!isTopUnused) return false;
      usesLowByte ||= bytes[at + low] !== 0;
    }
  }
  return usesLowByte;
}
