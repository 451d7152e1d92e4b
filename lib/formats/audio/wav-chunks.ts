import type { Fields } from '../../files/fields.js';
import { MOST_IMPORTED_ITEMS } from '../../timeline/limits.js';
import { FormatError } from '../format-error.js';
import type { Remarks } from '../remarks.js';
import { type ByteFile, FileWindow } from './byte-file.js';
import { CUT_SHORT, damaged } from './sound.js';

/** The content of a chunk, as far as the file has it. */
export interface Chunk {
  readonly id: string;
  readonly start: number;
  readonly size: number;
}

export interface WavChunks {
  readonly isLittleEndian: boolean;
  readonly format: Chunk;
  readonly data: Chunk;
  /** Those that say something of time. */
  readonly others: readonly Chunk[];
}

const OTHERS = new Set(['fact', 'cue ', 'LIST', 'list', 'smpl', 'plst', 'bext', 'acid', 'r64m', 'regn', '_PMX']);
/** What a writer leaves for a size that it cannot go back to, and RF64 for one that is in its `ds64` chunk. */
const UNSTATED = 0xffffffff;
const CHUNK_ID = /^[!-~][ -~]{3}$/;
/** A pad byte, a chunk's header, and the sizes in `ds64`. */
const STEP_BYTES = 32;
/** More than this after the last chunk is no padding or stray tag. */
const MOST_STRAY_BYTES = 4096;

/** Finds the chunks of a RIFF, RIFX, RF64 or BW64 file. The size of the whole is ignored, because it is often wrong. */
export async function findChunks(file: ByteFile, remarks: Remarks): Promise<WavChunks> {
  const window = new FileWindow(file);
  const isLittleEndian = !(await window.read(0, 4)).has('RIFX', 0);
  const others: Chunk[] = [];
  let format: Chunk | undefined;
  let data: Chunk | undefined;
  let longDataSize: number | undefined;

  const fits = (fields: Fields, place: number): boolean =>
    CHUNK_ID.test(fields.code(place)) &&
    window.start + place + 8 + fields.uint(place + 4, 4, isLittleEndian) <= file.size;

  let at = 12;
  for (let isOdd = false; at + 8 <= file.size;) {
    if (!window.holds(at, STEP_BYTES)) await window.move(at, STEP_BYTES);
    const { fields } = window;
    let place = at - window.start;
    // Some writers leave out the byte that pads a chunk of odd size, and some put rubbish in it.
    if (isOdd && (isKnown(fields.code(place + 1)) || !(isKnown(fields.code(place)) || fits(fields, place)))) place++;
    const id = fields.code(place);
    const start = window.start + place + 8;
    let size = fields.uint(place + 4, 4, isLittleEndian);
    if (start > file.size || (data && format && !CHUNK_ID.test(id))) break;
    const rest = file.size - start;

    if (id === 'ds64') longDataSize = fields.uint(place + 16, 8, true);
    else if (id === 'fmt ') format ??= { id, start, size: Math.min(size, rest) };
    else if (id === 'data' && !data) {
      if (size === UNSTATED) size = longDataSize !== undefined && longDataSize < 2 ** 53 ? longDataSize : rest;
      if (size === 0 && !fits(fields, place + 8)) size = rest;
      if (size > rest && rest === 0) throw damaged('It ends where its sound should start');
      if (size > rest) remarks.addOnce(CUT_SHORT);
      data = { id, start, size: Math.min(size, rest) };
    } else if (OTHERS.has(id) && size > 0) {
      if (others.push({ id, start, size: Math.min(size, rest) }) > MOST_IMPORTED_ITEMS) {
        throw new FormatError(
          `It has more than ${MOST_IMPORTED_ITEMS.toLocaleString('en')} chunks of metadata. Export it again.`,
        );
      }
    } else if (size > rest && data) break;
    at = start + size;
    isOdd = size % 2 === 1;
  }

  if (!format) throw damaged('This WAV file has no "fmt " chunk to say how its sound is stored');
  if (!data) throw damaged('This WAV file has no "data" chunk with its sound');
  if (file.size - at > MOST_STRAY_BYTES) {
    remarks.addOnce(
      `The last ${file.size - at} bytes are outside the sound by the file's header, and are left out. If the sound ends early, export it again.`,
    );
  }
  return { isLittleEndian, format, data, others };
}

function isKnown(id: string): boolean {
  return id === 'fmt ' || id === 'data' || OTHERS.has(id);
}
