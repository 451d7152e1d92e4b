/** The languages of a document's lines. The document is plain data that may have errors. */
import { type Fields, isByLanguage, recordsAt } from '../../compiler/index.js';

export function isSameLanguage(a: string | undefined, b: string): boolean {
  return a !== undefined && simplify(a) === simplify(b);
}

/** Whether `tag` is `general` or a variety of it, as `de-AT` is of `de`. */
export function isVarietyOf(tag: string, general: string): boolean {
  return `${simplify(tag)}-`.startsWith(`${simplify(general)}-`);
}

/** The language that plays when none is chosen, if the document or any line names one. */
export function defaultLanguageOf(document: Fields): string | undefined {
  return originalLanguageOf(document) ?? tagListsOf(document).flat()[0];
}

/**
 * The language of any `text` or `audio` that has no language tag. It is the document's `language`, or else the first
 * tag of the first line that has several languages.
 */
export function originalLanguageOf(document: Fields): string | undefined {
  if (typeof document.language === 'string') return document.language;
  return tagListsOf(document).find((tags) => tags.length > 1)?.[0];
}

/** The tags of each `text` or `audio` that is given by language, in the order of the lines. */
export function tagListsOf(document: Fields, fields = ['text', 'audio']): string[][] {
  return recordsAt(document, ['tracks'])
    .filter(({ type }) => type === 'dialogue')
    .flatMap((track) => recordsAt(track, ['lines']))
    .flatMap((line) => fields.map((field) => line[field]).filter(isByLanguage))
    .map((byLanguage) => Object.keys(byLanguage as Fields));
}

function simplify(tag: string): string {
  return tag.toLowerCase().replaceAll('_', '-');
}
