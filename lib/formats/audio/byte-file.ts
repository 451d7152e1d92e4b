import { Fields } from '../../files/fields.js';
import { FormatError } from '../format-error.js';

/** A file that can be read from anywhere. */
export interface ByteFile {
  readonly size: number;
  /** The bytes [start, end), which are never asked for outside the file. They must not change afterwards. */
  read(start: number, end: number): Promise<Uint8Array>;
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

const WINDOW_BYTES = 2 ** 18;

/** A part of a file that moves along it, so that a million small steps cost few reads and few waits. */
export class FileWindow {
  fields = new Fields(new Uint8Array());
  /** Where in the file the fields start. */
  start = 0;

  constructor(readonly file: ByteFile) {}

  /** Whether it holds `count` bytes from a place in the file, or all that the file has of them. */
  holds(at: number, count: number): boolean {
    return at >= this.start && Math.min(at + count, this.file.size) <= this.start + this.fields.bytes.length;
  }

  async move(at: number, count: number): Promise<void> {
    this.fields = await readFields(this.file, at, Math.max(2 * count, WINDOW_BYTES));
    this.start = at;
  }

  async read(at: number, count: number): Promise<Fields> {
    if (!this.holds(at, count)) await this.move(at, count);
    return new Fields(this.fields.bytes.subarray(at - this.start, at - this.start + count));
  }
}
