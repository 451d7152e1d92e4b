import { type ByteFile, readFields } from './byte-file.js';
import { hasId3 } from './file-kind.js';
import { FileWindow } from './headers/file-window.js';
import { id3Bytes } from './headers/id3.js';

const ID3_HEADER_BYTES = 10;
const ID3V1_BYTES = 128;
const APE_FOOTER_BYTES = 32;

/** Where a file's content starts: after any ID3 tags, and the zeros that follow them. */
export async function skipLeadingTags(file: ByteFile): Promise<number> {
  const window = new FileWindow(file);
  if (!hasId3(await window.read(0, ID3_HEADER_BYTES))) return 0;
  let at = 0;
  while (at < file.size) {
    if (!window.holds(at, ID3_HEADER_BYTES)) await window.move(at, ID3_HEADER_BYTES);
    const place = at - window.start;
    const skipped = window.fields.bytes[place] === 0 ? 1 : id3Bytes(window.fields, place);
    if (skipped === 0) break;
    at += skipped;
  }
  return Math.min(at, file.size);
}

/** The file from `start` on, without an APE tag or an ID3v1 tag at its end. */
export async function withoutTags(file: ByteFile, start: number): Promise<ByteFile> {
  let end = file.size;
  if (end - start >= ID3V1_BYTES && (await readFields(file, end - ID3V1_BYTES, 3)).has('TAG', 0)) end -= ID3V1_BYTES;
  const footer = await readFields(file, Math.max(start, end - APE_FOOTER_BYTES), APE_FOOTER_BYTES);
  if (footer.has('APETAGEX', 0)) {
    const hasHeader = footer.uint(23, 1) >= 0x80;
    const size = footer.uint(12, 4, true) + (hasHeader ? APE_FOOTER_BYTES : 0);
    if (size <= end - start) end -= size;
  }
  return { size: end - start, read: (from, to) => file.read(start + from, start + to) };
}
