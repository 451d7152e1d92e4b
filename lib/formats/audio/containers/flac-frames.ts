/**
 * Finds the frames of a FLAC file with Mediabunny. Mediabunny stops at damage and where two files were joined, so it is
 * restarted after each such place.
 */
import { FLAC } from 'mediabunny';
import { type ByteView, concatBytes, readFlacInfo } from '../../../core/index.js';
import { type ByteFile, fileOf, FileWindow, readView } from '../byte-file.js';
import { crcOf } from './crc.js';
import { unbrokenPackets } from './demuxer.js';

/** The signature "fLaC" and the STREAMINFO block. */
export const HEADER_BYTES = 42;
/** The search for the next frame gives up after this many false sync codes in a row. That is 30 MB of noise. */
const MOST_FALSE_SYNCS = 1000;

interface Frame {
  readonly data: Uint8Array;
  /** The number of the frame's first sample, and how many samples of one channel the frame has. */
  readonly position: number;
  readonly length: number;
  /** The offset at which Mediabunny was last started. */
  readonly runStart: number;
}

export async function* flacFrames(file: ByteFile, from: number): AsyncGenerator<Frame, void> {
  const window = new FileWindow(file);
  const head = await readView(file, 0, HEADER_BYTES);
  const { blockLength, sampleRate } = readFlacInfo(head);
  // Builds the header for restarts. STREAMINFO is marked as the last metadata block. Its minimum and maximum frame
  // sizes are cleared, because the frames of a joined file may be outside them.
  const header = Uint8Array.from(head.bytes).fill(0x80, 4, 5).fill(0, 12, 18);
  for (let start: number | undefined = from, falseSyncs = 0; start !== undefined && falseSyncs++ < MOST_FALSE_SYNCS;) {
    let last: number = start;
    for await (const { data, offset, seconds } of unbrokenPackets(window, start, FLAC, start ? header : undefined)) {
      yield {
        data,
        position: positionOf(data, blockLength),
        length: Math.round(seconds * sampleRate),
        runStart: start,
      };
      [last, falseSyncs] = [offset, 0];
      if (mayHoldJoin(data)) break;
    }
    start = await window.find(last + 1, 2, (at) => (window.uint(at, 2) & 0xfffe) === 0xfff8);
  }
}

/**
 * Reads the number of a frame's first sample from its header, because Mediabunny counts from 0 after each restart. The
 * header has either the frame's number or the sample's number, in the variable-length encoding of UTF-8.
 */
function positionOf(frame: Uint8Array, blockLength: number): number {
  const bytes = Math.clz32(~frame[4]! << 24);
  const number = frame
    .subarray(5, 4 + bytes)
    .reduce((sum, byte) => sum * 64 + (byte & 63), frame[4]! & (0x7f >> bytes));
  return frame[1] === 0xf9 ? number : number * blockLength;
}

/**
 * Whether a packet seems to contain a frame numbered 0, which would start a joined file. Mediabunny misses such a
 * frame, because it treats all bytes up to the next expected frame number as one packet.
 */
function mayHoldJoin(packet: Uint8Array): boolean {
  for (let at = packet.indexOf(0xff, 1); at > 0; at = packet.indexOf(0xff, at + 1))
    if (packet[at + 1] === packet[1] && packet[at + 4] === 0) return true;
  return false;
}

/** Whether the last whole frame of a file ends before the stated length. Only the end of the file is read. */
export async function isFlacCutShort(file: ByteFile, head: ByteView): Promise<boolean> {
  const { blockLength, channelCount, bits, length: stated } = readFlacInfo(head);
  // This is room for one uncompressed frame, and for the part of another at which the file was cut.
  const tailBytes = Math.ceil((blockLength * channelCount * (bits + 1)) / 4) + 2048;
  const tail = await readView(file, Math.max(HEADER_BYTES, file.size - tailBytes), tailBytes);
  const ending = fileOf(concatBytes([head.subarray(0, HEADER_BYTES), tail.bytes]));
  const crc16 = crcOf(16, 0x8005);
  let end: number | undefined;
  for await (const { data, position, length } of flacFrames(ending, HEADER_BYTES)) {
    // The checksum comes out at zero where a whole frame ends. A tag may follow the last frame.
    let crc = 0;
    if (data.some((byte) => (crc = crc16(crc, byte)) === 0)) end = Math.max(end ?? 0, position + length);
  }
  return (end ?? stated) < stated;
}
