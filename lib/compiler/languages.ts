import { isByLanguage } from './fields.js';

/** One value for all languages, or one for each. */
export type Localized<Value> = Value | Readonly<Record<string, Value>>;

/** The value that was picked for a language. */
export interface LanguagePick<Value> {
  /** Undefined if the document has no value in any language. */
  readonly value: Value | undefined;
  /** The tag of the value's language, with hyphens. */
  readonly language: string | undefined;
  /** The same tag as the document spells it, if the document has a value for each language. */
  readonly key?: string;
}

const NAMES_SHOWN = 5;
const scripts = new Map<string, string | undefined>();

/** Formats names for a message, and shortens a long list: `"a", "b" and 3 more`. */
export function listNames(names: Iterable<string>): string {
  const all = [...names].map((name) => `"${name}"`);
  return (
    all.slice(0, NAMES_SHOWN).join(', ') + (all.length > NAMES_SHOWN ? ` and ${all.length - NAMES_SHOWN} more` : '')
  );
}

/** Picks values in one language, and remembers those that had to be taken from another. */
export class LanguageChoice {
  /** The names of the items that lack the wanted language, by the language that was used instead. */
  readonly #lacking = new Map<string, Set<string>>();
  #isOffered: boolean;

  constructor(
    private readonly subject: 'audio' | 'text',
    private readonly wanted: string | undefined,
    /** The document's language, which is the fallback. */
    private readonly original: string | undefined,
  ) {
    if (wanted !== undefined && typeof wanted !== 'string')
      throw new TypeError(`A language must be a tag such as "de" or "pt-BR", but it is of type ${typeof wanted}.`);
    this.#isOffered = wanted === undefined || nearest(wanted, original ? [original] : []) !== undefined;
  }

  /**
   * Picks the value for the wanted language, or falls back to another language. If `owner` names the item, the fallback
   * is listed in `fallbackMessages`.
   */
  pick<Value>(value: Localized<Value> | undefined, owner?: string): LanguagePick<Value> {
    if (!isByLanguage(value)) return { value: value as Value | undefined, language: this.original };
    const values = value as Readonly<Record<string, Value>>;
    const offered = Object.keys(values);
    const wanted = this.wanted ?? this.original;
    const found = nearest(wanted, offered);
    const language = found ?? nearest(this.original, offered) ?? offered[0];
    if (language === undefined) return { value: undefined, language };
    this.#isOffered ||= found !== undefined;
    if (found === undefined && wanted !== undefined && owner !== undefined)
      this.#lacking.set(language, (this.#lacking.get(language) ?? new Set<string>()).add(owner));
    return { value: values[language], language: language.replaceAll('_', '-'), key: language };
  }

  /** Whether anything in the document is in the language that was asked for. */
  get isOffered(): boolean {
    return this.#isOffered;
  }

  get fallbackMessages(): string[] {
    const wanted = this.wanted ?? this.original ?? '';
    return [...this.#lacking].map(
      ([taken, owners]) =>
        `There is no ${this.subject} in "${wanted}" for ${listNames(owners)}, so "${taken}" is used. Add it to the document.`,
    );
  }
}

/**
 * Finds the offered tag that is closest to `wanted`. For `de-AT`, that is `de-AT`, then German in the same script
 * (writing system), then any German. The script is what separates `zh-TW` from `zh-CN`.
 */
function nearest(wanted: string | undefined, offered: readonly string[]): string | undefined {
  if (wanted === undefined) return undefined;
  const [language] = subtagsOf(wanted);
  const related = offered.filter((tag) => subtagsOf(tag)[0] === language);
  if (related.length <= 1) return related[0];
  const subtags = subtagsOf(wanted);
  // A matching script counts most. After that, a tag scores for each subtag, if all of them are in the wanted tag.
  const score = (tag: string): number =>
    (subtagsOf(tag).every((subtag, index) => subtags.includes(subtag, index)) ? subtagsOf(tag).length : 0) +
    (scriptOf(tag) === scriptOf(wanted) ? 10 : 0);
  return related.reduce((best, tag) => (score(tag) > score(best) ? tag : best));
}

function subtagsOf(tag: string): string[] {
  return tag.toLowerCase().split(/[-_]/);
}

function scriptOf(tag: string): string | undefined {
  try {
    if (!scripts.has(tag)) scripts.set(tag, new Intl.Locale(tag.replaceAll('_', '-')).maximize().script);
  } catch {
    // Intl refuses some tags. Those have no known script.
  }
  return scripts.get(tag);
}
