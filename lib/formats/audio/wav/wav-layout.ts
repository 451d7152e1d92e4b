/** Finds the chunks of a RIFF, RIFX, RF64 or BW64 file, which may be several such files joined end to end. */
import { MOST_IMPORTED_ITEMS } from '../../../compiler/index.js';
import type { Fields } from '../headers/byte-fields.js';
import { FileWindow, type ReadableFile } from '../headers/file-window.js';
import { isWavAt, readStatedFormat, RIFF_IDS, type StatedFormat } from './wav-header.js';
import { CHUNK_ID, findHeader, findTrailingChunks, isPlaceholder } from './wav-sizes.js';

/** The content of a chunk, as far as the file has it. */
export interface Chunk {
  readonly id: string;
  readonly start: number;
  readonly size: number;
}

/** One header and its sound. */
export interface WavPart {
  readonly isLittleEndian: boolean;
  readonly format: Chunk;
  readonly stated: StatedFormat;
  readonly data: Chunk;
  /** The chunks that say something of time. */
  readonly others: readonly Chunk[];
}

export interface WavLayout {
  /** Parts with no sound are left out, unless no part has any. */
  readonly parts: readonly WavPart[];
  /** Whether the file ends inside a header, or has less sound than a header states. */
  readonly isCutShort: boolean;
  /** The bytes that belong to no chunk, not counting padding and stray tags. */
  readonly strayBytes: number;
  /** Why the file cannot be read. */
  readonly fault?: 'no-format' | 'no-data' | 'too-many-chunks';
}

/** What follows one header, which may be incomplete. */
interface FoundPart {
  readonly isLittleEndian: boolean;
  readonly format: Chunk | undefined;
  readonly data: Chunk | undefined;
  readonly others: readonly Chunk[];
  /** The size of the sound by the header. It is undefined where the header has a placeholder. */
  readonly statedSize: number | undefined;
  /** Where its last chunk ends. */
  readonly end: number;
  /** Where the next part starts, or else the size of the file. */
  readonly next: number;
}

const OTHERS = new Set(['fact', 'cue ', 'LIST', 'list', 'smpl', 'plst', 'bext', 'acid', 'r64m', 'regn', '_PMX']);
/** RF64 has this for a size that is in its `ds64` chunk. */
const SEE_DS64 = 0xffffffff;
/** A pad byte, a chunk's header, and the sizes in `ds64`. */
const STEP_BYTES = 32;
/** Small, because the file may be on a server. */
const WINDOW_BYTES = 2 ** 14;
/** More than this after the last chunk is no padding or stray tag. */
const MOST_STRAY_BYTES = 4096;
/** A part that does not end where it says is searched for the next header only up to this size, to keep opening quick. */
const MOST_SEARCHED_BYTES = 2 ** 23;
/** The format tags of unsigned 8-bit samples and of mu-law. In both, a byte of 0 is negative full scale. */
const TAGS_WITH_LOUD_ZERO = [1, 7];

/** The size in a RIFF header is ignored, because it is often wrong. A file with a placeholder is read through once. */
export async function readWavLayout(file: ReadableFile): Promise<WavLayout> {
  const window = new FileWindow(file, WINDOW_BYTES);
  const parts: WavPart[] = [];
  let isCutShort = false;
  let strayBytes = 0;
  let chunkCount = 0;
  const failed = (fault: WavLayout['fault']): WavLayout => ({ parts, isCutShort, strayBytes, fault });

  for (let start = 0, previous: FoundPart | undefined; start < file.size;) {
    const found = await readPart(window, start);
    const { isLittleEndian, format, data, others, statedSize, end, next } = found;
    chunkCount += others.length + (previous ? 1 : 0);
    if (chunkCount > MOST_IMPORTED_ITEMS) return failed('too-many-chunks');
    if (data && statedSize !== undefined && data.size < statedSize) {
      // A writer that cannot seek may append the corrected header, which has no sound of its own.
      isCutShort ||= !(data.size === 0 && previous && isCorrectedBy(previous, statedSize));
    }
    if (!format || !data) {
      const endsInHeader = !data && next === file.size && end + 9 > file.size;
      isCutShort ||= endsInHeader;
      if (!previous || !endsInHeader) return failed(format ? 'no-data' : 'no-format');
    } else {
      const stated = readStatedFormat(await window.read(format.start, Math.min(format.size, 40)), isLittleEndian);
      const pad = statedSize === undefined && (await endsInPadByte(window, stated, data)) ? 1 : 0;
      parts.push({ isLittleEndian, format, stated, data: { ...data, size: data.size - pad }, others });
    }
    if (next - end > MOST_STRAY_BYTES) strayBytes += next - end;
    previous = found;
    start = next;
  }
  const withSound = parts.filter(({ data }) => data.size > 0);
  return { parts: withSound.length > 0 ? withSound : parts.slice(0, 1), isCutShort, strayBytes };
}

