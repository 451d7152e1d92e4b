/** The patterns match text that has one character for each byte. */
const BYTE_ORDER_MARKS = {
  'utf-8': /^\xef\xbb\xbf/,
  'utf-32le': /^\xff\xfe\0\0/,
  'utf-32be': /^\0\0\xfe\xff/,
  'utf-16le': /^\xff\xfe/,
  'utf-16be': /^\xfe\xff/,
};

/** Turns bytes into text. By default, bytes that are not Unicode are read as Windows-1252. */
export function decodeText(bytes: Uint8Array, encoding = markedEncodingOf(bytes) ?? wideEncodingOf(bytes)): string {
  if (encoding === undefined) return decodeUtf8(bytes) ?? decodeText(bytes, 'windows-1252');
  if (/^utf-?32/i.test(encoding)) return decodeUtf32(bytes, !/be$/i.test(encoding));
  const decoder = new TextDecoder(encoding);
  // Unless it is told to stream, Node 20 decodes Windows-1252 as Latin-1, which has no curly quotes, dashes or euro.
  return decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
}

/** Whether {@link decodeText} accepts the name of an encoding. */
export function isEncoding(name: string): boolean {
  try {
    return decodeText(new Uint8Array(), name) === '';
  } catch {
    return false;
  }
}

/** The start of a file with one character for each byte. */
export function headOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 8192));
}

/** The encoding that the byte-order mark names, if the file has one. */
export function markedEncodingOf(bytes: Uint8Array): string | undefined {
  const start = headOf(bytes.subarray(0, 4));
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => mark.test(start))?.[0];
}

/** The Unicode encoding of a file, or undefined if the file is in a code page. */
export function unicodeEncodingOf(bytes: Uint8Array): string | undefined {
  return markedEncodingOf(bytes) ?? wideEncodingOf(bytes) ?? (decodeUtf8(bytes) === undefined ? undefined : 'utf-8');
}

function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Recognises UTF-16 and UTF-32 with no byte-order mark, by where the zero bytes of digits and punctuation fall. */
function wideEncodingOf(bytes: Uint8Array): string | undefined {
  const head = headOf(bytes).replace(/(?<!\0)\0+$/, '');
  const zeros = Array.from(head.matchAll(/\0/g), ({ index }) => index % 4);
  if (zeros.length < 2) return undefined;
  const shareAt = (place: number): number => zeros.filter((zero) => zero === place).length / (head.length / 4);
  const [first, second, third, fourth] = [shareAt(0), shareAt(1), shareAt(2), shareAt(3)];
  if (third > 0.8 && fourth > 0.8 && first < 0.5) return 'utf-32le';
  if (first > 0.8 && second > 0.8 && fourth < 0.5) return 'utf-32be';
  const [even, odd] = [(first + third) / 2, (second + fourth) / 2];
  if (odd > 0.15 && even < odd / 4) return 'utf-16le';
  return even > 0.15 && odd < even / 4 ? 'utf-16be' : undefined;
}

/** `TextDecoder` has no UTF-32. */
function decodeUtf32(bytes: Uint8Array, isLittleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const characters = Array.from({ length: bytes.length >> 2 }, (_, index) => {
    const point = view.getUint32(4 * index, isLittleEndian);
    return point > 0x10ffff ? '\ufffd' : String.fromCodePoint(point);
  });
  return characters.join('').replace(/^\ufeff/, '');
}
