/** Reads a file that is not plain UTF-8. jschardet names the encoding, and iconv-lite converts from it. */
import { decode, encode, encodingExists } from 'iconv-lite';
import { countMatches } from './split-lines.js';

export interface DecodeOptions {
  /** The encoding that the user has named. A byte-order mark overrules it. */
  readonly encoding?: string | undefined;
  /**
   * Whether the file is an import, which may be in any code page, or be damaged UTF-8. Any other file may be saved
   * again, so if it is not valid Unicode it is read as Windows-1252, which loses no byte.
   */
  readonly isImport?: boolean;
}

export interface DecodedText {
  /** The text, with the byte-order mark removed. */
  readonly text: string;
  /** The name of the encoding in lower case, such as `utf-8`. */
  readonly encoding: string;
  readonly hasByteOrderMark: boolean;
  /** Encodes JSON as this file is encoded, so that a save changes only the bytes of the edit. */
  readonly encodeJson: (json: string) => Uint8Array;
}

export { decode };

/** iconv-lite also knows hex and Base64, which are not encodings of text. */
export const isEncoding = (name: string): boolean => encodingExists(name) && !/^(hex|base-?64)$/i.test(name);

const WESTERN = 'windows-1252';
/** UTF-32 comes first, because one of its byte-order marks starts with that of UTF-16. */
const WIDE = ['utf-32le', 'utf-32be', 'utf-16le', 'utf-16be'];
/** The same encodings, by jschardet's names. */
const WIDE_GUESSES = ['utf-16-le', 'utf-16-be', 'utf-32-le', 'utf-32-be'];
/** The code pages that subtitles and spreadsheets are saved in. Each rarer one would add wrong guesses for short files. */
const CODE_PAGES = [
  ...['mac-roman', 'windows-1250', 'iso-8859-2', 'windows-1253', 'windows-1254', 'windows-1255', 'windows-1256'],
  ...['windows-1251', 'koi8-r', 'cp866', 'iso-8859-5', 'iso-8859-6', 'iso-8859-7'],
  ...['cp932', 'euc-jp', 'gb18030', 'big5', 'cp949'],
];
/** A guess with less confidence is ignored. jschardet always guesses, even from only a letter or two. */
const LEAST_CONFIDENCE = 0.025;

export async function decodeOtherEncoding(bytes: Uint8Array, options: DecodeOptions): Promise<DecodedText> {
  const startsWithMark = (name: string): boolean => encode('\ufeff', name).every((byte, at) => bytes[at] === byte);
  const marked = [...WIDE, ...(options.isImport ? ['utf-8'] : [])].find(startsWithMark);
  const hasByteOrderMark = marked !== undefined;
  const encoding = (marked ?? options.encoding ?? (await guessEncoding(bytes, options))).toLowerCase();
  return {
    text: decode(bytes, encoding),
    encoding,
    hasByteOrderMark,
    encodeJson: (json) => encode(json, encoding, { addBOM: hasByteOrderMark, invalidCharHandler: toJsonEscapes })!,
  };
}

async function guessEncoding(bytes: Uint8Array, { isImport }: DecodeOptions): Promise<string> {
  if (isImport && isMostlyUtf8(bytes)) return 'utf-8';
  // JSON in a wide encoding always has zero bytes, so a game need not download jschardet to rule those out.
  if (!isImport && !bytes.includes(0)) return WESTERN;
  const { chardet } = await import('jschardet');
  const includeEncodings = [...WIDE_GUESSES, WESTERN, ...(isImport ? ['utf-8', ...CODE_PAGES] : [])];
  const { encoding, confidence } = chardet.detect(bytes, { includeEncodings, maxBytes: Math.max(1, bytes.length) });
  return encoding && confidence >= LEAST_CONFIDENCE && encodingExists(encoding) ? encoding : WESTERN;
}

/**
 * Whether the bytes are UTF-8 with only a little damage. One damaged byte makes jschardet guess a code page instead,
 * which would garble all other non-ASCII letters.
 */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const text = decode(bytes, 'utf-8');
  const validLetters = countMatches(text, /[\x80-\ufffc]/);
  return countMatches(text, /\ufffd/, validLetters) < validLetters / 2;
}

/** Writes a character that the code page lacks as `\uXXXX`. It can only occur in a string, where JSON allows this. */
function toJsonEscapes(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