/** Whether a part has a placeholder and `size` bytes of sound. The sound that was found may include a pad byte. */
function isCorrectedBy({ data, statedSize }: FoundPart, size: number): boolean {
  return statedSize === undefined && (data?.size === size || data?.size === size + (size % 2));
}

/** The index of the first part whose samples are stored in another way than those of the first, or -1. */
export function findOtherFormat(parts: readonly WavPart[]): number {
  const formats = parts.map(({ isLittleEndian, stated: { tag, channelCount, sampleRate, storedBits, blockBytes } }) =>
    [isLittleEndian, tag, channelCount, sampleRate, storedBits, blockBytes].join(),
  );
  return formats.findIndex((format) => format !== formats[0]);
}

async function readPart(window: FileWindow, partStart: number): Promise<FoundPart> {
  const fileSize = window.file.size;
  const isLittleEndian = !(await window.read(partStart, 4)).has('RIFX', 0);
  const others: Chunk[] = [];
  let format: Chunk | undefined;
  let data: Chunk | undefined;
  let longDataSize: number | undefined;
  let statedSize: number | undefined;
  let next: number | undefined;

  const fits = (fields: Fields, place: number): boolean =>
    CHUNK_ID.test(fields.code(place)) &&
    window.start + place + 8 + fields.uint(place + 4, 4, isLittleEndian) <= fileSize;
  const isKnownAt = (fields: Fields, place: number): boolean => isKnown(fields.code(place)) || isWavAt(fields, place);

  let at = partStart + 12;
  for (let isOdd = false; at < (next ?? fileSize) && others.length <= MOST_IMPORTED_ITEMS;) {
    if (!window.holds(at, STEP_BYTES)) await window.move(at, STEP_BYTES);
    const { fields } = window;
    let place = at - window.start;
    // Some writers leave out the byte that pads a chunk of odd size, and some put rubbish in it.
    if (isOdd && (isKnownAt(fields, place + 1) || !(isKnownAt(fields, place) || fits(fields, place)))) place++;
    const id = fields.code(place);
    const start = window.start + place + 8;
    let size = fields.uint(place + 4, 4, isLittleEndian);
    if (isWavAt(fields, place) || (RIFF_IDS.includes(id) && start + 4 > fileSize)) next = start - 8;
    if (start > (next ?? fileSize) || (data && format && !CHUNK_ID.test(id))) break;
    const rest = fileSize - start;

    if (id === 'ds64') longDataSize = fields.uint(place + 16, 8, true);
    else if (id === 'fmt ') format ??= { id, start, size: Math.min(size, rest) };
    else if (id === 'data' && !data) {
      if (size === SEE_DS64 && longDataSize !== undefined) size = longDataSize < 2 ** 53 ? longDataSize : 0;
      if (size === 0 ? !fits(fields, place + 8) : size === SEE_DS64 || (size > rest && isPlaceholder(size))) {
        next = (await findHeader(window, start, fileSize)) ?? fileSize;
        size = (await findTrailingChunks(window, start, next, isLittleEndian)) - start;
      } else statedSize = size;
      data = { id, start, size: Math.min(size, rest) };
    } else if (OTHERS.has(id) && size > 0) others.push({ id, start, size: Math.min(size, rest) });
    else if (size > rest && data) break;
    at = start + size;
    isOdd = size % 2 === 1;
  }

  if (data && next === undefined && at !== fileSize && at + 1 !== fileSize) {
    // The chunks lead to neither a header nor the end. This part may be cut, or something may lie between two parts.
    const from = data.size <= MOST_SEARCHED_BYTES ? data.start : at;
    next = await findHeader(window, from, Math.min(fileSize, at + MOST_STRAY_BYTES));
    if (next !== undefined) data = { ...data, size: Math.min(data.size, next - data.start) };
  }
  next ??= fileSize;
  return { isLittleEndian, format, data, others, statedSize, end: at, next };
}

/** With no stated size, the byte that pads an odd number of 8-bit samples would be heard as a click. */
async function endsInPadByte(window: FileWindow, { tag, blockBytes }: StatedFormat, data: Chunk): Promise<boolean> {
  if (blockBytes !== 1 || !TAGS_WITH_LOUD_ZERO.includes(tag) || data.size === 0 || data.size % 2 === 1) return false;
  return (await window.read(data.start + data.size - 1, 1)).bytes[0] === 0;
}

function isKnown(id: string): boolean {
  return id === 'fmt ' || id === 'data' || OTHERS.has(id);
}
