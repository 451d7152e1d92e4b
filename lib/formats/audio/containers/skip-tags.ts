import { id3Bytes } from '../../../core/index.js';
import { type ByteFile, type FileWindow, readView } from '../byte-file.js';
import { hasId3 } from '../file-kind.js';

const ID3_HEADER_BYTES = 10;
const ID3V1_BYTES = 128;
const APE_FOOTER_BYTES = 32;

/** The offset after any ID3 tags that start at `at`, and after the zeros that pad them. */
export async function skipId3Tags(window: FileWindow, at: number): Promise<number> {
  while (hasId3(await window.read(at, ID3_HEADER_BYTES)))
    at = (await window.find(at + id3Bytes(window, at), 1, (next) => window.byte(next) > 0)) ?? window.file.size;
  return at;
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
