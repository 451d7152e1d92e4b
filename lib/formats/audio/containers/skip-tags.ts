import { id3Bytes } from '../../../core/index.js';
import { type ByteFile, FileWindow, readView } from '../byte-file.js';
import { hasId3 } from '../file-kind.js';

const ID3_HEADER_BYTES = 10;
const ID3V1_BYTES = 128;
const APE_FOOTER_BYTES = 32;

/** The offset at which a file's content starts, after any ID3 tags and the zeros that pad them. */
export async function skipLeadingTags(file: ByteFile): Promise<number> {
  const window = new FileWindow(file);
  if (!hasId3(await window.read(0, ID3_HEADER_BYTES))) return 0;
  for (let at = 0, step; at < file.size; at += step) {
    if (!window.holds(at, ID3_HEADER_BYTES)) await window.move(at, ID3_HEADER_BYTES);
    step = window.has('\0', at) ? 1 : id3Bytes(window, at);
    if (step === 0) return at;
  }
  return file.size;
}

/** The file from `start` on, without an APE tag or an ID3v1 tag at its end. */
export async function withoutTags(file: ByteFile, start: number): Promise<ByteFile> {
  let end = file.size;
  if (end - start >= ID3V1_BYTES && (await readView(file, end - ID3V1_BYTES, 3)).has('TAG')) end -= ID3V1_BYTES;
  const footer = await readView(file, Math.max(start, end - APE_FOOTER_BYTES), APE_FOOTER_BYTES);
  const hasHeader = footer.byte(23) >= 0x80;
  const apeBytes = footer.uint(12, 4, true) + (hasHeader ? APE_FOOTER_BYTES : 0);
  if (footer.has('APETAGEX') && apeBytes <= end - start) end -= apeBytes;
  return { size: end - start, read: (from, to) => file.read(start + from, start + to) };
}
