import { type DocumentPath, EPSILON, isAbsolute } from '../core/index.js';
import type { DocumentTime, TrackContext } from './track-type.js';

/** Whether a time is relative to a line or a marker. */
export function isRelative(time: unknown): time is string {
  return typeof time === 'string' && !isAbsolute(time);
}

/** Rounds to the millisecond, for messages. */
export function round(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/** Sorts by time. The sort is stable, so equal times keep the document's order. */
export function byTime<Item extends { readonly at: number }>(items: Item[]): Item[] {
  return items.sort((a, b) => a.at - b.at);
}

/**
 * Compares two times of a timeline with shots. Each is a sum of other times, so two that are meant to be equal may differ
 * by a rounding error.
 */
export function compareTimes(a: number, b: number): number {
  return Math.abs(a - b) > EPSILON ? a - b : 0;
}

/** Makes a function that reads the optional lengths of the item at `path`, in seconds. */
export function lengthReader<Field extends string>(
  item: Readonly<Partial<Record<Field, unknown>>>,
  path: DocumentPath,
  context: TrackContext,
): (field: Field) => number | undefined {
  return (field) =>
    item[field] === undefined ? undefined : context.length(item[field] as DocumentTime, [...path, field]);
}

/** Reports a clip of unknown length, which is an error only if the timeline's length depends on it. */
export function refuseUnknownLength(path: DocumentPath, clip: string, otherFix: string, context: TrackContext): void {
  const fix = `The timeline's length depends on this clip's, which is unknown. Give the clip or the document a "duration", or ${otherFix}.`;
  if (!context.hasDuration) context.refuse(path, clip, fix);
}

/** Whether a time is written as the end of something. */
export function isClosing(time: unknown): boolean {
  return typeof time === 'string' && /\.end\s*$/.test(time);
}
