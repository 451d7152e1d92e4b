import * as v from 'valibot';
import { type Fields, isByLanguage, language, listAt, textAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { quoteShort, quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

/** Settings for merging an import into a document. All are optional. */
export interface MergeOptions {
  /**
   * Whether the user has chosen a start time for the import. If so, mouth shapes stay a track and do not go into a
   * line.
   */
  readonly isPlaced?: boolean;
  /** Whether the import may overwrite a different track, translation, recording or set of mouth shapes. */
  readonly replace?: boolean;
  /** The id of the line that an imported recording, or its mouth shapes, belong to. */
  readonly line?: string;
  /** The language of a line's recording, or of imported subtitles, which makes them a translation. */
  readonly language?: string;
  /** The compiled story times of a line. Without this function, only lines with times in seconds are matched. */
  readonly lineTimes?: (trackIndex: number, lineIndex: number) => { at: number; end: number } | undefined;
  /** The recordings that cannot be read, although the times of lines depend on their lengths. */
  readonly unmeasured?: readonly string[];
  /** The document's time map, given when the user has not said whether the import is in story or running time. */
  readonly storyTime?: (runningTime: number) => number;
}

/** What the steps of one merge share. `document` is the one that is merged into, and may have errors. */
export interface MergeContext {
  readonly document: Fields;
  readonly lines: readonly DocumentLine[];
  readonly options: MergeOptions;
  readonly remarks: Remarks;
}

export interface DocumentLine {
  readonly value: Fields;
  readonly path: readonly ['tracks', number, 'lines', number];
  readonly id: string | undefined;
  readonly speaker: string | undefined;
  /** The name of the line in messages. */
  readonly label: string;
}

export function linesOf(document: Fields): DocumentLine[] {
  return listAt(document, ['tracks']).flatMap((track, trackIndex) =>
    (textAt(track, 'type') === 'dialogue' ? listAt(track, ['lines']) : []).flatMap((value, index) => {
      const [id, speaker = textAt(track, 'speaker')] = [textAt(value, 'id'), textAt(value, 'speaker')];
      const label = id ?? `tracks[${trackIndex}].lines[${index}]`;
      return isRecord(value)
        ? { value, path: ['tracks', trackIndex, 'lines', index] as const, id, speaker, label }
        : [];
    }),
  );
}

export function checkLanguage(tag: string | undefined, remarks: Remarks): void {
  if (tag === undefined || (v.is(language, tag) && isByLanguage({ [tag]: '' }))) return;
  throw new FormatError(
    `${quoteShort(tag)} is no language. Set ${remarks.option('language')} to a tag such as "de" or "pt-BR".`,
  );
}

/** Finds the line that the option `line` names. */
export function lineWithId(id: string, { lines, remarks }: MergeContext): DocumentLine {
  const [line, second] = lines.filter((other) => other.id?.normalize() === id.normalize());
  if (second) throw new FormatError(`Several lines have the id ${quoteShort(id)}. Rename all but one.`);
  if (line) return line;
  const ids = lines.flatMap((other) => other.id ?? []);
  const fix =
    ids.length > 0 ? `Set ${remarks.option('line')} to one of ${quoteList(ids)}.` : 'Give the line that "id".';
  throw new FormatError(`The document has no line ${quoteShort(id)}. ${fix}`);
}
