import type { ByteView, FlacInfo } from '../../../core/index.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { crcOf } from './crc.js';

const crc8 = /* @__PURE__ */ crcOf(8, 0x07);
const crc16 = /* @__PURE__ */ crcOf(16, 0x8005);
/** By the bit depth code in a frame's header (RFC 9639). */
const SAMPLE_BITS = [undefined, 8, 12, 0, 16, 20, 24, 32];
const MOST_HEADER_BYTES = 16;

/** The number of a frame's first sample, and how many samples of one channel it has. */
interface FrameHeader {
  readonly position: number;
  readonly length: number;
}

/** Gives the frames from `start` on whose checksums are right. */
export async function* flacFrames(
  file: ByteFile,
  start: number,
  info: FlacInfo,
): AsyncGenerator<FrameHeader & { readonly bytes: Uint8Array }, void> {
  const window = new FileWindow(file);
  for (let at = start; at < file.size; at++) {
    if (!window.holds(at, MOST_HEADER_BYTES)) await window.move(at, MOST_HEADER_BYTES);
    const header = frameHeaderAt(window, at, info);
    if (!header) continue;
    const most = mostFrameBytes(info, header.length) + MOST_HEADER_BYTES;
    if (!window.holds(at, most)) await window.move(at, most);
    const end = findFrameEnd(window, at, Math.min(window.end, at + most), info);
    if (end === undefined) continue;
    yield { ...header, bytes: window.subarray(at, end) };
    at = end - 1;
  }
}

/** The number of the sample after the last whole frame, if there is such a frame near the end of the file. */
export async function flacEndPosition(file: ByteFile, info: FlacInfo): Promise<number | undefined> {
  // This leaves room for one whole frame, and for the part of another at which the file was cut.
  const start = Math.max(0, file.size - 2 * mostFrameBytes(info, info.blockLength));
  let end: number | undefined;
  for await (const { position, length } of flacFrames(file, start, info)) end = position + length;
  return end;
}

/** No frame is larger than one that stores its samples uncompressed. */
function mostFrameBytes({ channelCount, bits }: FlacInfo, length: number): number {
  return Math.ceil((length * channelCount * (bits + 1)) / 8) + 1024;
}

/**
 * A frame does not state its size. It ends where its checksum comes out at zero and another frame starts. The search
 * passes only one header that occurs by chance, because passing more would take quadratic time in a damaged file.
 */
function findFrameEnd(view: ByteView, start: number, limit: number, info: FlacInfo): number | undefined {
  const { bytes, start: offset } = view;
  let likely: number | undefined;
  for (let i = start - offset, end = limit - offset, crc = 0, headers = 0; i < end && headers < 2;) {
    const before = crc;
    crc = crc16(crc, bytes[i++]!);
    const isHeader = bytes[i] === 0xff && frameHeaderAt(view, offset + i, info) !== undefined;
    if (crc === 0 && (isHeader || i === bytes.length)) return offset + i;
    // This frame may be whole, and the next one damaged.
    if (crc === 0 && before !== 0 && headers === 0) likely = offset + i;
    if (isHeader) headers++;
  }
  return likely;
}

function frameHeaderAt(view: ByteView, start: number, info: FlacInfo): FrameHeader | undefined {
  if (view.byte(start) !== 0xff || (view.byte(start + 1) & 0xfe) !== 0xf8) return undefined;
  const codes = view.uint(start + 2, 2);
  const [lengthCode, rateCode, channelCode] = [codes >> 12, (codes >> 8) & 15, (codes >> 4) & 15];
  const channelCount = channelCode < 8 ? channelCode + 1 : channelCode < 11 ? 2 : 0;
  const bits = SAMPLE_BITS[(codes >> 1) & 7] ?? info.bits;
  if (lengthCode === 0 || rateCode === 15 || channelCount !== info.channelCount || bits !== info.bits) return undefined;

  // The number of the frame or of its first sample is coded as UTF-8 codes a character.
  let at = start + 4;
  const lead = view.byte(at++);
  const ones = Math.clz32(~lead << 24);
  if (ones === 1 || ones > 7) return undefined;
  let number = lead & (0x7f >> ones);
  for (let i = 1; i < ones; i++) number = number * 64 + (view.byte(at++) & 63);

  const lengthBytes = lengthCode === 6 || lengthCode === 7 ? lengthCode - 5 : 0;
  const common = lengthCode === 1 ? 192 : lengthCode < 6 ? 144 << lengthCode : 1 << lengthCode;
  const length = lengthBytes ? view.uint(at, lengthBytes) + 1 : common;
  at += lengthBytes + (rateCode === 12 ? 1 : rateCode > 12 ? 2 : 0);
  if (at >= view.end || view.subarray(start, at + 1).reduce(crc8, 0) !== 0) return undefined;
  const countsSamples = view.has('\xf9', start + 1);
  return { position: countsSamples ? number : number * info.blockLength, length };
}
