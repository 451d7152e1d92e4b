/** Makes a function that adds one byte to a CRC as Ogg and FLAC use it: from zero, high bit first, and not inverted. */
export function crcOf(bits: number, polynomial: number): (crc: number, byte: number) => number {
  const mask = (2 ** bits - 1) | 0;
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte << (bits - 8);
    for (let i = 0; i < 8; i++) crc = ((crc << 1) ^ ((crc >>> (bits - 1)) & 1 ? polynomial : 0)) & mask;
    return crc;
  });
  return (crc, byte) => ((crc << 8) ^ table[(crc >>> (bits - 8)) ^ byte]!) & mask;
}
