/** The one place where the bytes of a user's file become text. */
import type { DecodedText, DecodeOptions } from './other-encodings.js';

/** The libraries for other encodings are a large download, so they are not loaded for a file that is valid UTF-8. */
export async function decodeText(bytes: Uint8Array, options: DecodeOptions = {}): Promise<DecodedText> {
  const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const text = hasByteOrderMark || options.encoding === undefined ? decodeUtf8(bytes) : undefined;
  // Latin letters in UTF-16 and UTF-32 are also valid UTF-8, with zero bytes between them.
  if (text === undefined || (!hasByteOrderMark && /\0.?\0/s.test(text)))
    return (await import('./other-encodings.js')).decodeOtherEncoding(bytes, options);
  const encodeJson = (json: string): Uint8Array => new TextEncoder().encode((hasByteOrderMark ? '\ufeff' : '') + json);
  return { text, encoding: 'utf-8', hasByteOrderMark, encodeJson };
}

/** Returns undefined if the bytes are not valid UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
