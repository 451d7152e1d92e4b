/**
 * The building blocks of the document's schemas. Each error message says how to fix the value, and is shown after the
 * path and the value.
 */
import * as v from 'valibot';
import { EASE_NAMES, isRecord, suggest, TIME_FORMS } from '../core/index.js';

/** The newest format that this release reads. */
export const DOCUMENT_VERSION = 1;
export const VERSION_FIX = `Write "version": ${DOCUMENT_VERSION}.`;
export const NO_REVERSE = 'Reverse play is not supported: seek backwards to scrub.';

export const number = (fix: string) => v.pipe(v.number(fix), v.finite(fix));
export const within = (min: number, max: number, fix: string) =>
  v.pipe(number(fix), v.minValue(min, fix), v.maxValue(max, fix));
export const text = (fix: string) => v.pipe(v.string(fix), v.nonEmpty(fix));
export const flag = v.optional(v.boolean('Write true or false.'));
/**
 * A schema for a list. Its TypeScript type hides the nested schemas, which are too deep for a user's type checker.
 */
export const list = <Item extends v.GenericSchema>(item: Item): v.GenericSchema<v.InferOutput<Item>[]> =>
  v.array(item, 'Write a list, in square brackets.');
export const anyNumber = number('Write a number.');

/** An object that refuses fields it does not know, because a misspelt one would otherwise be ignored in silence. */
export function fields<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({ expected, input }) => {
    if (expected === 'Object') return 'Write an object, in braces.';
    if (expected !== 'never') return expected === '"version"' ? VERSION_FIX : `Add ${expected}.`;
    const names = Object.keys(entries);
    if (input === 'to' && names.includes('goTo')) return 'There is no such field. Did you mean "goTo"?';
    return `There is no such field.${suggest(String(input), names, true) || ` The fields here are ${names.join(', ')}.`}`;
  });
}

/**
 * A value with one of two shapes. A plain union reports only that neither fits, while this reports the errors of the
 * shape that `isFirst` selects. The JSON Schema generator passes no input, and gets both shapes.
 */
export function either<First extends v.GenericSchema, Second extends v.GenericSchema>(
  isFirst: (input: unknown) => boolean,
  first: First,
  second: Second,
): v.GenericSchema<v.InferOutput<First> | v.InferOutput<Second>> {
  const both = v.union([first, second]);
  return v.lazy((input) => (input === undefined ? both : ((isFirst(input) ? first : second) as never)));
}

const TIME_FIX = `Write a time of 0 or more as ${TIME_FORMS}.`;
export const time = v.union([v.pipe(number(TIME_FIX), v.minValue(0, TIME_FIX)), v.string()], TIME_FIX);

/** The fields for an item's start, and for either its length or its end. */
export const extent = { at: time, duration: v.optional(time), to: v.optional(time) };
export const trim = { offset: v.optional(time), fadeIn: v.optional(time), fadeOut: v.optional(time) };

const bezierX = within(0, 1, 'The first and third numbers of a Bezier ease lie from 0 to 1.');
export const ease = v.optional(
  either(
    Array.isArray,
    v.strictTuple([bezierX, anyNumber, bezierX, anyNumber], 'A Bezier ease is four numbers: [x1, y1, x2, y2].'),
    v.picklist(EASE_NAMES, 'Name an ease, such as "linear", "step" or "cubic-in-out", or write [x1, y1, x2, y2].'),
  ),
);

export const name = v.optional(text('Write a name.'));
export const gainDb = v.optional(
  within(-200, 60, 'Write a gain in decibels, from -200 to 60; 0 leaves the level as it is.'),
);

export const LANGUAGE_TAG = /^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$/;
export const LANGUAGE_FIX = 'Write a language tag, such as "en", "de" or "pt-BR".';
export const language = v.pipe(v.string(LANGUAGE_FIX), v.regex(LANGUAGE_TAG, LANGUAGE_FIX));

/** Whether a value is an object with an entry for each language. An object with a `src` is a clip instead. */
export function isByLanguage(input: unknown): boolean {
  return isRecord(input) && !('src' in input);
}

export const localized = <Value>(item: v.GenericSchema<Value>): v.GenericSchema<Value | Record<string, Value>> =>
  either(isByLanguage, v.record(language, item), item);
