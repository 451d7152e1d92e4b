import type { CinematicDocument } from '../../compiler/index.js';
import type { ImportOptions } from '../import-options.js';
import { documentOf, toExtent } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { unescapeName } from './escape-formulas.js';

/** A row of a list, with its times in seconds. */
export interface ListedMarker {
  readonly line?: number;
  readonly name: string;
  /** The marker's number in the list, such as `M3`. */
  readonly number?: string;
  readonly start: number;
  readonly end: number;
}

/** The remarks that the readers of marker lists make about a row that they skip. */
export const NO_TIME = 'A row with no time, such as a title or a note, is left out.';
export const TOTAL = 'A row of totals is left out.';

/** Whether a cell is the title of a row of totals. */
export function isTotal(text: string): boolean {
  return /^((grand |sub)?totale?s?|sum(me|a)?|somme|gesamt):?$/i.test(text);
}

export function toMarkerTrack(
  listed: readonly ListedMarker[],
  options: ImportOptions,
  remarks: Remarks,
): CinematicDocument {
  if (listed.length === 0) remarks.add('The list has no markers.');
  const markers = listed.map(({ line, name, number = '', start, end }, index) => {
    if (name === '') remarks.add('A marker with no name is called by its number.', line);
    const { at, duration } = toExtent(start, end, line, remarks);
    const fallback = /^[a-z]/i.test(number) ? number : `M${number || index + 1}`;
    return { name: unescapeName(name) || fallback, at, ...(duration > 0 ? { duration } : {}) };
  });
  return documentOf({ type: 'marker', markers }, options);
}
