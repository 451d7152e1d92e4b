import type { ByteFile } from './byte-file.js';
import { crcOf } from './crc.js';
import type { Fields } from './headers/byte-fields.js';
import { FileWindow } from './headers/file-window.js';

const crc8 = crcOf(8, 0x07);
const crc16 = crcOf(16, 0x8005);
/** By the code in a frame's header, as in RFC 9639. */
const SAMPLE_BITS = [undefined, 8, 12, 0, 16, 20, 24, 32];
const MOST_HEADER_BYTES = 16;

/** The content of a STREAMINFO block. */
export interface FlacInfo {
  readonly blockLength: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bits: number;
  readonly length: number | undefined;
}

interface FrameHeader {
  /** The number of its first sample. */
  readonly position: number;
  readonly length: number;
}

export interface FlacFrame extends FrameHeader {
  readonly bytes: Uint8Array;
}

export function readFlacInfo(fields: Fields, at: number): FlacInfo {
  return {
    blockLength: fields.uint(at + 2, 2),
    sampleRate: fields.uint(at + 10, 3) >> 4,
    channelCount: ((fields.uint(at + 12, 1) >> 1) & 7) + 1,
    bits: ((fields.uint(at + 12, 2) >> 4) & 31) + 1,
    length: fields.uint(at + 13, 5) % 2 ** 36 || undefined,
  };
}

/** No frame is larger than one that stores its samples as they are. */
export function mostFrameBytes({ channelCount, bits }: FlacInfo, length: number): number {
  return Math.ceil((length * channelCount * (bits + 1)) / 8) + 1024;
}

/** The frames from a place on whose checksums hold. */
export async function* flacFrames(file: ByteFile, start: number, info: FlacInfo): AsyncGenerator<FlacFrame, void> {
  const window = new FileWindow(file);
  for (let at = start; at < file.size;) {
    if (!window.holds(at, MOST_HEADER_BYTES)) await window.move(at, MOST_HEADER_BYTES);
    const header = frameHeaderAt(window.fields, at - window.start, info);
    if (!header) {
      at++;
      continue;
    }
    const most = mostFrameBytes(info, header.length) + MOST_HEADER_BYTES;
    if (!window.holds(at, most)) await window.move(at, most);
    const place = at - window.start;
    const size = frameSize(window.fields, place, most, info);
    if (size) yield { ...header, bytes: window.fields.bytes.subarray(place, place + size) };
    at += size ?? 1;
  }
}

/**
 * A frame does not state its size. It ends where its checksum comes out at zero and another starts. One header may
 * turn up within it by chance; to look past more would take quadratic time in a damaged file.
 */
function frameSize(fields: Fields, start: number, most: number, info: FlacInfo): number | undefined {
  const { bytes } = fields;
  const end = Math.min(bytes.length, start + most);
  let likely: number | undefined;
  for (let at = start, crc = 0, headers = 0; at < end && headers < 2;) {
    const before = crc;
    crc = crc16(crc, bytes[at++]!);
    const isHeader = bytes[at] === 0xff && frameHeaderAt(fields, at, info) !== undefined;
    if (crc === 0 && (isHeader || at === bytes.length)) return at - start;
    // It may be whole, and what follows it damaged.
    if (crc === 0 && before !== 0 && headers === 0) likely = at - start;
    if (isHeader) headers++;
  }
  return likely;
}

function frameHeaderAt(fields: Fields, start: number, info: FlacInfo): FrameHeader | undefined {
  if (fields.bytes[start] !== 0xff || (fields.uint(start + 1, 1) & 0xfe) !== 0xf8) return undefined;
  const codes = fields.uint(start + 2, 2);
  const [lengthCode, rateCode, channelCode] = [codes >> 12, (codes >> 8) & 15, (codes >> 4) & 15];
  const channelCount = channelCode < 8 ? channelCode + 1 : channelCode < 11 ? 2 : 0;
  const bits = SAMPLE_BITS[(codes >> 1) & 7] ?? info.bits;
  if (lengthCode === 0 || rateCode === 15 || channelCount !== info.channelCount || bits !== info.bits) return undefined;

  // The number of the frame or of its first sample, coded as UTF-8 codes a character.
  let at = start + 4;
  const lead = fields.uint(at++, 1);
  const ones = Math.clz32(~lead << 24);
  if (ones === 1 || ones > 7) return undefined;
  let number = lead & (0x7f >> ones);
  for (let i = 1; i < ones; i++) number = number * 64 + (fields.uint(at++, 1) & 63);

  const lengthBytes = lengthCode === 6 || lengthCode === 7 ? lengthCode - 5 : 0;
  const common = lengthCode === 1 ? 192 : lengthCode < 6 ? 144 << lengthCode : 1 << lengthCode;
  const length = lengthBytes ? fields.uint(at, lengthBytes) + 1 : common;
  at += lengthBytes + (rateCode === 12 ? 1 : rateCode > 12 ? 2 : 0);
  if (at >= fields.bytes.length || fields.bytes.subarray(start, at + 1).reduce(crc8, 0) !== 0) return undefined;
  const isVariable = fields.has('\xf9', start + 1);
  return { position: isVariable ? number : number * info.blockLength, length };
}
