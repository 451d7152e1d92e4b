import { type CinematicDocument, LONGEST_SECONDS, MOST_IMPORTED_ITEMS } from '../compiler/index.js';
import { exactNumber } from '../core/index.js';
import { FormatError } from './format-error.js';
import type { ImportFormat, ImportOptions } from './import-options.js';
import type { Remarks } from './remarks.js';

export type Track = NonNullable<CinematicDocument['tracks']>[number];

/** Reads one format. `Content` is a file's text, with `\n` for its line ends, or its JSON. */
export interface Importer<Content> {
  readonly format: ImportFormat;
  /** Whether the content is meant to be of this format, even if it has errors. This method never throws. */
  recognises(content: Content): boolean;
  /** Throws a `FormatError` for what it cannot read, and remarks on whatever it leaves out or assumes. */
  read(content: Content, options: ImportOptions, remarks: Remarks): CinematicDocument | Promise<CinematicDocument>;
}

/** A document, and the kind of file that it was made of. */
export interface ImportedDocument {
  readonly format: ImportFormat;
  readonly document: CinematicDocument;
}

/** A file's name without its folder, on any system. */
export function baseNameOf(path: string): string {
  return path.replace(/^.*[\\/]/s, '');
}

/** A file's name without its folder and its extension. */
export function trackNameOf({ name = '' }: ImportOptions): string | undefined {
  return baseNameOf(name).replace(/\.[^.]*$/, '') || undefined;
}

/** A document of one track, which is named after the file unless `name` is given. */
export function documentOf(
  { type, ...fields }: Track,
  options: ImportOptions,
  name = trackNameOf(options),
): CinematicDocument {
  return { version: 1, tracks: [{ type, ...(name && { name }), ...fields } as Track] };
}

/**
 * Rounds to the microsecond, for messages and for places in a sound. A time that may be on a frame needs `exactNumber`
 * instead, because a time that is rounded up is reached a frame late.
 */
export function roundTime(seconds: number): number {
  return Math.round(seconds * 1e6) / 1e6;
}

/** Throws if there are too many of something, such as `cues`. */
export function checkCount(count: number, items: string): void {
  if (count <= MOST_IMPORTED_ITEMS) return;
  const most = MOST_IMPORTED_ITEMS.toLocaleString('en');
  throw new FormatError(`The file has more than ${most} ${items}, which is the most that are read. Split it.`);
}

/** Converts a start and an end in seconds, from a line of a file, to times that a document can hold. */
export function toExtent(
  start: number,
  end: number,
  line: number | undefined,
  remarks: Remarks,
): { at: number; duration: number } {
  if (!(Math.max(start, end) <= LONGEST_SECONDS)) {
    const reason = `A time here is past ${LONGEST_SECONDS / 3600} hours, which is the longest that a timeline can be. Correct it.`;
    throw new FormatError(reason, { line });
  }
  if (start < 0) remarks.add('A start before 0 is moved to 0.', line);
  if (end < start) remarks.add('Something ends before it starts, and is kept with no length.', line);
  const at = exactNumber(Math.max(0, start));
  return { at, duration: exactNumber(Math.max(0, end - at)) };
}
