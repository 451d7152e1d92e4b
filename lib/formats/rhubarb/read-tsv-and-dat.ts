import { LONGEST_SECONDS } from '../../compiler/index.js';
import { frameRate } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { checkCount, type Importer } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { type MouthCue, SHAPE, toMouthDocument, toSeconds } from './to-mouth-track.js';
import { isRhubarbXml, readRhubarbXml } from './read-xml.js';

/** A time or a frame, and a shape, as they are written. */
interface Row {
  readonly time: string;
  readonly shape: string;
  readonly hasNotes: boolean;
}

/** The first line of what Rhubarb writes with `-f dat`, for Moho and OpenToonz. */
const DAT_HEADER = /^\s*MohoSwitch1\b/i;
/** Rhubarb's letter for each Preston Blair shape name. A DAT file may use these names in place of the letters. */
const PRESTON_BLAIR = new Map(
  Object.entries({ mbp: 'A', etc: 'B', e: 'C', ai: 'D', o: 'E', u: 'F', fv: 'G', l: 'H', rest: 'X' }),
);

const NUMERAL = /^[-+]?[.,]?\d[\d.,e+-]*$/i;
/** Matches Audacity labels that a spreadsheet has saved, whose names may also be single letters. */
const TWO_TIMES = /^[\d.]+,[\d.]+,+ *[\w"]/;
/** Matches a time such as `0,00`, which shows that the commas are decimal marks. */
const HUNDREDTHS = /^\d+,0\d,/m;

/** This many characters decide whether a text is of this format. */
const SAMPLE_LENGTH = 4000;
/** A longer line is not a row, even with a spreadsheet's empty columns after it. */
const LONGEST_ROW = 500;
const MOST_OTHER_LINES = 1000;

/** Reads the text that Rhubarb Lip Sync writes: its rows of time and shape, and also its XML and DAT. */
export const rhubarbTextImporter: Importer<string> = {
  format: 'rhubarb',

  recognises(text) {
    if (isRhubarbXml(text) || DAT_HEADER.test(text)) return true;
    const sample = text.slice(0, SAMPLE_LENGTH);
    const mayBeLabels = !HUNDREDTHS.test(sample);
    const isRow = [...linesOf(sample)].map(
      ({ content }) => !(mayBeLabels && TWO_TIMES.test(content)) && SHAPE.test(rowOf(content)?.shape ?? ''),
    );
    const rows = isRow.filter(Boolean).length;
    // Titles may stand above the rows, but one row under other text is more likely a subtitle or a note.
    return (
      !sample.includes('-->') && rows >= Math.min(2, isRow.length || 1) && 2 * rows > isRow.length - isRow.indexOf(true)
    );
  },

  read(text, options, remarks) {
    if (isRhubarbXml(text)) return toMouthDocument(readRhubarbXml(text), options, remarks);
    const cues = DAT_HEADER.test(text) ? readDat(text, options, remarks) : readRows(text, (time) => time, remarks);
    return toMouthDocument({ cues }, options, remarks);
  },
};

function readDat(text: string, { fps }: ImportOptions, remarks: Remarks): MouthCue[] {
  if (fps === undefined) {
    throw new FormatError(
      `A DAT file counts in frames, and does not say how long they are. Give its frame rate in ${remarks.option('fps')}, or run Rhubarb with "-f json", which is finer.`,
    );
  }
  const rate = frameRate(fps);
  const toTime = (frame: number): number => (Math.max(0, frame - 1) * rate.seconds) / rate.frames;
  const cues = readRows(text.replace(/MohoSwitch1/i, ''), toTime, remarks);
  // "E" is both a Rhubarb letter and a Preston Blair name, for different shapes. So names are converted only if some
  // shape is not a Rhubarb letter.
  if (cues.every(({ shape }) => SHAPE.test(shape))) return cues;
  return cues.map((cue) => ({ ...cue, shape: PRESTON_BLAIR.get(cue.shape.toLowerCase()) ?? cue.shape }));
}

function readRows(text: string, toTime: (written: number) => number, remarks: Remarks): MouthCue[] {
  const cues: MouthCue[] = [];
  let others = 0;
  for (const { content, line } of linesOf(text)) {
    const row = rowOf(content);
    // Above the first row, "2024 edit" is a title.
    const isTitle = row && cues.length === 0 && !SHAPE.test(row.shape) && !/^[01]\b/.test(row.time);
    const written = row && !isTitle ? toSeconds(row.time) : undefined;
    if (row && written !== undefined) {
      checkCount(cues.push({ start: toTime(written), shape: row.shape }), 'mouth shapes');
      if (row.hasNotes) remarks.add('The columns after the time and the shape are left out.', line);
    } else if ((!isTitle && isMeantAsRow(content, cues.length > 0)) || ++others > MOST_OTHER_LINES) {
      throw new FormatError(
        `${quoteShort(content)} is not a time and a mouth shape. Write seconds from 0 to ${LONGEST_SECONDS}, a tab and a letter, such as 0.25 and B.`,
        { line },
      );
    } else {
      remarks.add('A line with no time and shape is taken for a title or a note, and left out.', line);
    }
  }
  if (cues.length === 0) throw new FormatError('There are no rows of a time and a mouth shape, such as 0.25 and B.');
  return cues;
}

/** The lines that have more in them than a spreadsheet's empty cells. */
function* linesOf(text: string): Generator<{ content: string; line: number }> {
  for (const [index, content] of text.split('\n').entries())
    if (/[^\s,;"']/.test(content)) yield { content: content.slice(0, LONGEST_ROW + 1).trim(), line: index + 1 };
}

/** Splits a row into cells. A shape never starts with a digit, so a comma between digits is always a decimal mark. */
function cellsOf(content: string): string[] {
  return content
    .normalize('NFKC')
    .split(/[\s;|"']|(?<!\d),|,(?!\d)/)
    .filter(Boolean);
}

function rowOf(content: string): Row | undefined {
  const cells = content.length > LONGEST_ROW ? [] : cellsOf(content);
  const time = cells.slice(0, 2).find((cell) => NUMERAL.test(cell));
  const shape = cells.slice(0, 2).find((cell) => /^[a-z_]\w*$/i.test(cell));
  if (time === undefined || shape === undefined) return undefined;
  // Extra cells are notes only if a delimiter follows the shape. If the third cell is a number, the row is a marker.
  const hasNotes = cells.length > 2;
  if (hasNotes && (!/^[^a-z]*[A-HX][ "']*[\t;,]/i.test(content) || /^\d/.test(cells[2]!))) return undefined;
  // "Take 2" is a title, but columns that have been swapped are still rows.
  if (cells[0] === shape && !SHAPE.test(shape)) return undefined;
  // In a number with both a comma and a point, the first groups the thousands.
  return { time: time.replace(/^(\d+)(?:,(\d{3}\.)|\.(\d{3},))/, '$1$2$3'), shape, hasNotes };
}

/** Tells a damaged row, which must stop the import, from a title or a note, which must not. */
function isMeantAsRow(content: string, isAmongRows: boolean): boolean {
  const cells = cellsOf(content);
  if (/^[-+]?\.?\d[\d.,:]*$/.test(cells[0] ?? '')) return isAmongRows || cells.length <= 3;
  // A shape in a cell of its own marks a row, unlike the "B" in "Take B".
  if (cells.length <= 3 && /(^|[\t;,])[ "']*[A-HX][\s"';,]*$/i.test(content)) return true;
  return isAmongRows && cells.length <= 2 && cells.some((cell) => SHAPE.test(cell));
}
