import { FormatError } from '../format-error.js';
import { decodeWith } from './decode-text.js';

const BYTE_ORDER_MARKS: readonly (readonly [mark: string, encoding: string])[] = [
  ['\xef\xbb\xbf', 'utf-8'],
  ['\xff\xfe\0\0', 'utf-32le'],
  ['\0\0\xfe\xff', 'utf-32be'],
  ['\xff\xfe', 'utf-16le'],
  ['\xfe\xff', 'utf-16be'],
];

/** What the byte-order mark says, if there is one. `head` has a character for each of a file's first bytes. */
export function findMarkedEncoding(head: string): string | undefined {
  return BYTE_ORDER_MARKS.find(([mark]) => head.startsWith(mark))?.[1];
}

/** UTF-16 or UTF-32 with no mark, by where the zero bytes of digits and punctuation fall. */
export function findWideEncoding(head: string): string | undefined {
  const { length } = head;
  const zeros = [0, 0, 0, 0];
  for (let index = 0; index < length; index++) if (head[index] === '\0') zeros[index % 4]!++;
  if (zeros.reduce((sum, count) => sum + count) < 2) return undefined;
  const [first = 0, second = 0, third = 0, fourth = 0] = zeros.map((count) => count / (length / 4));
  if (third > 0.8 && fourth > 0.8 && first < 0.5) return 'utf-32le';
  if (first > 0.8 && second > 0.8 && fourth < 0.5) return 'utf-32be';
  const [even, odd] = [(first + third) / 2, (second + fourth) / 2];
  if (odd > 0.15 && even < odd / 4) return 'utf-16le';
  return even > 0.15 && odd < even / 4 ? 'utf-16be' : undefined;
}

export function decode(bytes: Uint8Array, encoding: string): string {
  if (/^utf-?32/i.test(encoding)) return decodeUtf32(bytes, !/be$/i.test(encoding));
  return decodeWith(requireDecoder(encoding), bytes);
}

/** For an encoding that the user has named. */
export function requireDecoder(encoding: string): TextDecoder {
  const decoder = decoderFor(encoding);
  if (decoder) return decoder;
  throw new FormatError(
    `The encoding "${encoding}" is not known. Give the option "encoding" a name such as windows-1251, shift_jis or macintosh.`,
  );
}

export function decoderFor(encoding: string): TextDecoder | undefined {
  try {
    return new TextDecoder(encoding);
  } catch {
    return undefined;
  }
}

/** By way of UTF-16, since no platform decodes it. */
function decodeUtf32(bytes: Uint8Array, isLittleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const units = new Uint16Array(bytes.length >> 1);
  let count = 0;
  for (let offset = 0; offset + 4 <= bytes.length; offset += 4) {
    const point = view.getUint32(offset, isLittleEndian);
    if (point > 0xffff && point <= 0x10ffff) {
      units[count++] = 0xd7c0 + (point >> 10);
      units[count++] = 0xdc00 + (point & 0x3ff);
    } else units[count++] = point > 0xffff ? 0xfffd : point;
  }
  return new TextDecoder('utf-16le').decode(units.subarray(0, count));
}
