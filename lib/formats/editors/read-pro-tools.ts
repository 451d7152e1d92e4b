/** Reads the markers in what Pro Tools writes with File > Export > Session Info as Text. */
import { frameRate } from '../../core/index.js';
import { FormatError, refuse } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { type Cell, toCell } from '../markers/parse-numbers.js';
import { listLines, readRows, type Row } from '../markers/read-csv-rows.js';
import { firstLines } from '../text/split-lines.js';
import { type Position, type Session, secondsInSession } from './pro-tools-times.js';
import { isTimecode, Timecodes } from './timecodes.js';
import { fromTimelineStart } from './timeline-markers.js';

const SESSION_NAME = /^\W*SESSION NAME:/i;
const MARKERS_TITLE = /^\W*M A R K E R S\s+L I S T I N G/i;
const ANY_TITLE = /^([A-Z] ){4}/;

interface Entry extends Position {
  readonly number: string;
  name: string;
  readonly note: string;
}

export const proToolsImporter: Importer<string> = {
  format: 'protools',
  recognises: (text) => firstLines(text).some((line) => SESSION_NAME.test(line) || MARKERS_TITLE.test(line)),

  async read(text, options, remarks) {
    const lines = listLines(text);
    const titleIndex = lines.findIndex((line) => MARKERS_TITLE.test(line));
    if (titleIndex < 0)
      throw new FormatError(
        'This text of a Pro Tools session has no list of markers. Export it again with "Include Markers".',
      );
    const delimiter = /^\W*#[ "]*([\t,;])/m.exec(lines.slice(titleIndex, titleIndex + 10).join('\n'))?.[1] ?? '\t';
    // Pro Tools adds no quotes, so only a file that a spreadsheet has saved is read as CSV.
    const isUntouched = delimiter === '\t' && !/^"/m.test(text) && !text.includes('""');
    const rows = isUntouched
      ? lines.map((line, index) => ({ line: index + 1, cells: line.split('\t') }))
      : [...(await readRows(lines, delimiter))];
    const entries = readEntries(rows.filter(({ line }) => line > titleIndex + 1));

    const setting = (title: string): Cell | undefined => {
      const row = rows.find(
        ({ line, cells }) => line <= titleIndex && cells.join('').trim().toUpperCase().startsWith(`${title}:`),
      );
      return (
        row &&
        toCell(
          row.cells
            .join('')
            .trim()
            .slice(title.length + 1),
          row.line,
        )
      );
    };
    const locations = entries.map(({ location }) => location).filter((cell) => isTimecode(cell.text));
    const format = setting('TIMECODE FORMAT') ?? setting('TIME CODE FORMAT');
    const fps = parseFloat(format?.text.replace(',', '.') ?? '');
    const timecodes =
      fps >= 1
        ? new Timecodes(frameRate(fps), /(?<!non.?)drop/i.test(format!.text))
        : Timecodes.withoutRate(locations, false, options, remarks);
    const startCell = setting('SESSION START TIMECODE');
    const session: Session = {
      timecodes,
      start: startCell && timecodes.read(startCell),
      sampleRate:
        parseFloat(setting('SAMPLE RATE')?.text.replace(/^(\d{2,3})[.,\s](\d{3})(?!\d)/, '$1$2') ?? '') ||
        options.sampleRate,
    };

    const markers = entries.map((entry) => {
      const start = secondsInSession(entry, session, options, remarks);
      return { line: entry.location.line, number: entry.number, name: entry.name, note: entry.note, start, end: start };
    });
    // A session may start at 00:00:00:00 and have its picture at 01:00:00:00.
    const isFarFromStart = session.start === 0 && timecodes.guessStart(markers.map(({ start }) => start)).seconds > 0;
    const stated = startCell && !isFarFromStart ? timecodes.startAt(startCell.text) : undefined;
    return fromTimelineStart(markers, { timecodes, stated }, options, remarks);
  },
};

/** Columns are found by their titles, because Pro Tools 2023.12 put two more of them before the comments. */
function readEntries(rows: readonly Row[]): Entry[] {
  const [header, ...body] = rows.filter(({ cells }) => cells.some((cell) => cell.trim() !== ''));
  if (!header) return [];
  const titles = header.cells.map((cell) => cell.trim().toUpperCase());
  if (!titles.includes('LOCATION'))
    refuse(
      'The markers have no column "LOCATION". Export the session again, and keep the tabs between its columns.',
      header,
    );
  const entries: Entry[] = [];
  for (const { line, cells } of body) {
    if (ANY_TITLE.test(cells[0]!)) break;
    if (SESSION_NAME.test(cells[0]!))
      refuse('A second session starts here. Save each session in a file of its own.', { line });
    const textOf = (title: string): string => cells[titles.indexOf(title)]?.trim() ?? '';
    const [number, location] = [textOf('#'), toCell(textOf('LOCATION'), line)];
    if (/^\d*$/.test(number) && location.text !== '') {
      const samples =
        /^samples$/i.test(textOf('UNITS')) && /^\d+$/.test(textOf('TIME REFERENCE'))
          ? Number(textOf('TIME REFERENCE'))
          : undefined;
      checkCount(
        entries.push({ number, location, samples, name: textOf('NAME'), note: textOf('COMMENTS') }),
        'markers',
      );
    } else if (entries.length > 0 && cells[0]!.trim() !== '') {
      // The rest of a name with a line break starts in the first column. The rest of a comment stays in its own column.
      entries.at(-1)!.name += ` ${cells[0]!.trim()}`;
    }
  }
  return entries;
}
