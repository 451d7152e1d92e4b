/** Lists and renames a document's languages. Two spellings of a tag, such as "de" and "DE", are one language. */
import { type Fields, isByLanguage, LANGUAGE_FIX, LANGUAGE_TAG, revise } from '../../../compiler/index.js';
import { isSameLanguage } from '../../../formats/index.js';
import { textIn } from '../document/lane.js';
import { EditError } from './basic-edits.js';
import { reviseMatches } from './walk-document.js';

const languagesByDocument = /* @__PURE__ */ new WeakMap<Fields, readonly string[]>();

/**
 * The usual spelling of a tag: `pt_br` becomes `pt-BR`. `Intl` is not used, because it would also replace "tl" by
 * "fil", which a game that asks for "tl" would not find.
 */
export function canonicalLanguage(tag: string): string {
  const spell = (subtag: string, index: number): string => {
    if (index > 0 && subtag.length === 2) return subtag.toUpperCase();
    return index > 0 && subtag.length === 4 ? subtag.replace(/^./, (first) => first.toUpperCase()) : subtag;
  };
  return tag.trim().toLowerCase().split(/[-_]/).map(spell).join('-');
}

/** Finds the tag in `tags` that means the same language as `tag`. */
export function findLanguage(tags: readonly string[], tag: string): string | undefined {
  return tags.find((other) => isSameLanguage(other, tag.trim()));
}

/** Lists each language once, in its first spelling. The document's own `language` comes first. */
export function languagesOf(document: Fields): readonly string[] {
  const cached = languagesByDocument.get(document);
  if (cached) return cached;
  const spellings = new Set([textIn(document.language)]);
  reviseTables(document, (table) => (Object.keys(table).forEach((tag) => spellings.add(tag)), table));
  const tags = [...spellings].filter((tag) => LANGUAGE_TAG.test(tag));
  const languages = tags.filter((tag) => findLanguage(tags, tag) === tag);
  languagesByDocument.set(document, languages);
  return languages;
}

/** Gives a language another tag, in the document's `language` and in every value that is given by language. */
export function renameLanguage(document: Fields, from: string, typed: string): Fields {
  if (!LANGUAGE_TAG.test(typed.trim())) throw new EditError(LANGUAGE_FIX);
  const [old, to] = [canonicalLanguage(from), canonicalLanguage(typed)];
  const languages = languagesOf(document);
  if (to !== old && findLanguage(languages, to) !== undefined)
    throw new EditError(`The document already has "${to}". Choose a tag of its own.`);
  const renamed = reviseTables(document, (table) => {
    const [key, twin] = Object.keys(table).filter((tag) => isSameLanguage(tag, old));
    if (twin !== undefined)
      throw new EditError(`One value is given for both "${key!}" and "${twin}". Remove one first.`);
    return key === undefined || key === to ? table : revise(table, { [key]: undefined, [to]: table[key] });
  });
  // Without `language`, each value plays its first entry. Renaming moves an entry to the end, so set `language`.
  const isOwn = isSameLanguage(languages[0], old) && ('language' in document || languages.length > 1);
  return isOwn ? revise(renamed, { language: to }) : renamed;
}

/** Changes each value that is given by language. */
function reviseTables(document: Fields, change: (table: Fields) => Fields): Fields {
  const changeTable = (value: unknown): unknown => (isByLanguage(value) ? change(value as Fields) : value);
  const patterns = [
    'tracks.dialogue.lines.*.text|audio',
    'tracks.marker.markers.*.at',
    'tracks.wait.waits.*.choices.*.text',
    'speakers.*',
  ];
  return patterns.reduce((revised, pattern) => reviseMatches(revised, pattern, changeTable), document);
}
