/** The headers in MP3 and raw AAC files: ID3 tags, frame headers, and the Xing and LAME tags in the first MP3 frame. */
import type { ByteView } from './byte-view.js';

const MPEG_1_RATES = [44100, 48000, 32000];
/** By the version field of a header: MPEG 2.5, reserved, MPEG 2, MPEG 1. */
const RATE_DIVISORS = [4, undefined, 2, 1];
/** In kbit/s, for the bit rate indexes 1 to 14: layers I, II and III of MPEG 1, then layer I and the others of MPEG 2. */
const BIT_RATES = [
  [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
  [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
/** A Xing tag follows the frame's side information, which has one of three sizes. */
const XING_OFFSETS = [13, 21, 36];
/** The sizes of a Xing tag's optional fields, in the order of their flags: frames, bytes, table of contents, quality. */
const XING_FIELD_BYTES = [4, 4, 100, 4];
/** Where a LAME tag has the encoder's delay and padding, in 12 bits each. */
const DELAY_AT = 21;

export interface MpegFrame {
  /** The sync word, version, layer and sample rate, which are the same in all frames of a stream. */
  readonly streamBits: number;
  readonly layer: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In samples of one channel. */
  readonly length: number;
  readonly bytes: number;
}

interface XingTag {
  /** The offset of the LAME tag, if that tag states a delay above 0. */
  readonly lameAt?: number | undefined;
  /** The samples of silence that the encoder put before the sound. */
  readonly delay?: number | undefined;
  /** The samples of sound, without the encoder's delay and padding. */
  readonly length?: number | undefined;
  /** The size of the file, without ID3 and other tags. */
  readonly bytes?: number | undefined;
}

/** The size of the ID3 tag at an offset, or 0. A tag states its size in four bytes of seven bits, and may have a footer. */
export function id3Bytes(view: ByteView, at: number): number {
  if (!view.has('ID3', at)) return 0;
  const overhead = view.byte(at + 5) & 0x10 ? 20 : 10;
  return overhead + [6, 7, 8, 9].reduce((size, offset) => size * 128 + view.byte(at + offset), 0);
}

/** The offset after the ID3 tags at the start of a view, and after any zeros that pad them. */
export function skipId3(view: ByteView): number {
  let at = view.start;
  while (view.has('ID3', at)) {
    at += id3Bytes(view, at);
    while (view.has('\0', at)) at++;
  }
  return at;
}

export function isMp3At(view: ByteView, at: number): boolean {
  return (view.uint(at, 2) & 0xffe6) === 0xffe2;
}

/** ADTS is the framing of raw AAC. */
export function isAdtsAt(view: ByteView, at: number): boolean {
  return (view.uint(at, 2) & 0xfff6) === 0xfff0;
}

export function mpegRateAt(view: ByteView, at: number): number | undefined {
  const rate = MPEG_1_RATES[(view.byte(at + 2) >> 2) & 3];
  const divisor = RATE_DIVISORS[(view.byte(at + 1) >> 3) & 3];
  return rate && divisor ? rate / divisor : undefined;
}

function isMpeg1At(view: ByteView, at: number): boolean {
  return (view.byte(at + 1) & 0x18) === 0x18;
}

export function mpegFrameAt(view: ByteView, at: number): MpegFrame | undefined {
  if (view.byte(at) !== 0xff) return undefined;
  const header = view.uint(at, 4);
  const layer = 4 - ((header >> 17) & 3);
  const isMpeg1 = isMpeg1At(view, at);
  const sampleRate = mpegRateAt(view, at);
  const bitRate = BIT_RATES[isMpeg1 ? layer - 1 : layer === 1 ? 3 : 4]![((header >> 12) & 15) - 1];
  if (header >>> 21 !== 0x7ff || layer === 4 || !sampleRate || !bitRate) return undefined;
  const length = layer === 1 ? 384 : layer === 2 || isMpeg1 ? 1152 : 576;
  const slotBytes = layer === 1 ? 4 : 1;
  const slots = Math.floor((length * bitRate * 125) / (sampleRate * slotBytes)) + ((header >> 9) & 1);
  const channelCount = ((header >> 6) & 3) === 3 ? 1 : 2;
  return { streamBits: header & 0xfffe0c00, layer, sampleRate, channelCount, length, bytes: slots * slotBytes };
}

/** Reads the tag in which an encoder describes an MP3 file, if the frame at `start` has one. */
export function readXingTag(view: ByteView, start = skipId3(view)): XingTag | undefined {
  const xing = XING_OFFSETS.map((at) => start + at).find((at) => view.has('Xing', at) || view.has('Info', at));
  if (xing === undefined || !isMp3At(view, start)) return undefined;
  const flags = view.uint(xing + 4, 4);
  // A LAME tag has no signature of its own. If there is one, it follows the fields of the Xing tag.
  const lame = XING_FIELD_BYTES.reduce((at, size, bit) => at + ((flags >> bit) & 1) * size, xing + 8);
  const added = view.uint(lame + DELAY_AT, 3);
  const [delay, padding] = [added >> 12, added & 0xfff];
  const codedLength = view.uint(xing + 8, 4) * (isMpeg1At(view, start) ? 1152 : 576);
  // ffmpeg states a delay of 0 for a piece that it cuts out without encoding.
  const statesDelay = delay > 0 || ['LAME', 'Lavf', 'Lavc'].includes(view.fourCc(lame));
  return {
    lameAt: delay > 0 ? lame : undefined,
    delay: statesDelay ? delay : undefined,
    length: delay > 0 && flags & 1 ? codedLength - delay - padding : undefined,
    bytes: (flags & 3) === 3 ? view.uint(xing + 12, 4) : undefined,
  };
}
