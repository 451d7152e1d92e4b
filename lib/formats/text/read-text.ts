import { MOST_TEXT_BYTES, MOST_VALUES } from '../../compiler/index.js';
import { FormatError } from '../format-error.js';
import { checkEncoding, type ImportOptions } from '../import-options.js';
import type { Remarks } from '../remarks.js';
import { refuseBinaryFormats } from '../unsupported-formats.js';
import { decodeText } from './decode-text.js';
import { countMatches } from './split-lines.js';

/** The limit on lines allows the largest JSON document to have each value on a line of its own. */
const MOST_LINES = MOST_VALUES;

/** The text of a file that is imported, in whatever encoding it was saved, with `\n` for its line ends. */
export async function readText(bytes: Uint8Array, options: ImportOptions, remarks: Remarks): Promise<string> {
  refuseBinaryFormats(bytes);
  if (bytes.length > MOST_TEXT_BYTES) {
    const most = MOST_TEXT_BYTES / 2 ** 20;
    throw new FormatError(`The file is larger than ${most} MB, which is the most for a text file. Split it.`);
  }
  await checkEncoding(options.encoding, remarks);
  const { text: padded, encoding } = await decodeText(withoutZeros(bytes), {
    encoding: options.encoding,
    isImport: true,
  });
  // Replaces each unpaired surrogate, which is not a valid character.
  const decoded = withoutPadding(padded).replace(/\p{Cs}/gu, '\ufffd');
  const head = withoutPadding(decoded.slice(0, 8192));
  if (countMatches(head, /[\0-\cH\cN-\cY]/) > 2 + head.length / 16)
    throw new FormatError('This is a binary file of a kind that is not read. Export subtitles or markers as text.');
  const text = withPlainLineEnds(decoded);

  const fix = `If letters look wrong, name the right one in ${remarks.option('encoding')}.`;
  if (options.encoding === undefined && !encoding.startsWith('utf') && /[^\0-\x7f]/.test(text))
    remarks.add(`The file is not Unicode, and its encoding is guessed to be ${encoding}. ${fix}`);
  const damage = text.indexOf('\ufffd');
  if (damage >= 0) {
    const line = countMatches(text.slice(0, damage), /\n/) + 1;
    remarks.add(`Some characters are not valid in the encoding ${encoding}, and show as "\ufffd". ${fix}`, line);
  }
  return text;
}

/**
 * Removes zero padding from the end, because it would mislead the guess of the encoding. The length is rounded up to a
 * multiple of 4, so that a last UTF-16 or UTF-32 character stays whole.
 */
function withoutZeros(bytes: Uint8Array): Uint8Array {
  let end = bytes.length;
  while (bytes[end - 1] === 0) end--;
  return bytes.subarray(0, Math.ceil(end / 4) * 4);
}

/** Removes the Ctrl-Z that DOS ends a file with, and any zeros around it. */
function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0' || text[end - 1] === '\x1a') end--;
  return text.slice(0, end);
}

/**
 * Turns every line end into `\n`. It also removes the byte-order marks inside files that were joined, where the first
 * file may lack its last line end.
 */
function withPlainLineEnds(text: string): string {
  if (countMatches(text, /\r\r\n|\r\n?|\n/, MOST_LINES) > MOST_LINES) {
    const most = MOST_LINES.toLocaleString('en');
    throw new FormatError(`The file has more than ${most} lines, which is the most that are read. Split it.`);
  }
  return text
    .replace(/\r\r\n|\r\n?/g, '\n')
    .replace(/^\ufeff+|^(?:ï»¿){1,3}/gm, '')
    .replace(/\ufeff(?=1\n|WEBVTT\b|#[,;\t]|\d{1,6}\.\d{6}\t)/g, '\n\n');
}
