import { decodeUtf8, decodeWith, findUtf16 } from '../../../formats/index.js';

/** In the encoding that `decodeText` takes `old` to have, so that no byte which an edit has left alone changes. */
export function encodeLike(old: Buffer | undefined, text: string): Buffer {
  if (!old) return Buffer.from(text);
  // A document starts with ASCII, so a byte as high as this is a byte-order mark.
  const marked = (old[0] ?? 0) >= 0xef ? `\uFEFF${text}` : text;
  const utf16 = findUtf16(old);
  if (utf16 === 'utf-16le') return Buffer.from(marked, 'utf16le');
  if (utf16 === 'utf-16be') return Buffer.from(marked, 'utf16le').swap16();
  return decodeUtf8(old) === undefined ? inCodePage(text) : Buffer.from(marked);
}

/** What Windows-1252 lacks can only have been typed into a string, where JSON has an escape for it. */
function inCodePage(text: string): Buffer {
  const letters = decodeWith(
    new TextDecoder('windows-1252'),
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  const toByte = (letter: string): string =>
    letters.includes(letter)
      ? String.fromCharCode(letters.indexOf(letter))
      : `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(text.replace(/[\u0080-\uffff]/g, toByte), 'latin1');
}
