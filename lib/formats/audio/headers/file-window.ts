import { Fields } from './byte-fields.js';

/** A file that can be read from anywhere. */
export interface ReadableFile {
  readonly size: number;
  /** The bytes [start, end), which are never asked for outside the file. They must not change afterwards. */
  read(start: number, end: number): Promise<Uint8Array>;
}

const WINDOW_BYTES = 2 ** 18;

/** A part of a file that moves along it, so that a million small steps cost few reads and few waits. */
export class FileWindow {
  fields = new Fields(new Uint8Array());
  /** Where in the file the fields start. */
  start = 0;

  constructor(
    readonly file: ReadableFile,
    /** The least that the first read asks for. It doubles with each read, up to the default. */
    private windowBytes = WINDOW_BYTES,
  ) {}

  /** Whether it holds `count` bytes from a place in the file, or all that the file has of them. */
  holds(at: number, count: number): boolean {
    return at >= this.start && Math.min(at + count, this.file.size) <= this.start + this.fields.bytes.length;
  }

  async move(at: number, count: number): Promise<void> {
    const end = Math.min(this.file.size, at + Math.max(2 * count, this.windowBytes));
    const bytes = at < end ? await this.file.read(at, end) : new Uint8Array();
    if (bytes.length < end - at) throw new Error('the file became shorter while it was read. Try again');
    this.fields = new Fields(bytes);
    this.start = at;
    this.windowBytes = Math.min(WINDOW_BYTES, 2 * this.windowBytes);
  }

  async read(at: number, count: number): Promise<Fields> {
    if (!this.holds(at, count)) await this.move(at, count);
    return new Fields(this.fields.bytes.subarray(at - this.start, at - this.start + count));
  }
}
