import { createChannels } from '../../../core/index.js';
import { A_LAW, FLOAT, MU_LAW } from './wav-format.js';

export interface PcmLayout {
  /** A WAV format tag. */
  readonly tag: number;
  readonly channelCount: number;
  readonly sampleBytes: number;
  readonly isLittleEndian: boolean;
  /** For 24 bits in the low three of four bytes. */
  readonly isLowAligned?: boolean;
}

type SampleReader = (view: DataView, at: number) => number;

/** Decodes as many whole frames as there are. */
export function decodePcm(bytes: Uint8Array, layout: PcmLayout): Float32Array[] {
  const { channelCount, sampleBytes } = layout;
  const frameBytes = channelCount * sampleBytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const read = readerOf(layout);
  const channels = createChannels(channelCount, Math.floor(bytes.length / frameBytes));
  channels.forEach((samples, channel) => {
    for (let i = 0, at = channel * sampleBytes; i < samples.length; i++, at += frameBytes) samples[i] = read(view, at);
  });
  return channels;
}

function readerOf({ tag, sampleBytes, isLittleEndian: little, isLowAligned }: PcmLayout): SampleReader {
  if (tag === A_LAW) return (view, at) => expandALaw(view.getUint8(at)) / 2 ** 15;
  if (tag === MU_LAW) return (view, at) => expandMuLaw(view.getUint8(at)) / 2 ** 15;
  if (tag === FLOAT && sampleBytes === 4) return (view, at) => view.getFloat32(at, little);
  if (tag === FLOAT) return (view, at) => view.getFloat64(at, little);
  if (sampleBytes === 1) return (view, at) => (view.getUint8(at) - 128) / 128;
  if (sampleBytes === 2) return (view, at) => view.getInt16(at, little) / 2 ** 15;
  if (sampleBytes === 3) {
    const [high, low] = little ? [1, 0] : [0, 2];
    return (view, at) => (view.getInt16(at + high, little) * 256 + view.getUint8(at + low)) / 2 ** 23;
  }
  if (isLowAligned) return (view, at) => (view.getInt32(at, little) << 8) / 2 ** 31;
  // Of wider samples, the top four bytes are more than a float holds.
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

/** The same with every bit inverted, and a bias. */
function expandMuLaw(byte: number): number {
  const bias = 0x84;
  const code = ~byte;
  const biased = (((code & 15) << 3) + bias) << ((code >> 4) & 7);
  return code & 0x80 ? bias - biased : biased - bias;
}
