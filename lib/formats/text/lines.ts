import { FormatError } from '../format-error.js';

/** In characters: of a line in subtitles or a list, and of a cue. */
export const LONGEST_LINE = 100_000;
/** The characters of a line that are looked at to tell a file's format. */
const HEAD_LENGTH = 8192;

/** The lines of subtitles or of a list. Their length is limited, so that no work on one of them is long. */
export function splitLines(text: string): string[] {
  const lines = text.split('\n');
  const index = lines.findIndex(({ length }) => length > LONGEST_LINE);
  if (index < 0) return lines;
  throw tooManyCharacters('line', index + 1);
}

export function tooManyCharacters(what: 'line' | 'cue', line: number): FormatError {
  const reason = `This ${what} has more than ${LONGEST_LINE.toLocaleString('en')} characters, which is the most that are read. Shorten it.`;
  return new FormatError(reason, { line });
}

/** The first lines that are not blank, for telling the format by. */
export function firstLines(text: string): string[] {
  const start = Math.max(0, text.search(/\S/));
  const lines = text.slice(text.lastIndexOf('\n', start) + 1, start + 2 * HEAD_LENGTH).split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => line.slice(0, HEAD_LENGTH));
}

/** How often something occurs, counted only until that is more than `most`. */
export function countUpTo(most: number, text: string, pattern: RegExp): number {
  const search = new RegExp(pattern, 'gm');
  let count = 0;
  while (count <= most && search.test(text)) count++;
  return count;
}
