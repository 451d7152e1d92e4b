/** The languages of a document's lines. The document is plain data that may have faults. */
import { isByLanguage } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';

type Fields = Readonly<Record<string, unknown>>;

export function isSameLanguage(a: string | undefined, b: string): boolean {
  return a !== undefined && simplify(a) === simplify(b);
}

/** Whether `tag` is `general` or a variety of it, as `de-AT` is of `de`. */
export function isVarietyOf(tag: string, general: string): boolean {
  return `${simplify(tag)}-`.startsWith(`${simplify(general)}-`);
}

/** The language that plays when none is chosen. Undefined if neither the document nor any line names one. */
export function defaultLanguageOf(document: Fields): string | undefined {
  return originalLanguageOf(document) ?? tagListsOf(document).flat()[0];
}

/**
 * The language of text and audio that are not given by language. That is the document's `language`, or else the first
 * of a line that has several.
 */
export function originalLanguageOf(document: Fields): string | undefined {
  if (typeof document.language === 'string') return document.language;
  return tagListsOf(document).find((tags) => tags.length > 1)?.[0];
}

/** The objects in a field that should be a list. */
export function recordsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function tagListsOf({ tracks }: Fields): string[][] {
  return recordsIn(tracks)
    .filter(({ type }) => type === 'dialogue')
    .flatMap(({ lines }) => recordsIn(lines))
    .flatMap(({ text, audio }) => [text, audio].filter(isByLanguage).map((each) => Object.keys(each as Fields)));
}

function simplify(tag: string): string {
  return tag.toLowerCase().replaceAll('_', '-');
}
