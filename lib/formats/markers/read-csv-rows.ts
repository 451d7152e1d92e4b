import { MOST_IMPORTED_ITEMS } from '../../compiler/index.js';
import { checkCount } from '../importer.js';
import { countMatches, LONGEST_LINE, splitLines } from '../text/split-lines.js';

export interface Row {
  /** The line on which the row starts, from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

export const DELIMITERS = ['\t', ';', ',', '|', ' '];
/** Matches the line that tells Excel the delimiter. */
const DELIMITER_HINT = /^"?sep=.?"?[\s,;]*$/i;
const FILLED = /[^\s,;|"]/;
/** The header or the first marker is looked for in this many rows. */
export const MOST_TITLE_ROWS = 100;
/** A quotation mark that is not closed within this many lines is read as ordinary text. */
export const MOST_LINES_IN_ROW = 8;

/** Splits a list into lines, after checking their number. A list may have titles, and two lines for each label. */
export function listLines(text: string): string[] {
  const most = 2 * MOST_IMPORTED_ITEMS + MOST_TITLE_ROWS;
  if (countMatches(text, /[^\s,;|"].*/, most) > most) checkCount(Infinity, 'markers');
  // Fixed-width exports fill their cells up with NULs.
  return splitLines(text).map((line) => line.replaceAll('\0', ''));
}

export function isFilled(line: string): boolean {
  return FILLED.test(line) && !DELIMITER_HINT.test(line);
}

/** Trims a cell, and takes off the quotes of one that is quoted as a whole. */
export function unquote(cell: string): string {
  const text = cell.trim();
  const inner = text.slice(1, -1);
  const isQuoted =
    text.length > 1 && text.startsWith('"') && text.endsWith('"') && !inner.replaceAll('""', '').includes('"');
  return isQuoted ? inner.replaceAll('""', '"').trim() : text;
}

/** Yields the rows that are not blank. Each is parsed alone, so that a stray quote cannot swallow the rest. */
export async function readRows(lines: readonly string[], delimiter: string): Promise<Iterable<Row>> {
  const papa = lines.some((line) => line.includes('"')) ? (await import('papaparse')).default : undefined;
  const paddedQuote = new RegExp(`(^|[${delimiter}]) *("(?:[^"]|"")*")`, 'g');

  const parse = (record: string): readonly string[] | 'open' | 'invalid' => {
    const run = (text: string): { data: string[][]; errors: { code: string }[] } =>
      papa!.parse<string[]>(text, { delimiter, newline: '\n' });
    let { data, errors } = run(record);
    // People type a space after the delimiter.
    if (delimiter !== ' ' && data[0]?.some((cell) => /^ +"/.test(cell)))
      ({ data, errors } = run(record.replace(paddedQuote, '$1$2')));
    if (errors.length === 0 && data.length === 1) return data[0]!;
    return errors[0]?.code === 'MissingQuotes' ? 'open' : 'invalid';
  };

  function* rows(): Generator<Row> {
    for (let index = 0; index < lines.length; index++) {
      const first = lines[index]!;
      if (!isFilled(first)) continue;
      const line = index + 1;
      let [record, last] = [first.trimEnd(), index];
      let cells = first.includes('"') ? parse(record) : 'invalid';
      while (
        cells === 'open' &&
        ++last < Math.min(lines.length, index + MOST_LINES_IN_ROW) &&
        record.length < LONGEST_LINE
      ) {
        record += `\n${lines[last]!.trimEnd()}`;
        if (lines[last]!.includes('"')) cells = parse(record);
      }
      if (typeof cells !== 'string') index = last;
      yield { line, cells: typeof cells === 'string' ? first.split(delimiter) : cells };
    }
  }
  return rows();
}
