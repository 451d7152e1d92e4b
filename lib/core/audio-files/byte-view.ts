/** Reads text and numbers from a part of a file, by their offsets in the file. Bytes outside the part read as 0. */
export class ByteView {
  constructor(
    public bytes: Uint8Array,
    /** The offset of the first byte. */
    public start = 0,
  ) {}

  get end(): number {
    return this.start + this.bytes.length;
  }

  byte(at: number): number {
    return this.bytes[at - this.start] ?? 0;
  }

  /** Whether the bytes at an offset are the character codes of `text`. */
  has(text: string, at = 0): boolean {
    for (let i = 0; i < text.length; i++) if (this.bytes[at - this.start + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** The four characters that name a RIFF chunk or an MP4 box. */
  fourCc(at: number): string {
    return String.fromCharCode(this.byte(at), this.byte(at + 1), this.byte(at + 2), this.byte(at + 3));
  }

  uint(at: number, size: number, isLittleEndian = false): number {
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + this.byte(at + (isLittleEndian ? size - 1 - i : i));
    return value;
  }

  subarray(from: number, to = Infinity): Uint8Array {
    return this.bytes.subarray(from - this.start, to - this.start);
  }
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}
