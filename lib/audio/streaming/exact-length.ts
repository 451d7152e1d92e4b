import { Fields, leadingTagBytes, oggPreSkip, readMp3Tags } from '../../formats/index.js';
import { HEAD_BYTES } from '../loading/download.js';

export interface ByteFile {
  size(): Promise<number>;
  /** The bytes [start, end), or as many of them as it has. */
  read(start: number, end: number): Promise<Uint8Array>;
}

/** The most that an Ogg page can have. */
const OGG_PAGE_BYTES = 65307;
/** "OggS", version 0. */
const OGG_PAGE_START = [0x4f, 0x67, 0x67, 0x53, 0];
/** Tags at the end of an MP3 file. One whose size is further from what it states has been cut, or joined to another. */
const MOST_TRAILING_BYTES = 4096;
const END_OF_STREAM = 4;
/** Where a page's header has its position, and the serial number of its stream. */
const POSITION_AT = 6;
const SERIAL_AT = 14;

/**
 * The frames in an Ogg or MP3 file, without those that its encoder added to fill the last packet; undefined if it does
 * not say. The demuxer counts them in, which would leave a gap in a loop of the whole file.
 */
export async function exactLength(file: ByteFile): Promise<number | undefined> {
  const first = await file.read(0, HEAD_BYTES);
  const size = await file.size();
  const head = new Fields(first);
  const preSkip = oggPreSkip(head);
  if (preSkip === undefined) {
    const tagBytes = leadingTagBytes(head);
    const frames = tagBytes > 0 ? new Fields(await file.read(tagBytes, tagBytes + HEAD_BYTES)) : head;
    const { length, bytes = 0 } = readMp3Tags(frames, leadingTagBytes(frames)) ?? {};
    return Math.abs(size - tagBytes - bytes) < MOST_TRAILING_BYTES ? length : undefined;
  }
  const tail = await file.read(Math.max(0, size - OGG_PAGE_BYTES), size);
  const serial = first.subarray(SERIAL_AT, SERIAL_AT + 4);
  const has = (bytes: ArrayLike<number>, at: number): boolean =>
    Array.from(bytes).every((byte, i) => tail[at + i] === byte);
  for (let at = tail.length - 1; at >= 0; at--) {
    if (tail[at] !== OGG_PAGE_START[0] || !has(OGG_PAGE_START, at) || at + SERIAL_AT + 4 > tail.length) continue;
    if (!has(serial, at + SERIAL_AT)) throw new Error('it is several Ogg streams in one file');
    const position = new DataView(tail.buffer, tail.byteOffset).getBigInt64(at + POSITION_AT, true);
    return tail[at + 5]! & END_OF_STREAM && position > preSkip ? Number(position) - preSkip : undefined;
  }
  return undefined;
}
