import { FormatError, refuse } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import { firstLines } from '../text/split-lines.js';
import { checkHeader, checkTimes, type Label } from './check-audacity-labels.js';
import { isTotal, NO_TIME, toMarkerTrack, TOTAL } from './to-marker-track.js';
import { type Cell, findDecimalMark, isNumber, parseClock, toCell, toNumber } from './parse-numbers.js';
import {
  DELIMITERS,
  isFilled,
  listLines,
  MOST_LINES_IN_ROW,
  MOST_TITLE_ROWS,
  readRows,
  type Row,
  unquote,
} from './read-csv-rows.js';

/** Matches a row as Audacity writes it. A spreadsheet would have dropped the trailing zeros. */
const UNTOUCHED = /^-?\d+[.,]\d{6}\t-?\d+[.,]\d{6}\t/;

export const audacityImporter: Importer<string> = {
  format: 'audacity',
  recognises: (text) => findDelimiter(firstLines(text)) !== undefined,

  async read(text, options, remarks) {
    const lines = listLines(text);
    const delimiter = findDelimiter(lines);
    if (!delimiter)
      throw new FormatError('No row is a label: a start and an end in seconds and a name, with tabs between.');
    const rows = /\s/.test(delimiter) ? splitRows(lines, delimiter) : await readRows(lines, delimiter);
    const labels: Label[] = [];
    const otherRows: number[] = [];
    let above: Row | undefined;
    for (const row of rows) {
      const label = readLabel(row, delimiter, labels.length === 0);
      if (typeof label === 'string') remarks.add(label, row.line);
      else checkCount(labels.push(label), 'labels');
      if (label === NO_TIME && labels.length > 0) otherRows.push(row.line);
      if (above && typeof label !== 'string' && labels.length === 1) checkHeader(above);
      above = row;
    }
    checkTimes(labels, otherRows, options, remarks);

    const mark = findDecimalMark(labels.flatMap(({ start, end }) => [start, end]));
    const read = (cell: Cell): number => parseClock(cell.text) ?? toNumber(cell, mark);
    const markers = labels.map(({ name, start, end }) => ({
      name,
      line: start.line,
      start: read(start),
      end: read(end),
    }));
    return toMarkerTrack(markers, options, remarks);
  },
};

function isTime(text: string): boolean {
  return isNumber(text) || parseClock(text) !== undefined;
}

/** Finds the delimiter that gives the most rows of two times. Audacity also reads one time, a tab and a name. */
function findDelimiter(lines: readonly string[]): string | undefined {
  const rows: string[] = [];
  for (const line of lines) if (isFilled(line) && rows.push(line.replace(/^[\s,;|]+/, '')) === MOST_TITLE_ROWS) break;

  const count = (delimiter: string, times: number): number => {
    const cell = `( *"[^"]*"|[^${delimiter}]*)`;
    const firstTwo = new RegExp(`^${cell}[${delimiter}] *${cell}`);
    return rows.filter((row) =>
      firstTwo
        .exec(row)
        ?.slice(1, 1 + times)
        .every((text) => isTime(unquote(text))),
    ).length;
  };
  const counts = DELIMITERS.map((delimiter) => count(delimiter, 2));
  const [most, points] = [Math.max(...counts), count('\t', 1)];
  // Any text may have a line that starts with two numbers. So unless a row has two times with a tab between them, at
  // least a quarter of the rows must match.
  if (!counts[0] && Math.max(most, points) < Math.max(1, rows.length / 4)) return undefined;
  return points >= most ? '\t' : DELIMITERS[counts.indexOf(most)];
}

/**
 * Splits lines at tabs or spaces. Audacity adds no quotes, so quotes are part of a label unless a spreadsheet added
 * them.
 */
function* splitRows(lines: readonly string[], delimiter: string): Generator<Row> {
  const isUntouched = lines.every((text) => !/^"?-?\d/.test(text) || UNTOUCHED.test(text));
  for (let index = 0; index < lines.length; index++) {
    const [text, line] = [lines[index]!, index + 1];
    if (!isFilled(text)) continue;
    const cells =
      delimiter === ' ' ? (/^(\S+) +(\S+) *(.*)/s.exec(text.trim())?.slice(1) ?? [text]) : text.split(delimiter);
    const from = cells.findIndex((cell) => cell.trim() !== '');
    const start = cells.slice(from + 2).join(delimiter);
    const rest = /^"[^"]*$/.test(start.replaceAll('""', '')) ? restOfCell(lines, index + 1) : [];
    index += rest.length;
    const label = [start, ...rest].join('\n');
    const isQuoted = !isUntouched || /^"[^"\t\n]*(""|\t|\n)./s.test(label);
    yield { line, cells: [...cells.slice(0, from + 2).map(unquote), isQuoted ? unquote(label) : label] };
  }
}

/** The further lines of a cell that a spreadsheet has quoted because it has line breaks. */
function restOfCell(lines: readonly string[], from: number): string[] {
  const rest = lines.slice(from, from + MOST_LINES_IN_ROW);
  const last = rest.findIndex((text) => text.trimEnd().endsWith('"') || text.includes('\t'));
  return last < 0 || rest[last]!.trimEnd().includes('\t') ? [] : rest.slice(0, last + 1);
}

/** Returns the label in a row, or else the remark to make about the row. */
function readLabel({ line, cells }: Row, delimiter: string, mayBeTitle: boolean): Label | string {
  // A sheet may have empty columns on either side.
  const isUsed = (cell: string): boolean => cell.trim() !== '';
  const from = cells.findIndex(isUsed);
  let to = cells.length;
  while (to > 0 && !isUsed(cells[to - 1]!)) to--;
  const used = cells.slice(from, to);
  const [start, end] = [toCell(used[0] ?? '', line), toCell(used[1] ?? '', line)];
  const nameFrom = (index: number): string => used.slice(index).join(delimiter).trim();
  const refuseTime = (cell: Cell): never =>
    refuse(`The time ${quoteShort(cell.text)} cannot be read. Write it in seconds, such as 86.5.`, cell);

  if (start.text === '\\') return 'The range of frequencies of a label is left out.';
  if (isTotal(start.text)) return TOTAL;
  if (!isTime(start.text)) {
    if (isTime(end.text) && !(mayBeTitle && used.length === 2 && !/^-?\d/.test(start.text))) refuseTime(start);
    if (/^-?\d[\d.,:]*\s+-?\d[\d.,:]*(\s|$)/.test(start.text) && !mayBeTitle)
      refuse('This row has spaces between its times. Separate them as the other rows do.', start);
    return NO_TIME;
  }
  if (!isTime(end.text)) {
    if (from > 0 && end.text !== '') refuse('This label has no start. Write one in seconds, or remove the row.', start);
    if (end.text !== '' && used.length > 2) refuseTime(end);
    return { name: nameFrom(end.text === '' ? 2 : 1), start, end: start };
  }
  if (delimiter === ',' && used.length > 3 && used.slice(0, 4).every((cell) => /^\d+$/.test(cell))) {
    refuse('Commas here may be decimal marks or may part the cells. Put tabs between the cells.', start);
  }
  return { name: nameFrom(2), start, end };
}
