import type { Node } from 'jsonc-parser';
import * as v from 'valibot';
import { isByLanguage, language } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { mention, mentionAll } from '../mention.js';
import type { Remarks } from '../remarks.js';
import { fieldOf, itemsOf, type JsonEditor, textOf } from './json-editor.js';

/** Settings for merging an import into a document. All are optional. */
export interface MergeOptions {
  /** Whether the import has been given a time of its own, so that mouth shapes are not for a line's recording. */
  readonly isPlaced?: boolean;
  /** Whether a track, a translation, a recording or mouth shapes may take the place of different ones. */
  readonly replace?: boolean;
  /** The id of the line that an imported recording, or the mouth shapes of one, belong to. */
  readonly line?: string;
  /** The language of imported subtitles, which makes them a translation; or of a line's recording. */
  readonly language?: string;
  /** The story times of a line of the document, by its place there. Without it, only plain seconds are understood. */
  readonly lineTimes?: (trackIndex: number, lineIndex: number) => { at: number; end: number } | undefined;
  /** Recordings that cannot be read, although the times of lines depend on their lengths. */
  readonly unmeasured?: readonly string[];
  /** The document's time map, if the import has not been said to be in story time or in running time. */
  readonly storyTime?: (runningTime: number) => number;
}

/** What the steps of one merge share. */
export interface Merging {
  readonly editor: JsonEditor;
  readonly options: MergeOptions;
  readonly remarks: Remarks;
  /** The document's own. */
  readonly tracks: readonly Node[];
  readonly lines: readonly WrittenLine[];
}

/** A line of the document that is merged into. */
export interface WrittenLine {
  readonly node: Node;
  readonly trackIndex: number;
  readonly lineIndex: number;
  readonly id: string | undefined;
  readonly speaker: string | undefined;
  /** What messages call it by. */
  readonly label: string;
}

export function linesOf(tracks: readonly Node[]): WrittenLine[] {
  return tracks.flatMap((track, trackIndex) => {
    if (textOf(fieldOf(track, 'type')) !== 'dialogue') return [];
    const trackSpeaker = textOf(fieldOf(track, 'speaker'));
    return itemsOf(fieldOf(track, 'lines')).map((node, lineIndex) => {
      const id = textOf(fieldOf(node, 'id'));
      const speaker = textOf(fieldOf(node, 'speaker')) ?? trackSpeaker;
      return { node, trackIndex, lineIndex, id, speaker, label: id ?? `tracks[${trackIndex}].lines[${lineIndex}]` };
    });
  });
}

export function checkLanguage(tag: string | undefined, remarks: Remarks): void {
  if (tag === undefined || (v.is(language, tag) && isByLanguage({ [tag]: '' }))) return;
  throw new FormatError(
    `${mention(tag)} is no language. Set ${remarks.option('language')} to a tag such as "de" or "pt-BR".`,
  );
}

/** The line that the option `line` names. */
export function lineWithId(id: string, { lines, remarks }: Merging): WrittenLine {
  const [line, second] = lines.filter((other) => other.id?.normalize() === id.normalize());
  if (!line) {
    const ids = lines.flatMap((other) => other.id ?? []);
    const fix =
      ids.length > 0 ? `Set ${remarks.option('line')} to one of ${mentionAll(ids)}.` : 'Give the line that "id".';
    throw new FormatError(`The document has no line ${mention(id)}. ${fix}`);
  }
  if (second) throw new FormatError(`Several lines have the id ${mention(id)}. Rename all but one.`);
  return line;
}

/** The same text for the same data, whatever the order of its fields. */
export function fingerprint(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
