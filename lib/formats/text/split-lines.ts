import { FormatError } from '../format-error.js';

/** The most characters in a cue, or in a line of subtitles or of a list. */
export const LONGEST_LINE = 100_000;
/** Only this many characters of a line are used to tell a file's format. */
const HEAD_LENGTH = 8192;

/** Splits subtitles or a list into lines. The limit on their length keeps the work on each line short. */
export function splitLines(text: string): string[] {
  const lines = text.split('\n');
  lines.forEach(({ length }, index) => checkLength(length, 'line', index + 1));
  return lines;
}

export function checkLength(characters: number, what: 'line' | 'cue', line: number): void {
  if (characters <= LONGEST_LINE) return;
  const reason = `This ${what} has more than ${LONGEST_LINE.toLocaleString('en')} characters, which is the most that are read. Shorten it.`;
  throw new FormatError(reason, { line });
}

/** The first lines that are not blank, for telling the format by. */
export function firstLines(text: string): string[] {
  const start = Math.max(0, text.search(/\S/));
  const lines = text.slice(text.lastIndexOf('\n', start) + 1, start + 2 * HEAD_LENGTH).split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => line.slice(0, HEAD_LENGTH));
}

/** Counts the matches of a pattern, and stops as soon as there are more than `most`. */
export function countMatches(text: string, pattern: RegExp, most = Infinity): number {
  const search = new RegExp(pattern, 'gm');
  let count = 0;
  while (count <= most && search.test(text)) count++;
  return count;
}
