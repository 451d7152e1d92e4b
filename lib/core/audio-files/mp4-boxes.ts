import type { ByteView } from './byte-view.js';

/** The offsets of a box's content. */
export interface Mp4Box {
  readonly start: number;
  readonly end: number;
}

/**
 * Reads the box header at `at`. A size of 1 means that a 64-bit size follows. A size of 0 means that the box extends to
 * `limit`, the end of its parent.
 */
export function mp4BoxAt(view: ByteView, at: number, limit: number): Mp4Box {
  const size = view.uint(at, 4);
  if (size === 1) return { start: at + 16, end: at + view.uint(at + 8, 8) };
  return { start: at + 8, end: size === 0 ? limit : at + size };
}

/** The children of one type. A child is cut off where its parent ends. */
export function* mp4BoxesIn(view: ByteView, parent: Mp4Box, type: string): Generator<Mp4Box, undefined> {
  for (let at = parent.start; at + 8 <= parent.end;) {
    const { start, end } = mp4BoxAt(view, at, parent.end);
    if (end < start) return;
    if (view.has(type, at + 4)) yield { start, end: Math.min(end, parent.end) };
    at = end;
  }
}
