/** The languages of a plain document. Tags that differ only in spelling, as "de" and "DE" do, are one language. */
import { isByLanguage, LANGUAGE_TAG } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { isSameLanguage } from '../../../formats/index.js';
import { type Fields, revise } from '../text/fields.js';
import { Refusal } from './items.js';
import { reviseEach } from './revise-each.js';

export const LANGUAGE_FIX = 'Write a language tag, such as "en", "de" or "pt-BR".';

const known = /* @__PURE__ */ new WeakMap<Fields, readonly string[]>();

/**
 * The usual spelling of a tag: `pt_br` becomes `pt-BR`. Unlike Intl, it replaces no subtag, because a game that asks
 * for "tl" would not find "fil".
 */
export function canonicalLanguage(tag: string): string {
  const spell = (subtag: string, index: number): string => {
    if (index > 0 && subtag.length === 2) return subtag.toUpperCase();
    return index > 0 && subtag.length === 4 ? subtag.replace(/^./, (first) => first.toUpperCase()) : subtag;
  };
  return tag.trim().toLowerCase().split(/[-_]/).map(spell).join('-');
}

/** The one of `tags` that is the same language as `tag`. */
export function findLanguage(tags: readonly string[], tag: string): string | undefined {
  return tags.find((other) => isSameLanguage(other, tag.trim()));
}

/** Each language once, as the document first spells it. The document's own `language` comes first. */
export function languagesOf(document: Fields): readonly string[] {
  if (!known.has(document)) {
    const spellings = new Set(typeof document.language === 'string' ? [document.language] : []);
    reviseTables(document, (table) => {
      for (const tag of Object.keys(table)) spellings.add(tag);
      return table;
    });
    const tags = [...spellings].filter((tag) => LANGUAGE_TAG.test(tag));
    known.set(
      document,
      tags.filter((tag) => findLanguage(tags, tag) === tag),
    );
  }
  return known.get(document)!;
}

/** Gives a language another tag, in the document's `language` and in every value that is given by language. */
export function renameLanguage(document: Fields, from: string, typed: string): Fields {
  if (!LANGUAGE_TAG.test(typed.trim())) throw new Refusal(LANGUAGE_FIX);
  const [old, to] = [canonicalLanguage(from), canonicalLanguage(typed)];
  const languages = languagesOf(document);
  if (to !== old && findLanguage(languages, to) !== undefined)
    throw new Refusal(`The document already has "${to}". Choose a tag of its own.`);
  const renamed = reviseTables(document, (table) => {
    const [key, twin] = Object.keys(table).filter((tag) => isSameLanguage(tag, old));
    if (twin !== undefined) throw new Refusal(`One value is given for both "${key!}" and "${twin}". Remove one first.`);
    return key === undefined || key === to ? table : revise(table, { [key]: undefined, [to]: table[key] });
  });
  // With no `language`, the first tag of each value is the one that plays, and a renamed tag comes last.
  const isOwn = isSameLanguage(languages[0], old) && ('language' in document || languages.length > 1);
  return isOwn ? revise(renamed, { language: to }) : renamed;
}

/** Changes each value that is given by language. */
function reviseTables(document: Fields, change: (table: Fields) => Fields): Fields {
  const inFields = (holder: Fields, names: readonly string[]): Fields =>
    names.reduce(
      (revised, name) =>
        isByLanguage(holder[name]) ? revise(revised, { [name]: change(holder[name] as Fields) }) : revised,
      holder,
    );
  const revised = reviseEach(document, 'tracks', (track) => {
    if (track.type === 'dialogue') return reviseEach(track, 'lines', (line) => inFields(line, ['text', 'audio']));
    return track.type === 'marker' ? reviseEach(track, 'markers', (marker) => inFields(marker, ['at'])) : track;
  });
  const { speakers } = document;
  return isRecord(speakers) ? revise(revised, { speakers: inFields(speakers, Object.keys(speakers)) }) : revised;
}
