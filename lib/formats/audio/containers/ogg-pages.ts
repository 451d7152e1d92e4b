import { concatBytes, MOST_OGG_PAGE_BYTES, type OggPage, oggPageAt } from '../../../core/index.js';
import { type ByteFile, FileWindow } from '../byte-file.js';
import { crcOf } from './crc.js';

const crc32 = /* @__PURE__ */ crcOf(32, 0x04c11db7);
const CHECKSUM_AT = 22;
/** Only a comment header with pictures is longer, and such a packet is cut to this size. */
const MOST_PACKET_BYTES = 2 ** 21;

/** Gives the pages from `start` on whose checksums are right. */
export async function* oggPages(file: ByteFile, start = 0): AsyncGenerator<OggPage, void> {
  const window = new FileWindow(file);
  // Counts the bytes of pages with wrong checksums. Such pages may overlap, so the search gives up if checking them
  // costs much more than reading the file.
  let wastedBytes = 0;
  for (let at = start; at < file.size && wastedBytes <= 4 * (at - start + MOST_OGG_PAGE_BYTES); at++) {
    if (!window.holds(at, MOST_OGG_PAGE_BYTES)) await window.move(at, MOST_OGG_PAGE_BYTES);
    const page = oggPageAt(window, at);
    if (!page) continue;
    const bytes = window.subarray(at, page.end);
    let crc = 0;
    for (let i = 0; i < bytes.length; i++) crc = crc32(crc, i >= CHECKSUM_AT && i < CHECKSUM_AT + 4 ? 0 : bytes[i]!);
    if (page.end <= file.size && crc >>> 0 === window.uint(at + CHECKSUM_AT, 4, true)) {
      yield page;
      at = page.end - 1;
    } else wastedBytes += bytes.length;
  }
}

/** Assembles the packets of one stream, which may continue from page to page. */
export class PacketAssembler {
  #sequence: number | undefined;
  #parts: Uint8Array[] = [];
  #size = 0;

  /** Gives the packets that end on a page, and whether earlier pages are missing. A packet without its start is dropped. */
  take({ sequence, isContinued, lacing, body }: OggPage): { packets: Uint8Array[]; followsGap: boolean } {
    const followsGap = this.#sequence !== undefined && sequence !== this.#sequence + 1;
    this.#sequence = sequence;
    if (followsGap || !isContinued) this.#finishPacket();
    let lacksStart = isContinued && this.#parts.length === 0;
    const packets: Uint8Array[] = [];
    let start = 0;
    let end = 0;
    lacing.forEach((size, index) => {
      end += size;
      if (size === 255 && index < lacing.length - 1) return;
      if (!lacksStart && this.#size < MOST_PACKET_BYTES) {
        this.#parts.push(body.subarray(start, end));
        this.#size += end - start;
      }
      if (size < 255 && !lacksStart) packets.push(this.#finishPacket());
      lacksStart = false;
      start = end;
    });
    return { packets, followsGap };
  }

  #finishPacket(): Uint8Array {
    this.#size = 0;
    return concatBytes(this.#parts.splice(0));
  }
}
