import type { Fields } from '../headers/byte-fields.js';

/** The format tag of a chunk that has the real one in an extension. */
export const EXTENSIBLE = 0xfffe;

/** What the "fmt " chunk of a WAV file states, whether or not it makes sense. */
export interface StatedFormat {
  readonly tag: number;
  readonly channelCount: number;
  readonly sampleRate: number;
  readonly bytesPerSecond: number;
  /** Of a frame, or of a block of a codec that has them. */
  readonly blockBytes: number;
  /** The bits that a sample is stored in. */
  readonly storedBits: number;
  /** Those of them that count. */
  readonly bits: number;
  /** 0 where the file does not name its channels. */
  readonly channelMask: number;
}

/** Reads the content of a "fmt " chunk. */
export function readStatedFormat(content: Fields, isLittleEndian: boolean): StatedFormat {
  const uint = (at: number, size: number): number => content.uint(at, size, isLittleEndian);
  const isExtensible = uint(0, 2) === EXTENSIBLE && content.bytes.length >= 28;
  return {
    // The tag is at the start of a GUID, which big-endian writers swap in two ways.
    tag: isExtensible ? uint(24, 2) || uint(26, 2) : uint(0, 2),
    channelCount: uint(2, 2),
    sampleRate: uint(4, 4),
    bytesPerSecond: uint(8, 4),
    blockBytes: uint(12, 2),
    storedBits: uint(14, 2),
    bits: (isExtensible && uint(18, 2)) || uint(14, 2),
    channelMask: isExtensible ? uint(20, 4) % 2 ** 18 : 0,
  };
}

/** The names that the outermost chunk of a WAV file may have. */
export const RIFF_IDS: readonly string[] = ['RIFF', 'RIFX', 'RF64', 'BW64'];

/** Whether a WAV file starts at a place. */
export function isWavAt(fields: Fields, at: number): boolean {
  return fields.has('WAVE', at + 8) && RIFF_IDS.includes(fields.code(at));
}

/**
 * Whether the chunks in `head` state sizes that add up to exactly the size of the file. Such a file is whole, is in one
 * part and has no placeholder for a size, so every decoder finds the same sound in it.
 */
export function hasExactSizes(head: Fields, fileSize: number): boolean {
  if (!head.has('RIFF', 0) || head.uint(4, 4, true) + 8 !== fileSize) return false;
  let hasSound = false;
  for (let at = 12; at + 8 <= head.bytes.length && !isWavAt(head, at);) {
    const size = head.uint(at + 4, 4, true);
    if (head.has('data', at)) {
      if (size === 0) return false;
      hasSound = true;
    }
    at += 8 + size;
    if (at === fileSize || at + (size % 2) === fileSize) return hasSound;
    at += size % 2;
  }
  return false;
}
