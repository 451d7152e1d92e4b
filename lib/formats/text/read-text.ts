import { MOST_TEXT_BYTES, MOST_VALUES } from '../../compiler/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import type { Remarks } from '../remarks.js';
import { decodeUtf8 } from './decode-text.js';
import { decode, findMarkedEncoding, findWideEncoding } from './encodings.js';
import { guessEncoding } from './guess-encoding.js';
import { countUpTo } from './lines.js';

/** How much of a file is looked at to tell what it is. */
const SAMPLE_BYTES = 8192;
/** Enough for JSON with a value on each line. */
const MOST_LINES = MOST_VALUES;

/** By their first bytes. */
const BINARY_FILES: readonly (readonly [start: RegExp, what: string])[] = [
  [/^PK\cC\cD/, 'a zip archive, or a workbook or document such as .xlsx. Unpack it, or save the sheet as CSV'],
  [/^\xd0\xcf\cQ\xe0/, 'an .xls workbook or another Office file. Save the sheet as CSV'],
  [/^SQLite format 3\0/, 'an Audacity project (.aup3) or another database. In Audacity, use File > Export Labels'],
  [/^%PDF-/, 'a PDF. Export from the program that has the times'],
  [
    /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*)/s,
    'an image. Export from the program that has the times',
  ],
  [/^(\c_\x8b|7z\xbc\xaf|Rar!\cZ|\xfd7zXZ)/, 'a compressed archive. Unpack it'],
  [
    /^(RIF[FX]....(WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\cB-\cD]|\0...ftyp|\cZE\xdf\xa3)/s,
    'audio or video. Export its subtitles or markers',
  ],
];

/** A file's text, in whatever encoding it was saved, with `\n` for its line ends. */
export async function readText(bytes: Uint8Array, options: ImportOptions, remarks: Remarks): Promise<string> {
  if (bytes.length > MOST_TEXT_BYTES) {
    const most = MOST_TEXT_BYTES / 2 ** 20;
    throw new FormatError(`The file is larger than ${most} MB, which is the most for a text file. Split it.`);
  }
  const head = String.fromCharCode(...bytes.subarray(0, SAMPLE_BYTES));
  const binary = BINARY_FILES.find(([start]) => start.test(head));
  if (binary) throw new FormatError(`This is no text file, but ${binary[1]}.`);

  const encoding = findMarkedEncoding(head) ?? options.encoding ?? findWideEncoding(withoutPadding(head));
  const decoded = encoding === undefined ? decodeUtf8(bytes) : decode(bytes, encoding);
  if (isBinary(decoded?.slice(0, SAMPLE_BYTES) ?? head)) {
    throw new FormatError('This is a binary file of a kind that is not read. Export subtitles or markers as text.');
  }
  const used = encoding ?? (decoded === undefined ? await guessEncoding(bytes) : 'utf-8');
  const text = withPlainLineEnds(withoutPadding(decoded ?? decode(bytes, used)));

  const fix = `If letters look wrong, name the right one in ${remarks.option('encoding')}.`;
  if (decoded === undefined && used !== 'utf-8') {
    remarks.add(`The file is not Unicode, and its encoding is guessed to be ${used}. ${fix}`);
  }
  const damage = text.indexOf('\ufffd');
  if (damage >= 0) {
    remarks.add(
      `Some characters are not valid in the encoding ${used}, and show as "\ufffd". ${fix}`,
      lineAt(text, damage),
    );
  }
  return text;
}

function lineAt(text: string, offset: number): number {
  return countUpTo(Infinity, text.slice(0, offset), /\n/) + 1;
}

function isBinary(head: string): boolean {
  const text = withoutPadding(head);
  return countUpTo(Infinity, text, /[\0-\cH\cN-\cY]/) > 2 + text.length / 16;
}

/** Without the Ctrl-Z that DOS ends a file with, or the zeros that fill up a block. */
function withoutPadding(text: string): string {
  let end = text.length;
  while (end > 0 && (text.charCodeAt(end - 1) === 0 || text.charCodeAt(end - 1) === 0x1a)) end--;
  return text.slice(0, end);
}

/** Also drops the byte-order marks of files that were joined, where the first may lack its last line end. */
function withPlainLineEnds(text: string): string {
  const lineEnd = /\r\r\n|\r\n?|\n/;
  if (countUpTo(MOST_LINES, text, lineEnd) > MOST_LINES) {
    throw new FormatError(
      `The file has more than ${MOST_LINES.toLocaleString('en')} lines, which is the most that are read. Split it.`,
    );
  }
  return text
    .replace(/\r\r\n|\r\n?/g, '\n')
    .replace(/^\ufeff+|^(?:ï»¿){1,3}/gm, '')
    .replace(/\ufeff(?=1\n|WEBVTT\b|#[,;\t]|\d{1,6}\.\d{6}\t)/g, '\n\n');
}
