import { createChannels, WAV_TAGS } from '../../../core/index.js';
import type { WavFormat } from './wav-format.js';

type SampleReader = (view: DataView, at: number) => number;

/** Decodes all whole frames in `bytes`. `isLowAligned` means that 24 bits are in the low three of four bytes. */
export function decodePcm(bytes: Uint8Array, format: WavFormat, isLowAligned = false): Float32Array[] {
  const { channelCount, sampleBytes } = format;
  const frameBytes = channelCount * sampleBytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const read = readerOf(format, isLowAligned);
  const channels = createChannels(channelCount, Math.floor(bytes.length / frameBytes));
  channels.forEach((samples, channel) => {
    for (let i = 0, at = channel * sampleBytes; i < samples.length; i++, at += frameBytes) samples[i] = read(view, at);
  });
  return channels;
}

function readerOf({ tag, sampleBytes, isLittleEndian: little }: WavFormat, isLowAligned: boolean): SampleReader {
  if (tag === WAV_TAGS.aLaw) return (view, at) => expandALaw(view.getUint8(at)) / 2 ** 15;
  if (tag === WAV_TAGS.muLaw) return (view, at) => expandMuLaw(view.getUint8(at)) / 2 ** 15;
  if (tag === WAV_TAGS.float && sampleBytes === 4) return (view, at) => view.getFloat32(at, little);
  if (tag === WAV_TAGS.float) return (view, at) => view.getFloat64(at, little);
  if (sampleBytes === 1) return (view, at) => (view.getUint8(at) - 128) / 128;
  if (sampleBytes === 2) return (view, at) => view.getInt16(at, little) / 2 ** 15;
  if (sampleBytes === 3) {
    const [high, low] = little ? [1, 0] : [0, 2];
    return (view, at) => (view.getInt16(at + high, little) * 256 + view.getUint8(at + low)) / 2 ** 23;
  }
  if (isLowAligned) return (view, at) => (view.getInt32(at, little) << 8) / 2 ** 31;
  // The top four bytes of a wider sample already have more precision than a float.
  const top = little ? sampleBytes - 4 : 0;
  return (view, at) => view.getInt32(at + top, little) / 2 ** 31;
}

/** ITU-T G.711: a sign, three bits of exponent and four of mantissa, with every other bit inverted. */
function expandALaw(byte: number): number {
  const code = byte ^ 0x55;
  const exponent = (code >> 4) & 7;
  const mantissa = ((code & 15) << 4) + 8;
  const size = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return code & 0x80 ? size : -size;
}

/** Mu-law is like A-law, but has every bit inverted and a bias. */
function expandMuLaw(byte: number): number {
  const bias = 0x84;
  const code = ~byte;
  const biased = (((code & 15) << 3) + bias) << ((code >> 4) & 7);
  return code & 0x80 ? bias - biased : biased - bias;
}
