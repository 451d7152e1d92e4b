// Turns mono AAC in ADTS, on standard input, into HE-AAC that no header announces. ffmpeg has no encoder for that.
// Each frame gets the same SBR data, which fills the band above about 5 kHz with steady noise (ISO/IEC 14496-3, 4.4.2.8).
import { readFileSync } from 'node:fs';

const HEADER_BYTES = 7;
const END = '111';
const FILL_BYTES = 14;
const SBR_FIELDS = [
  '1101', // The payload is SBR data.
  '1 1 0101 1001 000 00 1 0', // A header: the resolution, the first and last frequency, and one optional part.
  '10 1 00', // That part asks for a single band of noise.
  '0 00 00 0 0 0 00', // One envelope of low resolution, coded along frequency, with no inverse filtering.
  '0100000', // The level of its first band. The zeros that follow keep that level, and ask for the most noise.
];
const toBits = (value, count) => value.toString(2).padStart(count, '0');
const FILL = `110${toBits(FILL_BYTES, 4)}${SBR_FIELDS.join('')
  .replaceAll(' ', '')
  .padEnd(8 * FILL_BYTES, '0')}`;

const input = readFileSync(0);
for (let at = 0; at < input.length;) {
  const size = (input.readUIntBE(at + 3, 3) >> 5) & 0x1fff;
  const bits = Array.from(input.subarray(at + HEADER_BYTES, at + size), (byte) => toBits(byte, 8)).join('');
  const block = bits.slice(0, bits.lastIndexOf(END)) + FILL + END;
  const bytes = block.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2));
  const frame = Buffer.concat([input.subarray(at, at + HEADER_BYTES), Buffer.from(bytes)]);
  frame.writeUIntBE(frame.readUIntBE(3, 3) + ((frame.length - size) << 5), 3, 3);
  process.stdout.write(frame);
  at += size;
}
