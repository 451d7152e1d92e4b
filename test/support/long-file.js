// A WAV file of any length, made up as it is read. Every frame says which one it is.
export const RATE = 48000;
/** The left channel counts up to this, and the right counts how often it has. It is prime, so no page lines up with it. */
export const PERIOD = 10007;

const HEADER_BYTES = 44;
const FRAME_BYTES = 4;

export const sizeOf = (seconds) => HEADER_BYTES + seconds * RATE * FRAME_BYTES;

/** The bytes [start, end) of the file. */
export function longFileBytes(seconds, start, end) {
  const first = Math.max(0, Math.floor((start - HEADER_BYTES) / FRAME_BYTES));
  const frames = Math.max(0, Math.ceil((end - HEADER_BYTES) / FRAME_BYTES) - first);
  const view = new DataView(new ArrayBuffer(HEADER_BYTES + frames * FRAME_BYTES));
  [...'RIFF....WAVEfmt ....................data'].forEach((letter, at) => view.setUint8(at, letter.charCodeAt(0)));
  const size = sizeOf(seconds);
  const words = { 4: size - 8, 16: 16, 20: 0x20001, 24: RATE, 28: RATE * FRAME_BYTES, 32: 0x100004, 40: size - 44 };
  for (const [at, word] of Object.entries(words)) view.setUint32(Number(at), word, true);
  for (let i = 0; i < frames; i++) {
    view.setInt16(HEADER_BYTES + i * FRAME_BYTES, 1 + ((first + i) % PERIOD), true);
    view.setInt16(HEADER_BYTES + i * FRAME_BYTES + 2, Math.floor((first + i) / PERIOD), true);
  }
  const skipped = first * FRAME_BYTES;
  return new Uint8Array(view.buffer, start - skipped, end - start);
}
