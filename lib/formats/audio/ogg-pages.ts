import type { ByteFile } from './byte-file.js';
import { crcOf } from './crc.js';
import { FileWindow } from './headers/file-window.js';

const crc32 = crcOf(32, 0x04c11db7);
export const MOST_PAGE_BYTES = 65307;
const HEADER_BYTES = 27;
const CHECKSUM_AT = 22;
/** Only comments with pictures in them are longer, and those are cut to this. */
const MOST_PACKET_BYTES = 2 ** 21;

export interface OggPage {
  readonly serial: number;
  readonly sequence: number;
  readonly isContinued: boolean;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** The frames up to the end of the last packet that ends on it, if one does. */
  readonly position: number | undefined;
  readonly lacing: Uint8Array;
  readonly body: Uint8Array;
}

/** The pages from a place on whose checksums hold. */
export async function* oggPages(file: ByteFile, start = 0): AsyncGenerator<OggPage, void> {
  const window = new FileWindow(file);
  // False pages may overlap, so the search ends if checking them costs much more than reading the file does.
  let wastedBytes = 0;
  for (let at = start; at + HEADER_BYTES <= file.size && wastedBytes <= 4 * (at - start + MOST_PAGE_BYTES); at++) {
    if (!window.holds(at, MOST_PAGE_BYTES)) await window.move(at, MOST_PAGE_BYTES);
    const { fields } = window;
    const { bytes } = fields;
    const place = at - window.start;
    if (!fields.has('OggS\0', place)) continue;
    const lacing = bytes.subarray(place + HEADER_BYTES, place + HEADER_BYTES + bytes[place + 26]!);
    const size = lacing.reduce((sum, part) => sum + part, HEADER_BYTES + bytes[place + 26]!);
    const page = bytes.subarray(place, place + size);
    let crc = 0;
    for (let i = 0; i < page.length; i++) crc = crc32(crc, i >= CHECKSUM_AT && i < CHECKSUM_AT + 4 ? 0 : page[i]!);
    if (page.length < size || crc >>> 0 !== fields.uint(place + CHECKSUM_AT, 4, true)) {
      wastedBytes += page.length;
      continue;
    }
    const flags = page[5]!;
    const position = fields.uint(place + 6, 8, true);
    yield {
      serial: fields.uint(place + 14, 4, true),
      sequence: fields.uint(place + 18, 4, true),
      isContinued: (flags & 1) !== 0,
      isFirst: (flags & 2) !== 0,
      isLast: (flags & 4) !== 0,
      position: position < 2 ** 53 ? position : undefined,
      lacing,
      body: page.subarray(HEADER_BYTES + lacing.length),
    };
    at += size - 1;
  }
}

/** Puts together the packets of one stream, which may run on from page to page. */
export class PacketJoiner {
  /** Whether pages are missing before the latest. */
  hasLost = false;
  #sequence: number | undefined;
  #parts: Uint8Array[] = [];
  #size = 0;

  /** The packets that end on a page. One whose start is lost is left out. */
  take({ sequence, isContinued, lacing, body }: OggPage): Uint8Array[] {
    this.hasLost = this.#sequence !== undefined && sequence !== this.#sequence + 1;
    this.#sequence = sequence;
    if (this.hasLost || !isContinued) this.#finish();
    let isHeadless = isContinued && this.#parts.length === 0;
    const packets: Uint8Array[] = [];
    let start = 0;
    let end = 0;
    lacing.forEach((size, index) => {
      end += size;
      if (size === 255 && index < lacing.length - 1) return;
      if (!isHeadless && this.#size < MOST_PACKET_BYTES) {
        this.#parts.push(body.subarray(start, end));
        this.#size += end - start;
      }
      if (size < 255 && !isHeadless) packets.push(this.#finish());
      isHeadless = false;
      start = end;
    });
    return packets;
  }

  #finish(): Uint8Array {
    const packet = new Uint8Array(this.#size);
    let at = 0;
    for (const part of this.#parts) {
      packet.set(part, at);
      at += part.length;
    }
    this.#parts = [];
    this.#size = 0;
    return packet;
  }
}
