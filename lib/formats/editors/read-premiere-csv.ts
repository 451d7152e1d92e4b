/** Reads what Premiere writes with File > Export > Markers, as CSV or as text. */
import { secondsOfFrames } from '../../core/index.js';
import { FormatError, refuse } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { type Cell, toCell } from '../markers/parse-numbers.js';
import { listLines, MOST_TITLE_ROWS, readRows, type Row, unquote } from '../markers/read-csv-rows.js';
import { NO_TIME, toMarkerTrack } from '../markers/to-marker-track.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { firstLines } from '../text/split-lines.js';
import { isTimecode, Timecodes } from './timecodes.js';
import { fromTimelineStart } from './timeline-markers.js';

/** Premiere writes tabs, even in a `.csv`. A spreadsheet saves the others. */
const DELIMITERS = ['\t', ',', ';'];
/** Premiere translates these titles, but keeps their order. */
const TITLES = ['marker name', 'description', 'in', 'out', 'duration', 'marker type'];
const FRAMES = /^\d+$/;
const IN_OUT_AND_DURATION = /(?:[\t,;] *"?\d\d?(?:[:;]\d\d){3}\d?"? *){3}[\t,;] *"?\p{L}/u;

/** A column's index is -1 if the list lacks that column. */
interface Layout {
  readonly delimiter: string;
  readonly header: string;
  readonly name: number;
  readonly note: number;
  readonly start: number;
  readonly end: number;
}

interface Entry {
  readonly name: string;
  readonly note: string;
  readonly start: Cell;
  readonly end: Cell;
}

export const premiereCsvImporter: Importer<string> = {
  format: 'premiere',
  recognises: (text) => findLayout(firstLines(text)) !== undefined,

  async read(text, options, remarks) {
    const layout = findLayout(firstLines(text));
    if (!layout)
      throw new FormatError(
        'The list has no header with "Marker Name" and "In". In Premiere, use File > Export > Markers.',
      );
    const lines = listLines(text);
    const headerLine = lines.findIndex((line) => line.startsWith(layout.header)) + 1;
    const entries = readEntries(await readRows(lines, layout.delimiter), layout, headerLine, remarks);
    if (entries.length === 0) return toMarkerTrack([], options, remarks);
    const cells = entries.flatMap(({ start, end }) => [start, end]);
    const timecodes = Timecodes.withoutRate(cells, false, options, remarks);
    const read = (cell: Cell): number =>
      FRAMES.test(cell.text) ? secondsOfFrames(Number(cell.text), timecodes.rate) : timecodes.read(cell);
    const markers = entries.map(({ start, end, ...texts }) => ({
      ...texts,
      line: start.line,
      start: read(start),
      end: read(end),
    }));
    return fromTimelineStart(markers, { timecodes }, options, remarks);
  },
};

/** Finds the header by its English titles, or else by the row below it, which has three timecodes and a marker type. */
function findLayout(lines: readonly string[]): Layout | undefined {
  for (const [index, header] of lines.slice(0, MOST_TITLE_ROWS).entries()) {
    for (const delimiter of DELIMITERS) {
      const titles = header.split(delimiter).map((title) => unquote(title).toLowerCase());
      const [name = -1, note = -1, start = -1, end = -1, , type = -1] = TITLES.map((title) => titles.indexOf(title));
      if ((name >= 0 || type >= 0) && start >= 0) return { delimiter, header, name, note, start, end };
      // A Reaper list may also have three timecodes in a row.
      const areTitles = !titles.some((title) => /\d|^(#|start)$/.test(title));
      const isTranslated = areTitles && titles.filter(Boolean).length === TITLES.length;
      if (
        isTranslated &&
        lines.slice(index + 1, index + 1 + MOST_TITLE_ROWS).some((row) => IN_OUT_AND_DURATION.test(row))
      ) {
        const first = titles.findIndex(Boolean);
        return { delimiter, header, name: first, note: first + 1, start: first + 2, end: first + 3 };
      }
    }
  }
  return undefined;
}

function readEntries(rows: Iterable<Row>, layout: Layout, headerLine: number, remarks: Remarks): Entry[] {
  const entries: Entry[] = [];
  const startTitle = unquote(layout.header.split(layout.delimiter)[layout.start]!);
  /** The rows with no time since the last marker. */
  let untimed: Row[] = [];
  const leaveOutUntimed = (): void => untimed.forEach(({ line }) => remarks.add(NO_TIME, line));
  for (const row of rows) {
    const { line, cells } = row;
    // Files that were joined have a header each.
    if (line === headerLine || cells[layout.start]?.trim() === startTitle) continue;
    const shift = line < headerLine ? undefined : shiftOfTimes(row, layout);
    if (shift === undefined) {
      untimed.push(row);
      continue;
    }
    // Premiere does not quote a description with line breaks, so the marker's name is then on an earlier line.
    const firstRow = (shift < 0 && untimed.find((each) => each.line > headerLine)) || row;
    if (firstRow === row) leaveOutUntimed();
    untimed = [];
    const start = toCell(cells[layout.start + shift]!, line);
    const end = layout.end < 0 ? '' : (cells[layout.end + shift]?.trim() ?? '');
    const [name = '', note = ''] = [layout.name, layout.note].map((column) => firstRow.cells[column]?.trim());
    checkCount(entries.push({ name, note, start, end: end ? toCell(end, line) : start }), 'markers');
  }
  leaveOutUntimed();
  return entries;
}

/**
 * The number of columns by which a row's times are to the right of their titles. A tab or a line break in a description
 * moves them. The result is undefined for a row with no time.
 */
function shiftOfTimes({ cells, line }: Row, { start, end }: Layout): number | undefined {
  const texts = cells.map((cell) => toCell(cell, line).text);
  const first = texts
    .map((_, index) => [0, 1, 2].every((step) => isTimecode(texts[index + step] ?? '')))
    .lastIndexOf(true);
  if (first >= 0 && end === start + 1) return first - start;
  const text = texts[start] ?? '';
  if (isTimecode(text) || FRAMES.test(text)) return 0;
  if (!/^-?\d/.test(text) && !texts.some(isTimecode)) return undefined;
  return refuse(
    `The time ${quoteShort(text)} cannot be read. Set the sequence to show timecode or frames, and export again.`,
    { line },
  );
}
