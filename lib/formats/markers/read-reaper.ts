import { FormatError } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { mention } from '../mention.js';
import type { Remarks } from '../remarks.js';
import { firstLines } from '../text/lines.js';
import { isTotal, NO_TIME, toMarkerTrack, TOTAL } from './marker-list.js';
import { type Cell, toCell } from './numbers.js';
import { Ruler } from './ruler.js';
import { DELIMITERS, isFilled, listLines, MOST_TITLE_ROWS, readRows, type Row, unquote } from './table.js';

type Column = 'number' | 'name' | 'start' | 'end' | 'length' | 'color';

const COLUMNS = new Map<string, Column>([
  ['#', 'number'],
  ['no', 'number'],
  ['name', 'name'],
  ['label', 'name'],
  ['text', 'name'],
  ['start', 'start'],
  ['onset', 'start'],
  ['end', 'end'],
  ['length', 'length'],
  ['duration', 'length'],
  ['color', 'color'],
  ['colour', 'color'],
]);
const IN_SECONDS = / ?[([](s|secs?|seconds)[)\]]$/;
const USUAL_TITLES = ['#', 'Name', 'Start', 'End', 'Length', 'Color'];
/** A row of a list that has lost its header. */
const NUMBERED_ROW = /^"?[MR]\d+"?([\t;,]).*\1"?-?\d/i;

interface Layout {
  readonly delimiter: string;
  readonly titles: readonly string[];
  /** The first line of the table, which is the header if it has one. */
  readonly first: string;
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
    // With a start and an end first, and then no column of Reaper's, these are labels that someone gave a header.
    const [first, second, ...rest] = titles;
    const areTimesFirst = columnOf(first!) === 'start' && columnOf(second ?? '') === 'end';
    const isReapers = (title: string): boolean => /^(#|name|length|duration|colou?r)$/i.test(title.trim());
    return !areTimesFirst || rest.length === 0 || rest.some(isReapers);
  },

  async read(text, options, remarks) {
    const lines = listLines(text);
    const layout = findLayout(lines);
    if (!layout) throw new FormatError(`The list has no header. Put a row such as "${USUAL_TITLES.join()}" above it.`);
    const entries = readEntries(
      await readRows(lines, layout.delimiter),
      layout,
      lines.indexOf(layout.first) + 1,
      remarks,
    );

    const positions = entries.flatMap(({ start, end }) => (end ? [start, end] : [start]));
    const lengths = entries.flatMap(({ length }) => length ?? []);
    const ruler = new Ruler(positions, lengths, layout.delimiter, options, remarks);
    const markers = entries.map(({ name, number, length, ...cells }) => {
      const start = ruler.read(cells.start, 'position');
      const end = cells.end ? ruler.read(cells.end, 'position') : start + (length ? ruler.read(length, 'length') : 0);
      if (cells.end && length) ruler.checkLength(length, end - start);
      if (!cells.end && !length && /^R\d/i.test(number))
        remarks.add('A region with no end or length is kept as an instant.', cells.start.line);
      return { line: cells.start.line, name, number, start, end };
    });
    return toMarkerTrack(markers, options, remarks);
  },
};

function columnOf(title: string): Column | undefined {
  return COLUMNS.get(title.trim().toLowerCase().replace(IN_SECONDS, ''));
}

function findLayout(lines: readonly string[]): Layout | undefined {
  let count = 0;
  let partial: Layout | undefined;
  for (const first of lines) {
    if (!isFilled(first)) continue;
    if (++count > MOST_TITLE_ROWS) break;
    for (const delimiter of DELIMITERS) {
      const titles = first.trimEnd().split(delimiter).map(unquote);
      const columns = new Set(titles.map(columnOf).filter(Boolean));
      // A title or a label may have any of these words in it.
      const isAllKnown = columns.size === titles.length;
      if (!isAllKnown && (columns.size < 2 || delimiter === ' ' || titles.some((title) => /^-?\d/.test(title))))
        continue;
      const layout = { delimiter, titles, first, hasHeader: true };
      if (columns.size > 1 && columns.has('start')) return layout;
      if (columns.size > 1 || (count === 1 && columns.has('start'))) partial ??= layout;
    }
    const delimiter = NUMBERED_ROW.exec(first)?.[1];
    if (delimiter) return partial ?? { delimiter, titles: USUAL_TITLES, first, hasHeader: false };
  }
  return partial;
}

function readEntries(rows: Iterable<Row>, { titles, hasHeader }: Layout, firstLine: number, remarks: Remarks): Entry[] {
  const columns = titles.map(columnOf);
  const places = new Map([...COLUMNS.values()].map((column) => [column, columns.indexOf(column)]));
  if (!columns.includes('start')) {
    const reason = 'The list has no column "Start". Show it in the Region/Marker Manager, and export again.';
    throw new FormatError(reason, { line: firstLine });
  }
  if (!hasHeader) remarks.add(`The list has no header, so its columns are taken as ${titles.join(', ')}.`, firstLine);
  const unused = titles.flatMap((_, index) => (columns[index] && places.get(columns[index]) === index ? [] : index));
  const unusedTitles = unused.flatMap((index) => titles[index]! || []).join(', ');
  const unusedRemark = `What is in other columns is left out${unusedTitles ? `: ${mention(unusedTitles)}` : ''}.`;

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
    if (
      line < firstLine ||
      !start ||
      (!isMarker && entries.length === 0 && !/\d/.test(start.text) && columns.includes('number'))
    ) {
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
    if (cells.some((cell, index) => places.get(columns[index]!) !== index && cell.trim() !== ''))
      remarks.add(unusedRemark, line);
    entries.push({
      name: textOf('name'),
      number: textOf('number'),
      start,
      end: cellOf('end'),
      length: cellOf('length'),
    });
    checkCount(entries.length, 'markers');
  }
  return entries;
}
