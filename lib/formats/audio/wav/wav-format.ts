import { speakersOf, WAV_TAGS, type WavHeader } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import type { Remarks } from '../../remarks.js';
import type { ByteFile } from '../byte-file.js';
import { checkFormat, CUT_SHORT, damaged, type SoundFormat } from '../sound.js';
import { readWavLayout, type WavPart } from './wav-layout.js';

/** By format tag, as in RFC 2361 and as games use them. */
const CODECS: Readonly<Record<number, string>> = {
  0x1: 'PCM',
  0x2: 'Microsoft ADPCM',
  0x3: 'float PCM',
  0x6: 'A-law',
  0x7: 'mu-law',
  0x10: 'OKI ADPCM',
  0x11: 'IMA ADPCM',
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
/** Joined parts must agree in these fields. */
const STORAGE_FIELDS = ['isLittleEndian', 'tag', 'channelCount', 'sampleRate', 'storedBits', 'blockBytes'] as const;

export interface WavFormat extends WavHeader, SoundFormat {
  /** The size of a sample, or 0 if the codec does not store each sample by itself. */
  readonly sampleBytes: number;
}

/** Finds the one or more parts of a WAV file and their common format. Missing sound gives a remark. */
export async function findWavParts(
  file: ByteFile,
  remarks: Remarks,
): Promise<{ format: WavFormat; parts: readonly WavPart[]; isCutShort: boolean; strayBytes: number }> {
  const layout = await readWavLayout(file);
  const { parts, error, isCutShort, strayBytes } = layout;
  if (error) throw error;
  const first = parts[0]!;
  if (isCutShort && first.data.size === 0) throw damaged('It ends where its sound should start');
  const format = formatOf(first.header);
  const other = parts.findIndex(({ header }) => STORAGE_FIELDS.some((field) => header[field] !== format[field]));
  if (other >= 0) {
    throw new FormatError(
      `It is joined from WAV files of different formats: part 1 is ${describe(first)}, and part ${other + 1} is ${describe(parts[other]!)}. Convert them to one format before joining them, or give each its own clip.`,
    );
  }
  if (isCutShort) remarks.addOnce(CUT_SHORT);
  if (strayBytes > 0) {
    remarks.addOnce(
      `The last ${strayBytes} bytes are outside the sound by the file's header, and are left out. If the sound ends early, export it again.`,
    );
  }
  return { ...layout, format };
}

export function formatOf(header: WavHeader): WavFormat {
  if (header.chunkBytes < 14) throw damaged('The "fmt " chunk of this WAV file is too short');
  checkFormat(header);
  const { tag, channelCount, channelMask } = header;
  return {
    ...header,
    codec: CODECS[tag] ?? `codec 0x${tag.toString(16).padStart(4, '0')}`,
    speakers: channelMask ? speakersOf(channelCount, channelMask) : undefined,
    sampleBytes: sampleBytesOf(header),
  };
}

/** For example, "16-bit PCM in mono at 24000 Hz". */
function describe(part: WavPart): string {
  const { isLittleEndian, storedBits, codec, channelCount, sampleRate } = formatOf(part.header);
  const channels = ['mono', 'stereo'][channelCount - 1] ?? `${channelCount} channels`;
  return `${isLittleEndian ? '' : 'big-endian '}${storedBits}-bit ${codec} in ${channels} at ${sampleRate} Hz`;
}

/**
 * The bytes in a sample, worked out from the bit depth. The header's frame size is wrong more often, so it is used only
 * if the bit depth is 0, or for 24 bits in 4 bytes.
 */
function sampleBytesOf({ tag, storedBits, blockBytes, channelCount }: WavHeader): number {
  if (tag === WAV_TAGS.aLaw || tag === WAV_TAGS.muLaw) return 1;
  if (tag !== WAV_TAGS.integer && tag !== WAV_TAGS.float) return 0;
  const [needed, stated] = [Math.ceil(storedBits / 8), blockBytes / channelCount];
  const bytes = needed === 0 || (needed === 3 && stated === 4) ? stated : needed;
  if ((tag === WAV_TAGS.float ? [4, 8] : [1, 2, 3, 4, 5, 6, 7, 8]).includes(bytes)) return bytes;
  throw damaged(`This WAV file says that it has ${storedBits}-bit ${CODECS[tag]!} samples`);
}
