/** Bytes that are read as texts and numbers. Reading past the end gives zeros. */
export class Fields {
  constructor(readonly bytes: Uint8Array) {}

  /** Each character of the text stands for one byte. */
  has(text: string, at: number): boolean {
    for (let i = 0; i < text.length; i++) if (this.bytes[at + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** The four characters that name a chunk or a box. */
  code(at: number): string {
    const { bytes } = this;
    return String.fromCharCode(bytes[at] ?? 0, bytes[at + 1] ?? 0, bytes[at + 2] ?? 0, bytes[at + 3] ?? 0);
  }

  uint(at: number, size: number, isLittleEndian = false): number {
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + (this.bytes[at + (isLittleEndian ? size - 1 - i : i)] ?? 0);
    return value;
  }
}
