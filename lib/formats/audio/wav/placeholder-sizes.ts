/** Finds where the sound of a WAV file ends when its header does not say so. */
import { isWavAt } from '../../../core/index.js';
import type { FileWindow } from '../byte-file.js';

export const CHUNK_ID = /^[!-~][ -~]{3}$/;

/** The chunks that writers put after the sound. */
const TRAILING_IDS = new Set(['LIST', 'list', 'id3 ', 'ID3 ', 'cue ', 'smpl', 'fact', 'bext', 'iXML', '_PMX', 'fmt ']);
const MOST_TRAILING_BYTES = 2 ** 16;
const SCAN_BYTES = 2 ** 18;
/** "RIFF", a size and "WAVE". */
const SIGNATURE_BYTES = 12;
const LETTER_W = 0x57;
const MOST_HEADER_CHUNKS = 64;
const MOST_HEADER_CHUNK_BYTES = 2 ** 20;

/**
 * Whether a size is one that a writer gives when it cannot know the real one, as in a pipe or a streamed response.
 * Most write the largest signed or unsigned 32-bit number, less a header or rounded down: SoX writes 0x7FFFF000, and
 * GStreamer 0x7FFF0000. Some write a whole number of billions.
 */
export function isPlaceholder(size: number): boolean {
  const isNearLimit = [2 ** 31, 2 ** 32].some((limit) => size >= limit - 2 ** 24 && size <= limit + 2 ** 12);
  const billions = Math.round(size / 1e9);
  return isNearLimit || (billions >= 1 && billions <= 4 && Math.abs(size - billions * 1e9) <= 2 ** 12);
}

/** The first offset in [from, to) at which the header of another WAV file starts. */
export async function findNextHeader(window: FileWindow, from: number, to: number): Promise<number | undefined> {
  for (let start = from; start < to; start += SCAN_BYTES) {
    const block = await window.read(start, Math.min(SCAN_BYTES, to - start) + SIGNATURE_BYTES - 1);
    // The search is for the W of "WAVE", which all four kinds of header have.
    for (let w = block.bytes.indexOf(LETTER_W, 8); w >= 0; w = block.bytes.indexOf(LETTER_W, w + 1)) {
      if (isWavAt(block, w - 8) && (await hasHeaderChunks(window, start + w - 8))) return start + w - 8;
    }
  }
  return undefined;
}

/**
 * Whether the header at `start` is real, since samples may spell "RIFF" and "WAVE" by chance. A real header is followed
 * by valid chunks up to a "data" chunk, or up to the end of a truncated file.
 */
async function hasHeaderChunks(window: FileWindow, start: number): Promise<boolean> {
  const isLittleEndian = !(await window.read(start, 4)).has('RIFX');
  let at = start + SIGNATURE_BYTES;
  for (let count = 0, isOdd = false; count < MOST_HEADER_CHUNKS; count++) {
    const view = await window.read(at, 9);
    const pad: number = isOdd && (view.has('data', 1) || !CHUNK_ID.test(view.fourCc(0))) ? 1 : 0;
    if (at + pad + 8 > window.file.size || view.has('data', pad)) return true;
    const size = view.uint(pad + 4, 4, isLittleEndian);
    if (!CHUNK_ID.test(view.fourCc(pad)) || size > MOST_HEADER_CHUNK_BYTES) return false;
    at += pad + 8 + size;
    isOdd = size % 2 === 1;
  }
  return false;
}

/** Where the chunks of metadata at the end of [from, end) start. If there are none, the result is `end`. */
export async function findTrailingChunks(
  window: FileWindow,
  from: number,
  end: number,
  isLittleEndian: boolean,
): Promise<number> {
  const start = Math.max(from, end - MOST_TRAILING_BYTES);
  const tail = await window.read(start, end - start);
  const { length } = tail.bytes;
  // Going backwards, this collects each offset from which whole chunks lead exactly to the end.
  const boundaries = new Set([length]);
  let first = length;
  for (let at = length - 8; at >= 0; at--) {
    const size = tail.uint(at + 4, 4, isLittleEndian);
    const next = at + 8 + size;
    if (next > length || !(boundaries.has(next) || boundaries.has(next + (size % 2)))) continue;
    if (CHUNK_ID.test(tail.fourCc(at))) boundaries.add(at);
    if (TRAILING_IDS.has(tail.fourCc(at))) first = at;
  }
  return start + first;
}
