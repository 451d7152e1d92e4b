/** Finds the chunks of a RIFF, RIFX, RF64 or BW64 file, which may be several such files joined end to end. */
import { MOST_IMPORTED_ITEMS } from '../../../compiler/index.js';
import { isWavAt, readFmtChunk, RIFF_IDS, WAV_TAGS, type WavHeader } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { damaged } from '../sound.js';
import { CHUNK_ID, findNextHeader, findTrailingChunks, isPlaceholder } from './placeholder-sizes.js';

/** The content of a chunk, as far as the file has it. */
interface Chunk {
  readonly id: string;
  readonly start: number;
  readonly size: number;
}

/** One WAV header and its sound. */
export interface WavPart {
  readonly header: WavHeader;
  readonly data: Chunk;
  /** The chunks that may hold markers, loops or other times. */
  readonly metadata: readonly Chunk[];
}

interface WavLayout {
  /** Parts with no sound are left out, unless no part has any. */
  readonly parts: readonly WavPart[];
  /** Whether the file ends inside a header, or has less sound than a header states. */
  readonly isCutShort: boolean;
  /** The bytes that belong to no chunk, not counting padding and small tags. */
  readonly strayBytes: number;
  /** Why the file cannot be read. */
  readonly error?: FormatError;
}

/** A part that may lack its header or its sound. */
interface FoundPart extends Partial<WavPart> {
  readonly metadata: readonly Chunk[];
  /** The size of the sound by the header, unless the header has a placeholder. */
  readonly statedSize: number | undefined;
  /** Where the last chunk ends. */
  readonly end: number;
  /** Where the next part starts, or else the size of the file. */
  readonly next: number;
}

const METADATA_IDS = new Set(['fact', 'cue ', 'LIST', 'list', 'smpl', 'plst', 'bext', 'acid', 'r64m', 'regn', '_PMX']);
/** RF64 writes this in place of a size that is in its "ds64" chunk. */
const SEE_DS64 = 0xffffffff;
const MOST_FMT_BYTES = 40;
/** A pad byte, a chunk's header, and the content of "fmt " or "ds64". */
const STEP_BYTES = 9 + MOST_FMT_BYTES;
/** The first read is small, because the file may be on a server. */
const FIRST_READ_BYTES = 2 ** 14;
/** Padding or a tag after the last chunk is no larger than this. */
const MOST_PADDING_BYTES = 4096;
/**
 * If a part does not end where its header says, its samples are searched for the next header. The samples of a part
 * larger than this are not searched, so that opening stays quick.
 */
const MOST_SEARCHED_BYTES = 2 ** 23;

/**
 * Finds the parts of a file. The size in a RIFF header is ignored, because it is often wrong. If a "data" chunk has a
 * placeholder for its size, the whole file is scanned once to find where the sound ends.
 */
export async function readWavLayout(file: ByteFile): Promise<WavLayout> {
  const window = new FileWindow(file, FIRST_READ_BYTES);
  const parts: WavPart[] = [];
  let isCutShort = false;
  let strayBytes = 0;
  let chunkCount = 0;
  const failed = (error: FormatError): WavLayout => ({ parts, isCutShort, strayBytes, error });

  for (let previous: FoundPart | undefined; (previous?.next ?? 0) < file.size;) {
    const found = await readPart(window, previous?.next ?? 0);
    const { header, data, metadata, statedSize, end, next } = found;
    chunkCount += metadata.length + (previous ? 1 : 0);
    if (chunkCount > MOST_IMPORTED_ITEMS) {
      const limit = MOST_IMPORTED_ITEMS.toLocaleString('en');
      return failed(new FormatError(`It has more than ${limit} chunks of metadata. Export it again.`));
    }
    // A writer that cannot seek may append the corrected header, which has no sound of its own.
    if (data && statedSize !== undefined && data.size < statedSize)
      isCutShort ||= !(data.size === 0 && previous && isCorrectedBy(previous, statedSize));
    if (header && data) {
      const pad = statedSize === undefined && (await endsInPadByte(window, header, data)) ? 1 : 0;
      parts.push({ header, data: { ...data, size: data.size - pad }, metadata });
    } else {
      const endsInHeader = !data && next === file.size && end + 9 > file.size;
      isCutShort ||= endsInHeader;
      const subject = parts.length > 0 ? 'One of the parts that this WAV file is joined from' : 'This WAV file';
      const missing = header ? '"data" chunk with its sound' : '"fmt " chunk to say how its sound is stored';
      if (!previous || !endsInHeader) return failed(damaged(`${subject} has no ${missing}`));
    }
    if (next - end > MOST_PADDING_BYTES) strayBytes += next - end;
    previous = found;
  }
  const withSound = parts.filter(({ data }) => data.size > 0);
  return { parts: withSound.length > 0 ? withSound : parts.slice(0, 1), isCutShort, strayBytes };
}

