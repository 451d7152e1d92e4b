/** Tells from an audio file's own structure whether its end is missing. */
import {
  type ByteView,
  isAdtsAt,
  isMp3At,
  isWavAt,
  mp4BoxAt,
  mpegFrameAt,
  type OggPage,
  oggPageAt,
  readXingTag,
  skipId3,
} from '../../core/index.js';
import type { ByteFile } from '../../formats/index.js';
import { type Ending, HEAD_BYTES } from './download.js';
import { FileHeader } from './file-header.js';

/** No Ogg page, MP3 frame or AAC frame is longer. */
const TAIL_BYTES = 2 ** 16;
/** Some writers of WAV files count the header twice, so a file may lack this many bytes and still be whole. */
const WAV_SLACK_BYTES = 64;
const EBML = '\x1a\x45\xdf\xa3';
const MATROSKA_SEGMENT = '\x18\x53\x80\x67';

export function toByteFile(content: Uint8Array | Blob): ByteFile {
  if (content instanceof Blob)
    return {
      size: content.size,
      read: async (start, end) => new Uint8Array(await content.slice(start, end).arrayBuffer()),
    };
  return { size: content.length, read: (start, end) => Promise.resolve(content.subarray(start, end)) };
}

/** Reads up to `count` bytes into a view whose offsets are those of the file. */
export async function readPart(file: ByteFile, start: number, count = HEAD_BYTES): Promise<FileHeader> {
  return new FileHeader(await file.read(start, Math.min(file.size, start + count)), start);
}

/** Checks whether a file's end is missing. A file whose format states no sizes, or is unknown, counts as whole. */
export async function endingOf(file: ByteFile): Promise<Ending> {
  const { size } = file;
  const head = await readPart(file, 0, TAIL_BYTES);
  if ((await inspectWav(file, head)).isCutShort)
    return Math.abs(8 + head.uint(4, 4, true) - size) <= WAV_SLACK_BYTES ? 'doubtful' : 'cut';
  const ending = await containerEnding(file, head);
  if (ending) return ending;

  const start = skipId3(head);
  const first = await readPart(file, start);
  const isAdts = isAdtsAt(first, start);
  if (!isAdts && !isMp3At(first, start)) return 'whole';
  const bytes = readXingTag(first)?.bytes;
  // Some encoders count the ID3 tag in the size, and some do not.
  if (bytes !== undefined) return bytes > size ? 'cut' : bytes > size - start ? 'doubtful' : 'whole';

  // A file of bare frames is whole if a frame, an ID3v1 tag or an APE tag ends where the file does.
  const tail = await readTail(file);
  const frameBytesAt = (at: number): number | false | undefined =>
    isAdts ? isAdtsAt(tail, at) && (tail.uint(at + 3, 3) >> 5) & 0x1fff : mpegFrameAt(tail, at)?.bytes;
  if (tail.has('TAG', size - 128) || tail.has('APETAGEX', size - 32)) return 'whole';
  for (let at = size - 1; at >= tail.start; at--) if (frameBytesAt(at) === size - at) return 'whole';
  return 'doubtful';
}

/**
 * Finds whether a WAV file has less sound than a header states, and how many of its bytes lie outside the stated sound.
 * A file with a placeholder for its size counts as whole, and so does a file of any other format.
 */
export async function inspectWav(
  file: ByteFile,
  head: FileHeader,
): Promise<{ isCutShort: boolean; strayBytes: number }> {
  if (!isWavAt(head) || head.hasExactWavSizes(file.size))
    return { isCutShort: file.size < 12 && head.has('RIFF'), strayBytes: 0 };
  return (await import('../../formats/audio/wav/wav-layout.js')).readWavLayout(file);
}

/** How an MP4, Matroska or Ogg file ends. `mostBoxes` limits the reads of an MP4 file, which may have thousands of fragments. */
export async function containerEnding(
  file: ByteFile,
  head: ByteView,
  mostBoxes = Infinity,
): Promise<Ending | undefined> {
  if (head.has('ftyp', 4)) return mp4Ending(file, mostBoxes);
  if (head.has(EBML)) return matroskaEnd(head) > file.size ? 'cut' : 'whole';
  if (!head.has('OggS')) return undefined;
  const page = await lastOggPage(file);
  // A recording of a broadcast has complete pages, but none that is marked as the last.
  return page && page.end > file.size ? 'cut' : page?.isLast ? 'whole' : 'doubtful';
}

export async function lastOggPage(file: ByteFile): Promise<OggPage | undefined> {
  const tail = await readTail(file);
  for (let at = tail.end; at >= tail.start; at--) if (tail.has('OggS\0', at)) return oggPageAt(tail, at);
  return undefined;
}

function readTail(file: ByteFile): Promise<ByteView> {
  return readPart(file, Math.max(0, file.size - TAIL_BYTES), TAIL_BYTES);
}

async function mp4Ending(file: ByteFile, mostBoxes: number): Promise<Ending> {
  let at = 0;
  for (let count = 0; count < mostBoxes && at + 8 <= file.size; count++) {
    const view = await readPart(file, at, 16);
    const { start, end } = mp4BoxAt(view, at, file.size);
    // A box has a name of four lowercase letters. Anything else is taken to be a metadata tag after the last box.
    if (end < start || !/^[a-z]{4}$/.test(view.fourCc(at + 4))) return 'whole';
    at = end;
  }
  return at > file.size ? 'cut' : 'whole';
}

/** The offset at which the segment says that it ends, or 0 for a live recording, which does not say. */
function matroskaEnd(head: ByteView): number {
  const sizeAt = (at: number): { end: number; isStated: boolean } => {
    const width = Math.clz32(head.byte(at)) - 23;
    const mask = 0xff >> width;
    const rest = head.subarray(at + 1, at + width);
    const size = rest.reduce((sum, byte) => sum * 256 + byte, head.byte(at) & mask);
    const isAllOnes = (head.byte(at) & mask) === mask && rest.every((byte) => byte === 0xff);
    return { end: at + width + size, isStated: !isAllOnes };
  };
  const segmentAt = sizeAt(EBML.length).end;
  const { end, isStated } = sizeAt(segmentAt + MATROSKA_SEGMENT.length);
  return head.has(MATROSKA_SEGMENT, segmentAt) && isStated ? end : 0;
}
