import { checkSampleRate, type PcmAudio, USUAL_MASKS, WAV_EXTENSIBLE, WAV_TAGS } from '../../../core/index.js';
import { MOST_FILE_CHANNELS } from '../sound.js';

/** How a WAV file stores a sample: as an integer of so many bits, or as a 32-bit float. */
export type WavDepth = 16 | 24 | 'float';

/** Settings for {@link writeWav}. */
export interface WriteWavOptions {
  /** By default, 24. */
  readonly depth?: WavDepth;
}

interface WavShape {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In frames. */
  readonly length: number;
}

const LARGEST_SIZE = 0xffffffff;
/** The bytes that follow the format tag in the GUID of an extensible file. */
const GUID_TAIL = [0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];

/**
 * The bytes of a WAV file. Integers are rounded with no dither, and clamped to full scale; floats keep their level.
 * NaN is written as silence.
 */
export function writeWav(audio: PcmAudio, { depth = 24 }: WriteWavOptions = {}): Uint8Array {
  const shape = shapeOf(audio);
  const header = wavHeader(shape, depth);
  const size = dataBytes(shape, depth);
  // A chunk of odd size is padded.
  const bytes = new Uint8Array(header.length + size + (size % 2));
  bytes.set(header);
  encodeInto(new DataView(bytes.buffer, header.length), audio.channels, depth);
  return bytes;
}

/** The bytes that come before the frames. A file over 4 GB gets an RF64 header. */
export function wavHeader(shape: WavShape, depth: WavDepth): Uint8Array {
  check(shape, depth);
  const { sampleRate, channelCount, length } = shape;
  const tag = depth === 'float' ? WAV_TAGS.float : WAV_TAGS.integer;
  const bits = 8 * sampleBytes(depth);
  const frameBytes = channelCount * sampleBytes(depth);
  const isExtensible = channelCount > 2;
  const extension = isExtensible
    ? [...uint(22, 2), ...uint(bits, 2), ...uint(USUAL_MASKS[channelCount] ?? 0, 4), ...uint(tag, 4), ...GUID_TAIL]
    : uint(0, depth === 'float' ? 2 : 0);
  const format = chunk('fmt ', [
    ...uint(isExtensible ? WAV_EXTENSIBLE : tag, 2),
    ...uint(channelCount, 2),
    ...uint(sampleRate, 4),
    ...uint(sampleRate * frameBytes, 4),
    ...uint(frameBytes, 2),
    ...uint(bits, 2),
    ...extension,
  ]);
  const fact = depth === 'float' ? chunk('fact', uint(Math.min(length, LARGEST_SIZE), 4)) : [];
  const size = dataBytes(shape, depth);
  const riffSize = 4 + format.length + fact.length + 8 + size + (size % 2);
  const isLong = riffSize >= LARGEST_SIZE;
  const ds64Bytes = 36;
  return Uint8Array.from([
    ...ascii(isLong ? 'RF64' : 'RIFF'),
    ...uint(isLong ? LARGEST_SIZE : riffSize, 4),
    ...ascii('WAVE'),
    ...(isLong
      ? chunk('ds64', [...uint(riffSize + ds64Bytes, 8), ...uint(size, 8), ...uint(length, 8), ...uint(0, 4)])
      : []),
    ...format,
    ...fact,
    ...ascii('data'),
    ...uint(isLong ? LARGEST_SIZE : size, 4),
  ]);
}

/** Encodes and interleaves frames, to be written after `wavHeader`. */
export function encodeFrames(channels: readonly Float32Array[], depth: WavDepth): Uint8Array {
  const bytes = new Uint8Array(channels.length * (channels[0]?.length ?? 0) * sampleBytes(depth));
  encodeInto(new DataView(bytes.buffer), channels, depth);
  return bytes;
}

function encodeInto(view: DataView, channels: readonly Float32Array[], depth: WavDepth): void {
  const width = sampleBytes(depth);
  const fullScale = 2 ** (8 * width - 1);
  channels.forEach((samples, channel) => {
    for (let i = 0, at = channel * width; i < samples.length; i++, at += width * channels.length) {
      const sample = samples[i]!;
      if (depth === 'float') {
        view.setFloat32(at, Number.isFinite(sample) ? sample : Math.sign(sample) || 0, true);
        continue;
      }
      const value = Math.max(-fullScale, Math.min(fullScale - 1, Math.round(sample * fullScale)));
      view.setInt16(at, value, true);
      if (depth === 24) view.setInt8(at + 2, value >> 16);
    }
  });
}

function shapeOf(audio: Partial<PcmAudio> | undefined): WavShape {
  const { sampleRate, channels } = audio ?? {};
  const length = channels?.[0]?.length;
  if (sampleRate === undefined || length === undefined || !channels?.every((samples) => samples.length === length)) {
    throw new TypeError('writeWav takes { sampleRate, channels }, with one or more channels of one length');
  }
  return { sampleRate, channelCount: channels.length, length };
}

function check({ sampleRate, channelCount, length }: WavShape, depth: unknown): void {
  if (depth !== 16 && depth !== 24 && depth !== 'float') {
    throw new RangeError(`"depth" must be 16, 24 or 'float', but it is ${JSON.stringify(depth)}`);
  }
  checkSampleRate(sampleRate);
  if (!Number.isInteger(sampleRate))
    throw new RangeError(`A WAV file's sample rate must be a whole number, but it is ${sampleRate}`);
  if (!Number.isInteger(channelCount) || channelCount < 1 || channelCount > MOST_FILE_CHANNELS) {
    throw new RangeError(`A WAV file must have from 1 to ${MOST_FILE_CHANNELS} channels, but it has ${channelCount}`);
  }
  if (!Number.isSafeInteger(length) || length < 0)
    throw new RangeError(`A length must be a whole number of frames, but it is ${length}`);
}

function sampleBytes(depth: WavDepth): number {
  return depth === 'float' ? 4 : depth / 8;
}

function dataBytes({ channelCount, length }: WavShape, depth: WavDepth): number {
  return length * channelCount * sampleBytes(depth);
}

function chunk(id: string, content: readonly number[]): number[] {
  return [...ascii(id), ...uint(content.length, 4), ...content];
}

function ascii(id: string): number[] {
  return Array.from(id, (character) => character.charCodeAt(0));
}

function uint(value: number, size: number): number[] {
  return Array.from({ length: size }, (_, i) => Math.floor(value / 256 ** i) % 256);
}
