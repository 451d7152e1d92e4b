import { checkShape, damaged } from '../sound.js';
import type { StatedFormat } from './wav-header.js';
import type { WavPart } from './wav-layout.js';

export const INTEGER = 1;
export const FLOAT = 3;
export const A_LAW = 6;
export const MU_LAW = 7;
export const IMA_ADPCM = 0x11;

/** By format tag, as in RFC 2361 and as games use them. */
const CODECS: Readonly<Record<number, string>> = {
  [INTEGER]: 'PCM',
  0x2: 'Microsoft ADPCM',
  [FLOAT]: 'float PCM',
  [A_LAW]: 'A-law',
  [MU_LAW]: 'mu-law',
  0x10: 'OKI ADPCM',
  [IMA_ADPCM]: 'IMA ADPCM',
  0x20: 'Yamaha ADPCM',
  0x22: 'TrueSpeech',
  0x31: 'GSM 6.10',
  0x45: 'G.726 ADPCM',
  0x50: 'MPEG audio',
  0x55: 'MP3',
  0x64: 'G.726 ADPCM',
  0x69: 'Xbox ADPCM',
  0x92: 'Dolby AC-3',
  0xff: 'AAC',
  0x160: 'WMA',
  0x161: 'WMA',
  0x162: 'WMA Pro',
  0x165: 'XMA',
  0x166: 'XMA2',
  0x270: 'ATRAC3',
  0x28f: 'G.722 ADPCM',
  0x2000: 'Dolby AC-3',
  0x2001: 'DTS',
  0xf1ac: 'FLAC',
  0xffff: 'Wwise Vorbis',
};

export interface WavFormat extends StatedFormat {
  readonly codec: string;
  /** The bytes that a sample takes up, if the codec stores each by itself. */
  readonly sampleBytes: number | undefined;
}

export function formatOf({ format, stated }: WavPart): WavFormat {
  if (format.size < 14) throw damaged('The "fmt " chunk of this WAV file is too short');
  const { tag, sampleRate, channelCount, storedBits, blockBytes } = stated;
  checkShape(sampleRate, channelCount);
  return {
    ...stated,
    codec: CODECS[tag] ?? `codec 0x${tag.toString(16).padStart(4, '0')}`,
    sampleBytes: sampleBytesOf(tag, storedBits, blockBytes / channelCount),
  };
}

/** For messages: "16-bit PCM in mono at 24000 Hz". */
export function describeFormat(part: WavPart): string {
  const { storedBits, codec, channelCount, sampleRate } = formatOf(part);
  const channels = ['mono', 'stereo'][channelCount - 1] ?? `${channelCount} channels`;
  return `${part.isLittleEndian ? '' : 'big-endian '}${storedBits}-bit ${codec} in ${channels} at ${sampleRate} Hz`;
}

/** The size of a frame is more often wrong than the bits are, so it is believed only where it is known to differ. */
function sampleBytesOf(tag: number, bits: number, statedBytes: number): number | undefined {
  if (tag === A_LAW || tag === MU_LAW) return 1;
  if (tag !== INTEGER && tag !== FLOAT) return undefined;
  const needed = Math.ceil(bits / 8);
  const bytes = needed === 0 || (needed === 3 && statedBytes === 4) ? statedBytes : needed;
  const widths = tag === FLOAT ? [4, 8] : [1, 2, 3, 4, 5, 6, 7, 8];
  if (!widths.includes(bytes)) throw damaged(`This WAV file says that it has ${bits}-bit ${CODECS[tag]!} samples`);
  return bytes;
}
