import { FormatError } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { firstLines } from '../text/split-lines.js';
import { isTotal, NO_TIME, toMarkerTrack, TOTAL } from './to-marker-track.js';
import { type Cell, toCell } from './parse-numbers.js';
import { DELIMITERS, isFilled, listLines, MOST_TITLE_ROWS, readRows, type Row, unquote } from './read-csv-rows.js';
import { ReaperTimes } from './parse-reaper-times.js';

/** The titles that each column may have. */
const TITLES = {
  number: ['#', 'no'],
  name: ['name', 'label', 'text'],
  start: ['start', 'onset'],
  end: ['end'],
  length: ['length', 'duration'],
  color: ['color', 'colour'],
};
type Column = keyof typeof TITLES;
const COLUMNS = Object.keys(TITLES) as Column[];
const IN_SECONDS = / ?[([](s|secs?|seconds)[)\]]$/;
const USUAL_TITLES = ['#', 'Name', 'Start', 'End', 'Length', 'Color'];
/** Matches a row of a list that has lost its header. */
const NUMBERED_ROW = /^"?[MR]\d+"?([\t;,]).*\1"?-?\d/i;

interface TableLayout {
  readonly delimiter: string;
  readonly titles: readonly string[];
  /** The first line of the table, from 1, which is the header if there is one. */
  readonly firstLine: number;
  readonly hasHeader: boolean;
}

interface Entry {
  readonly name: string;
  readonly number: string;
  readonly start: Cell;
  readonly end: Cell | undefined;
  readonly length: Cell | undefined;
}

export const reaperImporter: Importer<string> = {
  format: 'reaper',

  recognises(text) {
    const titles = findLayout(firstLines(text))?.titles.filter((title) => title.trim() !== '');
    if (!titles) return false;
    // A table that starts with a start and an end, and has no other column of Reaper's, is labels with a header.
    const [first, second, ...rest] = titles;
    const areTimesFirst = columnOf(first!) === 'start' && columnOf(second ?? '') === 'end';
    const isReapers = (title: string): boolean => /^(#|name|length|duration|colou?r)$/i.test(title.trim());
    return !areTimesFirst || rest.length === 0 || rest.some(isReapers);
  },

  async read(text, options, remarks) {
    const lines = listLines(text);
    const layout = findLayout(lines);
    if (!layout) throw new FormatError(`The list has no header. Put a row such as "${USUAL_TITLES.join()}" above it.`);
    const entries = readEntries(await readRows(lines, layout.delimiter), layout, remarks);

    const positions = entries.flatMap(({ start, end }) => (end ? [start, end] : [start]));
    const lengths = entries.flatMap(({ length }) => length ?? []);
    const times = new ReaperTimes(positions, lengths, layout.delimiter, options, remarks);
    const markers = entries.map(({ name, number, length, ...cells }) => {
      const start = times.read(cells.start, 'position');
      const end = cells.end ? times.read(cells.end, 'position') : start + (length ? times.read(length, 'length') : 0);
      if (cells.end && length) times.checkLength(length, end - start);
      if (!cells.end && !length && /^R\d/i.test(number))
        remarks.add('A region with no end or length is kept as an instant.', cells.start.line);
      return { line: cells.start.line, name, number, start, end };
    });
    return toMarkerTrack(markers, options, remarks);
  },
};

function columnOf(title: string): Column | undefined {
  const plain = title.trim().toLowerCase().replace(IN_SECONDS, '');
  return COLUMNS.find((column) => TITLES[column].includes(plain));
}

function findLayout(lines: readonly string[]): TableLayout | undefined {
  let count = 0;
  let partial: TableLayout | undefined;
  for (const [index, text] of lines.entries()) {
    if (!isFilled(text)) continue;
    if (++count > MOST_TITLE_ROWS) break;
    for (const delimiter of DELIMITERS) {
      const titles = text.trimEnd().split(delimiter).map(unquote);
      const columns = new Set(titles.map(columnOf).filter(Boolean));
      // A title or a label may also contain these words, so a header needs more than one of them.
      const isAllKnown = columns.size === titles.length;
      if (!isAllKnown && (columns.size < 2 || delimiter === ' ' || titles.some((title) => /^-?\d/.test(title))))
        continue;
      const layout = { delimiter, titles, firstLine: index + 1, hasHeader: true };
      if (columns.size > 1 && columns.has('start')) return layout;
      if (columns.size > 1 || (count === 1 && columns.has('start'))) partial ??= layout;
    }
    const delimiter = NUMBERED_ROW.exec(text)?.[1];
    if (delimiter) return partial ?? { delimiter, titles: USUAL_TITLES, firstLine: index + 1, hasHeader: false };
  }
  return partial;
}

function readEntries(rows: Iterable<Row>, { titles, hasHeader, firstLine }: TableLayout, remarks: Remarks): Entry[] {
  const columns = titles.map(columnOf);
  const places = new Map(COLUMNS.map((column) => [column, columns.indexOf(column)]));
  if (!columns.includes('start')) {
    const reason = 'The list has no column "Start". Show it in the Region/Marker Manager, and export again.';
    throw new FormatError(reason, { line: firstLine });
  }
  if (!hasHeader) remarks.add(`The list has no header, so its columns are taken as ${titles.join(', ')}.`, firstLine);
  const isUnused = (index: number): boolean => places.get(columns[index]!) !== index;
  const unusedTitles = titles.filter((title, index) => title && isUnused(index)).join(', ');
  const unusedRemark = `What is in other columns is left out${unusedTitles ? `: ${quoteShort(unusedTitles)}` : ''}.`;

  const entries: Entry[] = [];
  for (const { line, cells } of rows) {
    const textOf = (column: Column): string => cells[places.get(column)!]?.trim() ?? '';
    const cellOf = (column: Column): Cell | undefined =>
      /^[-–—]?$/.test(textOf(column)) ? undefined : toCell(textOf(column), line);
    const start = cellOf('start');
    // Files that were joined have a header each.
    if (start && columnOf(start.text) === 'start' && line >= firstLine) continue;
    const isMarker = line >= firstLine && /^[MR]?\d+$/i.test(textOf('number'));
    // Above the first marker, words in place of a time are units or a second header.
    const isSubheader =
      !isMarker && entries.length === 0 && !/\d/.test(start?.text ?? '') && columns.includes('number');
    if (line < firstLine || !start || isSubheader) {
      remarks.add(isMarker ? 'A marker with no start is left out.' : NO_TIME, line);
      continue;
    }
    if (!isMarker && columns.includes('number') && (isTotal(textOf('number')) || isTotal(textOf('name')))) {
      remarks.add(TOTAL, line);
      continue;
    }
    if (cells.some((cell, index) => index >= titles.length && cell.trim() !== '')) {
      const reason =
        'This row has more cells than the header. Put quotes around a name or a time that has the delimiter in it.';
      throw new FormatError(reason, { line });
    }
    if (textOf('color')) remarks.add('The colour of a marker is left out.', line);
    if (cells.some((cell, index) => isUnused(index) && cell.trim() !== '')) remarks.add(unusedRemark, line);
    const entry = {
      name: textOf('name'),
      number: textOf('number'),
      start,
      end: cellOf('end'),
      length: cellOf('length'),
    };
    checkCount(entries.push(entry), 'markers');
  }
  return entries;
}
