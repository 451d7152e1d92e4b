const MPEG_1_RATES = [44100, 48000, 32000];
/** By the version field of a frame header: MPEG 2.5, reserved, MPEG 2, MPEG 1. */
const MPEG_DIVISORS = [4, undefined, 2, 1];

/**
 * The sample rate that a WAV, FLAC, Ogg Vorbis or MP3 file states in its header; undefined for anything else.
 * Opus always decodes at 48 kHz, and AAC may decode at twice what its header says.
 */
export function nativeRate(bytes: Uint8Array): number | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const has = (text: string, at: number): boolean =>
    String.fromCharCode(...bytes.subarray(at, at + text.length)) === text;
  const byte = (at: number): number => bytes[at] ?? 0;
  if (bytes.length < 44) return undefined;

  if (has('WAVE', 8)) {
    const isLittleEndian = !has('RIFX', 0);
    for (let at = 12; at + 16 <= bytes.length;) {
      if (has('fmt ', at)) return view.getUint32(at + 12, isLittleEndian);
      const size = view.getUint32(at + 4, isLittleEndian);
      at += 8 + size + (size % 2);
    }
    return undefined;
  }
  if (has('OggS', 0)) {
    const packet = 27 + byte(26);
    return has('\x01vorbis', packet) && packet + 16 <= bytes.length ? view.getUint32(packet + 12, true) : undefined;
  }

  // An ID3 tag gives its size in four bytes of seven bits.
  const start = has('ID3', 0) ? 10 + ((byte(6) << 21) | (byte(7) << 14) | (byte(8) << 7) | byte(9)) : 0;
  if (has('fLaC', start)) return (byte(start + 18) << 12) | (byte(start + 19) << 4) | (byte(start + 20) >> 4);
  const isLayer3 = byte(start) === 0xff && (byte(start + 1) & 0xe6) === 0xe2;
  const rate = MPEG_1_RATES[(byte(start + 2) >> 2) & 3];
  const divisor = MPEG_DIVISORS[(byte(start + 1) >> 3) & 3];
  return isLayer3 && rate && divisor ? rate / divisor : undefined;
}
