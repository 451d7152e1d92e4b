import type { Warning } from '../time/warning.js';
import { isByLanguage } from './fields.js';

/** One value for all languages, or one for each. */
export type Localized<Value> = Value | Readonly<Record<string, Value>>;

interface Choice<Value> {
  readonly value: Value | undefined;
  /** The language that it is in, and that as the document spells it. */
  readonly language: string | undefined;
  readonly key?: string;
}

const NAMES_SHOWN = 5;

/** `"a", "b" and 3 more`. */
export function listNames(names: Iterable<string>): string {
  const all = [...names].map((name) => `"${name}"`);
  return (
    all.slice(0, NAMES_SHOWN).join(', ') + (all.length > NAMES_SHOWN ? ` and ${all.length - NAMES_SHOWN} more` : '')
  );
}

/** Picks values in one language, and remembers those that had to be taken from another. */
export class LanguageChoice {
  /** By the language that was taken instead. */
  readonly #lacking = new Map<string, Set<string>>();
  #isOffered: boolean;

  constructor(
    private readonly subject: 'audio' | 'text',
    private readonly wanted: string | undefined,
    /** The document's own, which is the fallback. */
    private readonly original: string | undefined,
  ) {
    if (wanted !== undefined && typeof wanted !== 'string')
      throw new TypeError(`A language must be a tag such as "de" or "pt-BR", but it is of type ${typeof wanted}.`);
    this.#isOffered = wanted === undefined || nearest(wanted, original ? [original] : []) !== undefined;
  }

  /** `owner` names what the value belongs to, in a warning. Without one, a fallback is silent. */
  pick<Value>(value: Localized<Value> | undefined, owner?: string): Choice<Value> {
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

  get warnings(): Warning[] {
    const wanted = this.wanted ?? this.original ?? '';
    return [...this.#lacking].map(([taken, owners]) => ({
      code: 'missing-language',
      message: `There is no ${this.subject} in "${wanted}" for ${listNames(owners)}, so "${taken}" is used. Add it to the document.`,
    }));
  }
}

/** `de-AT` takes `de-AT`, then `de`, then any other German. */
function nearest(wanted: string | undefined, offered: readonly string[]): string | undefined {
  const subtags = wanted?.toLowerCase().split(/[-_]/) ?? [];
  const plain = offered.map((tag) => tag.toLowerCase().replaceAll('_', '-'));
  for (; subtags.length > 0; subtags.pop()) {
    const tag = subtags.join('-');
    const found = offered[plain.indexOf(tag)] ?? offered[plain.findIndex((other) => other.startsWith(`${tag}-`))];
    if (found !== undefined) return found;
  }
  return undefined;
}
