import type { ByteView } from './byte-view.js';

export const MOST_OGG_PAGE_BYTES = 65307;

/** A page as RFC 3533 defines it. `end` comes from the header, so it may lie past the end of a truncated file. */
export interface OggPage {
  readonly start: number;
  readonly end: number;
  readonly serial: number;
  readonly sequence: number;
  readonly isContinued: boolean;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** The granule position: the samples up to the end of the last packet that ends on this page, if one does. */
  readonly position: number | undefined;
  readonly lacing: Uint8Array;
  readonly body: Uint8Array;
}

export function oggPageAt(view: ByteView, start: number): OggPage | undefined {
  if (!view.has('OggS\0', start)) return undefined;
  const flags = view.byte(start + 5);
  const position = view.uint(start + 6, 8, true);
  const bodyAt = start + 27 + view.byte(start + 26);
  const lacing = view.subarray(start + 27, bodyAt);
  const end = lacing.reduce((sum, size) => sum + size, bodyAt);
  return {
    start,
    end,
    serial: view.uint(start + 14, 4, true),
    sequence: view.uint(start + 18, 4, true),
    isContinued: (flags & 1) !== 0,
    isFirst: (flags & 2) !== 0,
    isLast: (flags & 4) !== 0,
    position: position < 2 ** 53 ? position : undefined,
    lacing,
    body: view.subarray(bodyAt, end),
  };
}
