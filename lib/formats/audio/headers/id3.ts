import type { Fields } from './byte-fields.js';

/** The size of the ID3 tag at a place, or 0. It gives its own in four bytes of seven bits, and may have a footer. */
export function id3Bytes(fields: Fields, at: number): number {
  if (!fields.has('ID3', at)) return 0;
  const frame = fields.uint(at + 5, 1) & 0x10 ? 20 : 10;
  return frame + [6, 7, 8, 9].reduce((size, place) => size * 128 + fields.uint(at + place, 1), 0);
}

/** The size of the ID3 tags at the start of a file. Zeros may follow each. */
export function leadingTagBytes(head: Fields): number {
  let at = 0;
  while (head.has('ID3', at)) {
    at += id3Bytes(head, at);
    while (head.bytes[at] === 0) at++;
  }
  return at;
}
