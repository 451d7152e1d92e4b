import { Fields, type ReadableFile } from '../../formats/index.js';
import type { Ending } from './download.js';

/** No Ogg page, MP3 frame or AAC frame is longer. */
export const TAIL_BYTES = 2 ** 16;
const OGG_END_OF_STREAM = 4;
const EBML = '\x1a\x45\xdf\xa3';
const MATROSKA_SEGMENT = '\x18\x53\x80\x67';

/**
 * How an MP4, Matroska or Ogg file ends; undefined for any other format. `head` is the start of the file. `mostBoxes`
 * limits the reads of an MP4 file, which may have thousands of fragments.
 */
export async function containerEnding(
  file: ReadableFile,
  head: Fields,
  mostBoxes = Infinity,
): Promise<Ending | undefined> {
  const { size } = file;
  if (head.has('ftyp', 4)) return mp4Ending(file, mostBoxes);
  if (head.has(EBML, 0)) return matroskaEnd(head) > size ? 'cut' : 'whole';
  if (head.has('OggS', 0)) return oggEnding(new Fields(await file.read(Math.max(0, size - TAIL_BYTES), size)));
  return undefined;
}

async function mp4Ending(file: ReadableFile, mostBoxes: number): Promise<Ending> {
  const { size } = file;
  let at = 0;
  for (let count = 0; count < mostBoxes && at + 8 <= size; count++) {
    const box = new Fields(await file.read(at, Math.min(size, at + 16)));
    const boxBytes = box.uint(0, 4) === 1 ? box.uint(8, 8) : box.uint(0, 4);
    // A size of 0 means the rest of the file, and a tag after the last box has no such name.
    if (boxBytes < 8 || !/^[a-z]{4}$/.test(box.code(4))) return 'whole';
    at += boxBytes;
  }
  return at > size ? 'cut' : 'whole';
}

/** Where the segment says that it ends; 0 for a live recording, which does not say. */
function matroskaEnd(head: Fields): number {
  const sizeAt = (at: number): { end: number; isStated: boolean } => {
    const width = Math.clz32(head.uint(at, 1)) - 23;
    const mask = 0xff >> width;
    const rest = head.bytes.subarray(at + 1, at + width);
    const size = rest.reduce((sum, byte) => sum * 256 + byte, head.uint(at, 1) & mask);
    const isAllOnes = (head.uint(at, 1) & mask) === mask && rest.every((byte) => byte === 0xff);
    return { end: at + width + size, isStated: !isAllOnes };
  };
  const segmentAt = sizeAt(EBML.length).end;
  if (!head.has(MATROSKA_SEGMENT, segmentAt)) return 0;
  const { end, isStated } = sizeAt(segmentAt + MATROSKA_SEGMENT.length);
  return isStated ? end : 0;
}

/** A recording of a broadcast has complete pages, but none that marks the end. */
function oggEnding(tail: Fields): Ending {
  const { bytes } = tail;
  for (let at = bytes.length - 5; at >= 0; at--) {
    if (!tail.has('OggS\0', at)) continue;
    const content = at + 27 + tail.uint(at + 26, 1);
    const end = bytes.subarray(at + 27, content).reduce((sum, segment) => sum + segment, content);
    if (end > bytes.length) return 'cut';
    return tail.uint(at + 5, 1) & OGG_END_OF_STREAM ? 'whole' : 'doubtful';
  }
  return 'doubtful';
}
