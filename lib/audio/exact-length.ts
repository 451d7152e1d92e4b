import { HEAD_BYTES } from './download.js';
import { FileHeader } from './file-header.js';

/** Gives the bytes [start, end) of a file, or as many as it has. */
export type ReadBytes = (start: number, end: number) => Promise<Uint8Array>;

/** The most that an Ogg page can have. */
const OGG_PAGE_BYTES = 65307;
/** "OggS", version 0. */
const OGG_PAGE_START = [0x4f, 0x67, 0x67, 0x53, 0];
const END_OF_STREAM = 4;

/**
 * The frames in an Ogg or MP3 file, without those that its encoder added to fill the last packet; undefined if it does
 * not say. The demuxer counts them in, which would leave a gap in a loop of the whole file.
 */
export async function exactLength(read: ReadBytes, size: number): Promise<number | undefined> {
  const head = new FileHeader(await read(0, HEAD_BYTES));
  const { oggPreSkip, tagBytes } = head;
  if (oggPreSkip === undefined) {
    return (tagBytes > 0 ? new FileHeader(await read(tagBytes, tagBytes + HEAD_BYTES)) : head).mp3Length;
  }
  const tail = await read(Math.max(0, size - OGG_PAGE_BYTES), size);
  for (let at = tail.length - 14; at >= 0; at--) {
    const isLastPage = OGG_PAGE_START.every((byte, i) => tail[at + i] === byte) && tail[at + 5]! & END_OF_STREAM;
    if (isLastPage) return Number(new DataView(tail.buffer, tail.byteOffset).getBigInt64(at + 6, true)) - oggPreSkip;
  }
  return undefined;
}
