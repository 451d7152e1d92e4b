import { ByteView } from './byte-view.js';

/** The format tags that `readAudio` decodes. */
export const WAV_TAGS = { integer: 1, float: 3, aLaw: 6, muLaw: 7, imaAdpcm: 0x11 } as const;
/** The format tag of a "fmt " chunk that has the real tag in an extension. */
export const WAV_EXTENSIBLE = 0xfffe;
/** The names that the outermost chunk of a WAV file may have. */
export const RIFF_IDS: readonly string[] = ['RIFF', 'RIFX', 'RF64', 'BW64'];

/** What a "fmt " chunk states, unchecked. */
export interface WavHeader {
  /** How many bytes of the chunk there were to read. */
  readonly chunkBytes: number;
  readonly isLittleEndian: boolean;
  readonly tag: number;
  readonly channelCount: number;
  readonly sampleRate: number;
  readonly bytesPerSecond: number;
  /** The size of a frame, or of a block if the codec has blocks. */
  readonly blockBytes: number;
  readonly storedBits: number;
  /** How many of the stored bits of a sample are used. */
  readonly validBits: number;
  /** 0 if the file does not name its channels. */
  readonly channelMask: number;
}

export function readFmtChunk(content: Uint8Array, isLittleEndian: boolean): WavHeader {
  const uint = (at: number, size: number): number => new ByteView(content).uint(at, size, isLittleEndian);
  const isExtensible = uint(0, 2) === WAV_EXTENSIBLE && content.length >= 28;
  return {
    chunkBytes: content.length,
    isLittleEndian,
    // The tag is at the start of a GUID, which big-endian writers swap in two different ways.
    tag: isExtensible ? uint(24, 2) || uint(26, 2) : uint(0, 2),
    channelCount: uint(2, 2),
    sampleRate: uint(4, 4),
    bytesPerSecond: uint(8, 4),
    blockBytes: uint(12, 2),
    storedBits: uint(14, 2),
    validBits: (isExtensible && uint(18, 2)) || uint(14, 2),
    channelMask: isExtensible ? uint(20, 4) % 2 ** 18 : 0,
  };
}

export function isWavAt(view: ByteView, at = 0): boolean {
  return view.has('WAVE', at + 8) && RIFF_IDS.includes(view.fourCc(at));
}
