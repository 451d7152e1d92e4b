/** The header of an MPEG audio frame, and the tags in which an encoder describes an MP3 file in its first frame. */
import type { Fields } from './byte-fields.js';

const MPEG_1_RATES = [44100, 48000, 32000];
/** By the version field of a header: MPEG 2.5, reserved, MPEG 2, MPEG 1. */
const RATE_DIVISORS = [4, undefined, 2, 1];
/** A Xing tag follows the frame's side information, which has one of three sizes. */
const XING_PLACES = [13, 21, 36];
/** The sizes of a Xing tag's fields, each of which has a flag: frames, bytes, a table of contents, quality. */
const XING_FIELDS = [4, 4, 100, 4];
/** Where a LAME tag has the encoder's delay and its padding, in 12 bits each. */
const DELAY_AT = 21;

/** What the first frame of an MP3 file says of the whole. */
export interface Mp3Tags {
  /** The frames of silence that the encoder put before the sound. */
  readonly delay?: number | undefined;
  /** The frames of sound, by its gapless data. */
  readonly length?: number | undefined;
  /** The size of the file, without ID3 and other tags. */
  readonly bytes?: number | undefined;
}

/** The sample rate that the four bytes of a header state. */
export function mpegRate(header: number): number | undefined {
  const rate = MPEG_1_RATES[(header >> 10) & 3];
  const divisor = RATE_DIVISORS[(header >> 19) & 3];
  return rate && divisor ? rate / divisor : undefined;
}

export function isMpeg1(header: number): boolean {
  return ((header >> 19) & 3) === 3;
}

export function isMp3At(fields: Fields, at: number): boolean {
  return (fields.uint(at, 2) & 0xffe6) === 0xffe2;
}

/** Whether a frame of plain AAC starts at a place. */
export function isAdtsAt(fields: Fields, at: number): boolean {
  return (fields.uint(at, 2) & 0xfff6) === 0xfff0;
}

/** Where the frame at `start` has gapless data, if it has any. */
export function findLameTag(fields: Fields, start: number): number | undefined {
  const lame = findTags(fields, start)?.lame;
  return lame !== undefined && fields.uint(lame + DELAY_AT, 2) >> 4 > 0 ? lame : undefined;
}

/** Undefined unless the frame at `start` has a Xing tag. */
export function readMp3Tags(fields: Fields, start = 0): Mp3Tags | undefined {
  const tags = findTags(fields, start);
  if (!tags) return undefined;
  const { xing, flags, lame } = tags;
  const added = fields.uint(lame + DELAY_AT, 3);
  const [delay, padding] = [added >> 12, added & 0xfff];
  const coded = fields.uint(xing + 8, 4) * (isMpeg1(fields.uint(start, 4)) ? 1152 : 576);
  // ffmpeg states a delay of 0 for a piece that it cuts out without encoding.
  const statesDelay = delay > 0 || ['LAME', 'Lavf', 'Lavc'].includes(fields.code(lame));
  return {
    delay: statesDelay ? delay : undefined,
    length: delay > 0 && flags & 1 ? coded - delay - padding : undefined,
    bytes: (flags & 3) === 3 ? fields.uint(xing + 12, 4) : undefined,
  };
}

/** A LAME tag has no mark of its own. If there is one, it follows the fields of the Xing tag. */
function findTags(fields: Fields, start: number): { xing: number; flags: number; lame: number } | undefined {
  const xing = XING_PLACES.map((at) => start + at).find((at) => fields.has('Xing', at) || fields.has('Info', at));
  if (xing === undefined || !isMp3At(fields, start)) return undefined;
  const flags = fields.uint(xing + 4, 4);
  return { xing, flags, lame: XING_FIELDS.reduce((at, size, bit) => at + ((flags >> bit) & 1) * size, xing + 8) };
}
