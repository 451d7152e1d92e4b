import { checkFinite, type Diagnostic, type DocumentPath, placeOf, type WarningCode } from '../core/index.js';
import { ClipLengths } from './clip-lengths.js';
import { LanguageChoice } from './languages.js';
import { MOST_DIAGNOSTICS } from './limits.js';
import type { CompileOptions } from './options.js';

/** The languages in which one document is compiled. */
export interface DocumentLanguages {
  /** Undefined for the main document. */
  readonly file: string | undefined;
  readonly voice: LanguageChoice;
  readonly text: LanguageChoice;
}

/** What the compilations of a document and of its shots share: the options, and the diagnostics. */
export class CompilerRun {
  readonly audioLengths: ReadonlyMap<string, number>;
  readonly clipLengths: ClipLengths;
  readonly languages: DocumentLanguages[] = [];
  /**
   * Errors and warnings are keyed by file and message to drop repeats. A line's times are read twice: once to declare
   * its name, and once to compile its track.
   */
  readonly #errors = new Map<string, Diagnostic>();
  readonly #warnings = new Map<string, Diagnostic<WarningCode>>();

  constructor(
    /** What a shot takes from the main document unless it has its own. */
    readonly main: { readonly language?: string; readonly metresPerUnit?: number },
    private readonly options: CompileOptions,
    /** Gives the address by which a `src` of the main document is loaded. */
    readonly address: (src: string) => string,
  ) {
    this.audioLengths = new Map(Object.entries(options.audioLengths ?? {}));
    for (const [src, length] of this.audioLengths) checkFinite(length, `The length of "${src}"`);
    this.clipLengths = new ClipLengths(options.animations ?? []);
  }

  get hasErrors(): boolean {
    return this.#errors.size > 0;
  }

  get errors(): Diagnostic[] {
    return [...this.#errors.values()];
  }

  get warnings(): Diagnostic<WarningCode>[] {
    return [...this.#warnings.values()];
  }

  /** A shot plays in the main document's language, unless the options name another. */
  languagesFor(file: string | undefined, original = this.main.language): DocumentLanguages {
    const { language = file === undefined ? undefined : this.main.language, subtitleLanguage = language } =
      this.options;
    const text = new LanguageChoice('text', subtitleLanguage, original);
    this.languages.push({ file, text, voice: new LanguageChoice('audio', language, original) });
    return this.languages.at(-1)!;
  }

  addError(error: Diagnostic): void {
    if (this.#errors.size < MOST_DIAGNOSTICS) this.#errors.set(`${error.file ?? ''}\n${error.message}`, error);
  }

  addWarning(warning: Diagnostic<WarningCode>): void {
    if (this.#warnings.size < MOST_DIAGNOSTICS) this.#warnings.set(warning.message, warning);
  }
}

/** A warning about a place. In a shot, its message starts with the file, because a game may log only the message. */
export function warningAt(path: DocumentPath, code: WarningCode, message: string): Diagnostic<WarningCode> {
  const place = placeOf(path);
  return {
    severity: 'warning',
    code,
    message: place.file === undefined ? message : `${place.file}: ${message}`,
    ...place,
  };
}
