import { FormatError } from '../format-error.js';
import { Fields } from './headers/byte-fields.js';
import type { ReadableFile } from './headers/file-window.js';

/** A file in memory or on disk. */
export interface ByteFile extends ReadableFile {
  /** Where it is on disk, for ffmpeg. */
  readonly path?: string;
}

export function fileOf(bytes: Uint8Array): ByteFile {
  return { size: bytes.length, read: (start, end) => Promise.resolve(bytes.subarray(start, end)) };
}

/** Not by `instanceof`, which fails for bytes from another frame or realm. */
export function viewOf(bytes: unknown, caller: string): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (Object.prototype.toString.call(bytes).endsWith('ArrayBuffer]')) return new Uint8Array(bytes as ArrayBuffer);
  throw new TypeError(`${caller} takes the bytes of a file, as a Uint8Array or an ArrayBuffer`);
}

/** As many of `count` bytes as the file has. */
export async function readFields(file: ByteFile, start: number, count: number): Promise<Fields> {
  const end = Math.min(file.size, start + count);
  const bytes = start < end ? await file.read(start, end) : new Uint8Array();
  if (bytes.length < end - start) throw new FormatError('It became shorter while it was read. Try again.');
  return new Fields(bytes);
}
