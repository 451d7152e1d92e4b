import type { Importer } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { firstLines } from '../text/split-lines.js';
import { unescapeId } from './escape-text-and-ids.js';
import { parseLooseTiming, parseStrictTiming, type Timing } from './parse-timing.js';
import { loadMarkupReader } from './strip-markup.js';
import { POSITIONS, STYLING, type Subtitle, subtitleLines, toDialogue } from './to-dialogue-track.js';

const SIGNATURE = /^\s*WEBVTT(?![a-z])/i;
const STRICT_SIGNATURE = /^WEBVTT([ \t]|$)/;

type ParseTiming = (line: string) => Timing | undefined;

export const vttImporter: Importer<string> = {
  format: 'vtt',
  recognises: (text) => findSignature(firstLines(text)) >= 0,
  read: async (text, options, remarks) => toDialogue(await readVttCues(text, remarks), options, remarks),
};

/**
 * Reads the cues that a browser finds, and also those that a browser loses to a typo whose meaning is clear.
 *
 * @visibleForTesting
 */
export async function readVttCues(file: string, remarks: Remarks): Promise<Subtitle[]> {
  const lines = subtitleLines(file.replaceAll('\0', '\ufffd'));
  const readMarkup = await loadMarkupReader(file, 'vtt', remarks);
  const signature = findSignature(lines);
  if (signature !== 0 || !STRICT_SIGNATURE.test(lines[0]!)) {
    remarks.add(
      'The file does not start with exactly "WEBVTT", so a browser would show none of it. It is read anyway.',
      1,
    );
  }
  remarkOnSkipped(lines, 0, signature, remarks);
  if (lines[signature]?.includes('-->')) remarks.add('Times on the "WEBVTT" line make no cue.', signature + 1);

  const parseLeniently = chooseLenientParser(lines);
  const cues: Subtitle[] = [];
  /** The first line that has not been read or skipped yet. */
  let next = signature + 1;

  for (let index = next; index < lines.length; index++) {
    if (!lines[index]!.includes('-->')) continue;
    const line = index + 1;
    const timing = readTiming(lines[index]!, parseLeniently, line, remarks);
    const hasId = index > next && lines[index - 1] !== '' && (index - 1 === next || lines[index - 2]!.trim() === '');
    remarkOnSkipped(lines, next, hasId ? index - 1 : index, remarks, next === signature + 1);

    let end = index + 1;
    while (end < lines.length && lines[end] !== '' && !lines[end]!.includes('-->')) end++;
    const runsOn = Boolean(lines[end]);
    const separator = runsOn ? findSeparator(lines, index + 1, end) : undefined;
    if (separator !== undefined) {
      remarks.add(
        'A line of spaces is taken as the blank line after a cue. A browser would take it as text.',
        separator + 1,
      );
    } else if (runsOn && timing) {
      remarks.add('A cue has no blank line after it, so any id of the next is part of its text.', line);
    }
    next = separator === undefined ? end : separator + 1;
    if (!timing) continue;

    if (timing.settings) remarks.add(POSITIONS, line);
    const markup = withoutTrailingSpaces(lines.slice(index + 1, separator ?? end).join('\n'));
    const id = hasId ? unescapeId(lines[index - 1]!.trim()) : undefined;
    cues.push({ line, id, start: timing.start, end: timing.end, ...readMarkup(markup, line) });
  }
  remarkOnSkipped(lines, next, lines.length, remarks, next === signature + 1);
  return cues;
}

/** The index of the `WEBVTT` line, or -1 if there is none before the first cue. */
function findSignature(lines: readonly string[]): number {
  const index = lines.findIndex((line) => SIGNATURE.test(line) || line.includes('-->'));
  return SIGNATURE.test(lines[index] ?? '') ? index : -1;
}

/**
 * Chooses the parser for times that are not valid WebVTT. If the file has some valid times, the parser only forgives a
 * comma in place of the point, since any other difference may be a missing or extra digit. If even the lenient parser
 * reads no more than half of the times, the strict parser is used.
 */
function chooseLenientParser(lines: readonly string[]): ParseTiming {
  const timings = lines.filter((line) => line.includes('-->'));
  const withCommas: ParseTiming = (text) => parseStrictTiming(text.replaceAll(',', '.'));
  const parse = timings.some(parseStrictTiming) ? withCommas : parseLooseTiming;
  return timings.filter(parse).length > timings.length / 2 ? parse : parseStrictTiming;
}

function readTiming(text: string, parseLeniently: ParseTiming, line: number, remarks: Remarks): Timing | undefined {
  const strict = parseStrictTiming(text);
  if (strict) return strict;
  const lenient = parseLeniently(text);
  remarks.add(
    lenient
      ? 'Times are not written as 00:00:01.500, so a browser would skip their cue. It is read anyway.'
      : 'A block whose times cannot be read is left out, as it is in a browser. Write them as 00:00:01.500 --> 00:00:03.000.',
    line,
  );
  return lenient;
}

/**
 * Finds a line of spaces that was meant as the blank line after a cue. In a cue of more than two lines the first is
 * ignored, because automatic captions start their text with a line of spaces.
 */
function findSeparator(lines: readonly string[], from: number, to: number): number | undefined {
  for (let index = to - from > 2 ? from + 1 : from; index < to; index++) if (lines[index]!.trim() === '') return index;
  return undefined;
}

/** Remarks on each block of lines that is not a cue. */
function remarkOnSkipped(lines: readonly string[], from: number, to: number, remarks: Remarks, isHeader = false): void {
  for (let index = from; index < to; index++) {
    const text = lines[index]!;
    if (text.trim() === '' || (index > from && lines[index - 1]!.trim() !== '')) continue;
    remarks.add(describeBlock(text, isHeader && index === from), index + 1);
  }
}

function describeBlock(first: string, isHeader: boolean): string {
  if (/^NOTE\b/.test(first)) return 'A note is left out.';
  if (/^STYLE\b/.test(first)) return STYLING;
  if (/^REGION\b/i.test(first)) return 'A region of the screen is left out.';
  if (isHeader || SIGNATURE.test(first)) return 'The lines of the header are left out.';
  return 'Text that belongs to no cue is left out, as it is in a browser. A blank line ends a cue.';
}

/** Removes trailing spaces, which editors leave behind and a browser does not show, and blank lines at both ends. */
function withoutTrailingSpaces(markup: string): string {
  return markup.replace(/(?<![ \t])[ \t]+$/gm, '').replace(/^\n+|(?<!\n)\n+$/g, '');
}
