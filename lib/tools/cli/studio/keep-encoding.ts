import { decodeText, markedEncodingOf, unicodeEncodingOf } from '../../../formats/index.js';

/** Encodes text in the encoding of the file `old`, so that a save changes only the bytes of the edit. */
export function encodeAsBefore(old: Buffer | undefined, text: string): Buffer {
  const encoding = old ? unicodeEncodingOf(old) : 'utf-8';
  if (encoding === undefined) return encodeWindows1252(text);
  const marked = old && markedEncodingOf(old) ? `\uFEFF${text}` : text;
  if (encoding === 'utf-8') return Buffer.from(marked);
  const bytes = encoding.startsWith('utf-16')
    ? Buffer.from(marked, 'utf16le')
    : Buffer.from(Uint32Array.from(marked, (character) => character.codePointAt(0)!).buffer);
  return encoding === 'utf-16be' ? bytes.swap16() : encoding === 'utf-32be' ? bytes.swap32() : bytes;
}

/** A character that Windows-1252 lacks can only have been typed into a string, so it is written as a JSON escape. */
function encodeWindows1252(text: string): Buffer {
  const allBytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const letters = decodeText(allBytes, 'windows-1252');
  const toByte = (letter: string): string =>
    letters.includes(letter)
      ? String.fromCharCode(letters.indexOf(letter))
      : `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(text.replace(/[\u0080-\uffff]/g, toByte), 'latin1');
}
