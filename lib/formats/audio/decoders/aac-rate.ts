/** HE-AAC is AAC at half the sample rate, plus data from which a decoder rebuilds the upper half of the spectrum (SBR). */
import type { ByteView } from '../../../core/index.js';

/** The sample rates of AAC, by the index in an ADTS header or an AudioSpecificConfig (ISO/IEC 14496-3). */
export const AAC_RATES = [96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350];
/** Decoders look for SBR that a file does not announce only up to this rate. */
export const HIGHEST_CORE_RATE = 24000;

/** Audio object types of ISO/IEC 14496-3: low complexity, SBR, and SBR with parametric stereo. */
const [LC, SBR, PS] = [2, 5, 29];
const SBR_SYNC_WORD = 0x2b7;
/** The tags of the descriptors that lead to the AudioSpecificConfig, in ISO/IEC 14496-1. */
const [STREAM, DECODER, SPECIFIC] = [3, 4, 5];

/** The rate at which AAC decodes, or undefined if its "esds" box does not say whether there is SBR. */
export function statedAacRate(esds: ByteView): number | undefined {
  const config = findConfig(esds);
  let position = 0;
  const bits = (count: number): number => {
    let value = 0;
    for (const end = position + count; position < end; position++)
      value = 2 * value + (((config[position >> 3] ?? 0) >> (7 - (position & 7))) & 1);
    return value;
  };
  const rate = (): number | undefined => {
    const index = bits(4);
    return index === 15 ? bits(24) : AAC_RATES[index];
  };
  const [type, coreRate, channels] = [bits(5), rate(), bits(4)];
  if (type === SBR || type === PS) return rate();
  // The other way to announce SBR follows three flags of plain AAC, where old decoders do not look.
  if (type !== LC || channels === 0 || bits(3) % 4 !== 0 || bits(11) !== SBR_SYNC_WORD || bits(5) !== SBR)
    return undefined;
  return bits(1) === 1 ? rate() : coreRate;
}

function findConfig(esds: ByteView): Uint8Array {
  let at = 4;
  while (at < esds.end) {
    const tag = esds.byte(at++);
    let size = 0;
    for (let byte = 0x80; byte >= 0x80; size = size * 128 + (byte & 0x7f)) byte = esds.byte(at++);
    if (tag === SPECIFIC) return esds.subarray(at, at + size);
    at += tag === STREAM ? 3 : tag === DECODER ? 13 : size;
  }
  return new Uint8Array();
}

const HALF_TAPS = 63;
/** In cycles per sample. The cutoff is a little above a quarter, to leave out what a resampler leaks there. */
const CUTOFF = 0.29;
/** Only every 31st sample is filtered. A prime does not keep step with the codec's frames. */
const STRIDE = 31;
/** -60 dB. */
const LEAST_SHARE = 1e-6;

/** Whether sound has anything in the upper half of its spectrum. Sound that was resampled from half the rate has nothing there. */
export function hasUpperBand(channels: readonly Float32Array[]): boolean {
  // The high-pass filter is an impulse minus a sinc with a Blackman window.
  const taps = Float64Array.from({ length: 2 * HALF_TAPS + 1 }, (_, index) => {
    const n = index - HALF_TAPS;
    const angle = (Math.PI * n) / HALF_TAPS;
    const window = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
    return n === 0 ? 1 - 2 * CUTOFF : (-window * Math.sin(2 * Math.PI * CUTOFF * n)) / (Math.PI * n);
  });
  let upper = 0;
  let whole = 0;
  for (const samples of channels) {
    for (let at = 0; at + taps.length <= samples.length; at += STRIDE) {
      let filtered = 0;
      for (let tap = 0; tap < taps.length; tap++) filtered += taps[tap]! * samples[at + tap]!;
      upper += filtered ** 2;
      whole += samples[at + HALF_TAPS]! ** 2;
    }
  }
  return upper > LEAST_SHARE * whole;
}
