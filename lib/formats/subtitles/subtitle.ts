import { MOST_IMPORTED_ITEMS } from '../../compiler/index.js';
import { checkCount } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { countUpTo, LONGEST_LINE, splitLines, tooManyCharacters } from '../text/lines.js';

/** A cue of a subtitle file, in seconds and plain text. */
export interface Subtitle {
  /** That of its times in the file, from 1. */
  readonly line: number;
  readonly id?: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly speaker: string | undefined;
  readonly text: string;
}

export const STYLING = 'Styling, such as italics and colours, is left out: lines are plain text.';
export const POSITIONS = 'The position of a cue on the screen is left out.';

/** Refuses too many cues before any is read. */
export function subtitleLines(text: string): string[] {
  checkCount(countUpTo(MOST_IMPORTED_ITEMS, text, /-->.*/), 'cues');
  return splitLines(text);
}

export function joinCueText(lines: readonly string[], line: number): string {
  checkCueLength(
    lines.reduce((sum, { length }) => sum + length + 1, -1),
    line,
  );
  return lines.join('\n');
}

export function checkCueLength(characters: number, line: number): void {
  if (characters > LONGEST_LINE) throw tooManyCharacters('cue', line);
}

/** The first of a cue's voices. */
export function speakerOf(voices: readonly string[], line: number, remarks: Remarks): string | undefined {
  const [first, second] = new Set(voices.filter(Boolean));
  if (second) remarks.add('A cue has several voices. All of its text is given to the first.', line);
  return first;
}
