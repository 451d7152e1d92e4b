import { ByteView } from '../../core/index.js';
import { FormatError } from '../format-error.js';

const WINDOW_BYTES = 2 ** 18;

/** A file in memory, on disk or on a server that can be read at any offset. */
export interface ByteFile {
  readonly size: number;
  /** Reads the bytes [start, end), which lie inside the file. The result must not change afterwards. */
  read(start: number, end: number): Promise<Uint8Array>;
  /** The path of a file on disk, for ffmpeg. */
  readonly path?: string;
}

export function fileOf(bytes: Uint8Array): ByteFile {
  return { size: bytes.length, read: (start, end) => Promise.resolve(bytes.subarray(start, end)) };
}

/**
 * Returns an argument as a `Uint8Array`, or throws if it is not bytes. It avoids `instanceof`, which fails for bytes
 * from an iframe or another realm.
 */
export function viewOf(bytes: unknown, caller: string): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (Object.prototype.toString.call(bytes).endsWith('ArrayBuffer]')) return new Uint8Array(bytes as ArrayBuffer);
  throw new TypeError(`${caller} takes the bytes of a file, as a Uint8Array or an ArrayBuffer`);
}

/** Reads `count` bytes, or fewer at the end of the file. Offsets in the result count from `start`. */
export async function readView(file: ByteFile, start: number, count: number): Promise<ByteView> {
  const end = Math.min(file.size, start + count);
  const bytes = start < end ? await file.read(start, end) : new Uint8Array();
  if (bytes.length < end - start) throw new FormatError('It became shorter while it was read. Try again.');
  return new ByteView(bytes);
}

/** A view that moves along a file, so that a million small steps cost few reads and few awaits. */
export class FileWindow extends ByteView {
  constructor(
    readonly file: ByteFile,
    /** The minimum size of the next read. Each read doubles it, up to `WINDOW_BYTES`. */
    private readBytes = WINDOW_BYTES,
  ) {
    super(new Uint8Array());
  }

  /** Whether the window has the `count` bytes from `at` on, or all of them that are in the file. */
  holds(at: number, count: number): boolean {
    return at >= this.start && Math.min(at + count, this.file.size) <= this.end;
  }

  async move(at: number, count: number): Promise<void> {
    this.bytes = (await readView(this.file, at, Math.max(2 * count, this.readBytes))).bytes;
    this.start = at;
    this.readBytes = Math.min(WINDOW_BYTES, 2 * this.readBytes);
  }

  /** The first offset from `from` on that `isMatch` accepts. The window holds `count` bytes from each offset that is tried. */
  async find(from: number, count: number, isMatch: (at: number) => boolean): Promise<number | undefined> {
    for (let at = from; at < this.file.size; at++) {
      if (!this.holds(at, count)) await this.move(at, count);
      if (isMatch(at)) return at;
    }
    return undefined;
  }

  /** Like `readView`, but reads the file only if the window lacks the bytes. */
  async read(at: number, count: number): Promise<ByteView> {
    if (!this.holds(at, count)) await this.move(at, count);
    return new ByteView(this.subarray(at, at + count));
  }
}
