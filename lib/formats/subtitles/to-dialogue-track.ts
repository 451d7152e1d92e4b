import { type CinematicDocument, MOST_IMPORTED_ITEMS } from '../../compiler/index.js';
import type { ImportOptions } from '../import-options.js';
import { checkCount, documentOf, toExtent } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { countMatches, splitLines } from '../text/split-lines.js';

/** A cue of a subtitle file, in seconds and plain text. */
export interface Subtitle {
  /** The line of the file that has the cue's times, from 1. */
  readonly line: number;
  readonly id?: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly speaker: string | undefined;
  readonly text: string;
}

/** The remarks that the readers of both SRT and WebVTT make. */
export const STYLING = 'Styling, such as italics and colours, is left out: lines are plain text.';
export const POSITIONS = 'The position of a cue on the screen is left out.';

/** Splits a subtitle file into lines, after checking that it does not have too many cues. */
export function subtitleLines(text: string): string[] {
  checkCount(countMatches(text, /-->.*/, MOST_IMPORTED_ITEMS), 'cues');
  return splitLines(text);
}

export function toDialogue(
  subtitles: readonly Subtitle[],
  options: ImportOptions,
  remarks: Remarks,
): CinematicDocument {
  if (subtitles.length === 0) remarks.add('The file has no cues.');
  const lines = subtitles.map(({ line, id, start, end, speaker, text }) => ({
    ...(id && { id }),
    ...toExtent(start, end, line, remarks),
    ...(speaker && { speaker }),
    text,
  }));
  return documentOf({ type: 'dialogue', lines }, options);
}