/** Whether a part has a placeholder size, and `size` is its true size. Its measured data may include a pad byte. */
function isCorrectedBy({ data, statedSize }: FoundPart, size: number): boolean {
  return statedSize === undefined && (data?.size === size || data?.size === size + (size % 2));
}

async function readPart(window: FileWindow, partStart: number): Promise<FoundPart> {
  const fileSize = window.file.size;
  const isLittleEndian = !(await window.read(partStart, 4)).has('RIFX');
  const metadata: Chunk[] = [];
  let fmt: Uint8Array | undefined;
  let data: Chunk | undefined;
  let ds64DataSize: number | undefined;
  let statedSize: number | undefined;
  let next: number | undefined;

  const chunkFits = (at: number): boolean =>
    CHUNK_ID.test(window.fourCc(at)) && at + 8 + window.uint(at + 4, 4, isLittleEndian) <= fileSize;
  const isKnownAt = (at: number): boolean =>
    window.has('fmt ', at) || window.has('data', at) || METADATA_IDS.has(window.fourCc(at)) || isWavAt(window, at);

  let at = partStart + 12;
  for (let isOdd = false; at < (next ?? fileSize) && metadata.length <= MOST_IMPORTED_ITEMS;) {
    if (!window.holds(at, STEP_BYTES)) await window.move(at, STEP_BYTES);
    // Some writers leave out the byte that pads a chunk of odd size, and some put rubbish in it.
    const idAt: number = isOdd && (isKnownAt(at + 1) || !(isKnownAt(at) || chunkFits(at))) ? at + 1 : at;
    const id = window.fourCc(idAt);
    const start = idAt + 8;
    let size = window.uint(idAt + 4, 4, isLittleEndian);
    if (isWavAt(window, idAt) || (RIFF_IDS.includes(id) && start + 4 > fileSize)) next = idAt;
    if (start > (next ?? fileSize) || (data && fmt && !CHUNK_ID.test(id))) break;
    const rest = fileSize - start;

    if (id === 'ds64') ds64DataSize = window.uint(start + 8, 8, true);
    else if (id === 'fmt ') fmt ??= window.subarray(start, start + Math.min(size, MOST_FMT_BYTES));
    else if (id === 'data' && !data) {
      if (size === SEE_DS64 && ds64DataSize !== undefined) size = ds64DataSize < 2 ** 53 ? ds64DataSize : 0;
      if (size === 0 ? !chunkFits(start) : size === SEE_DS64 || (size > rest && isPlaceholder(size))) {
        next = (await findNextHeader(window, start, fileSize)) ?? fileSize;
        size = (await findTrailingChunks(window, start, next, isLittleEndian)) - start;
      } else statedSize = size;
      data = { id, start, size: Math.min(size, rest) };
    } else if (METADATA_IDS.has(id) && size > 0) metadata.push({ id, start, size: Math.min(size, rest) });
    else if (size > rest && data) break;
    at = start + size;
    isOdd = size % 2 === 1;
  }

  if (data && next === undefined && at !== fileSize && at + 1 !== fileSize) {
    // The chunks lead to neither a header nor the end. This part may be cut, or something may lie between two parts.
    const from = data.size <= MOST_SEARCHED_BYTES ? data.start : at;
    next = await findNextHeader(window, from, Math.min(fileSize, at + MOST_PADDING_BYTES));
    if (next !== undefined) data = { ...data, size: Math.min(data.size, next - data.start) };
  }
  const header = fmt && readFmtChunk(fmt, isLittleEndian);
  return { header, data, metadata, statedSize, end: at, next: next ?? fileSize };
}

/**
 * Whether data with no stated size ends in a zero that only pads it to an even length. In 8-bit PCM or mu-law, that
 * zero would be heard as a full-scale click.
 */
async function endsInPadByte(window: FileWindow, { tag, blockBytes }: WavHeader, data: Chunk): Promise<boolean> {
  const isZeroLoud = blockBytes === 1 && (tag === WAV_TAGS.integer || tag === WAV_TAGS.muLaw);
  if (!isZeroLoud || data.size === 0 || data.size % 2 === 1) return false;
  return (await window.read(data.start + data.size - 1, 1)).has('\0');
}
