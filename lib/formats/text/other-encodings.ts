/** Reads a file that is not plain UTF-8. jschardet names the encoding, and iconv-lite converts from it. */
import { decode, encode, encodingExists } from 'iconv-lite';
import { chardet } from 'jschardet';

export interface DecodeOptions {
  /** The encoding that the user has named. A byte-order mark overrules it. */
  readonly encoding?: string | undefined;
  /** Whether to guess the code page of a file that is not Unicode. By default, it is Windows-1252. */
  readonly guessesCodePage?: boolean;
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
export const isEncoding: (name: string) => boolean = encodingExists;

const WESTERN = 'windows-1252';
const UNICODE = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'];
/** The code pages that subtitles and spreadsheets are saved in. Each rarer one would add wrong guesses for short files. */
const CODE_PAGES = [
  ...['mac-roman', 'windows-1250', 'iso-8859-2', 'windows-1253', 'windows-1254', 'windows-1255', 'windows-1256'],
  ...['windows-1251', 'koi8-r', 'cp866', 'iso-8859-5'],
  ...['cp932', 'euc-jp', 'gb18030', 'big5', 'cp949'],
];
/** jschardet always answers, and leaves it to the caller to ignore a guess that rests on a letter or two. */
const LEAST_CONFIDENCE = 0.025;

export function decodeOtherEncoding(bytes: Uint8Array, options: DecodeOptions): DecodedText {
  const includeEncodings = [...UNICODE, WESTERN, ...(options.guessesCodePage ? CODE_PAGES : [])];
  const found = chardet.detect(bytes, { includeEncodings, maxBytes: Math.max(1, bytes.length) });
  const guess = (found.confidence >= LEAST_CONFIDENCE && found.encoding) || WESTERN;
  // jschardet leaves the byte order out of the name if the file has a mark, and iconv-lite needs it in the name.
  const hasByteOrderMark = guess === 'UTF-16' || guess === 'UTF-32';
  const name = hasByteOrderMark ? guess + (bytes[0] === 0xff ? 'LE' : 'BE') : (options.encoding ?? guess);
  const encoding = name.toLowerCase();
  return {
    text: decode(bytes, encoding),
    encoding,
    hasByteOrderMark,
    encodeJson: (json) => encode(json, encoding, { addBOM: hasByteOrderMark, invalidCharHandler: toJsonEscapes })!,
  };
}

/** A character that a code page lacks can only have been typed into a string, where JSON allows an escape. */
function toJsonEscapes(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
