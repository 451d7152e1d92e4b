import type { Diagnostic } from '../core/index.js';

/** A diagnostic about something that could not be carried over, or that had to be assumed. `line` is the first such place. */
export interface Remark extends Diagnostic {
  /** How often it happened. */
  readonly count: number;
}

/** Collects the remarks of one import or export. A repeated message is counted, not listed again. */
export class Remarks {
  readonly #byMessage = new Map<string, Remark & { count: number }>();

  /**
   * `option` formats an option's name for remarks and errors. The command-line tool uses it to show its flags instead.
   */
  constructor(readonly option = (name: string): string => `the option "${name}"`) {}

  /** A remark is a note with the code `remark`, unless `kind` says otherwise. */
  add(message: string, line?: number, kind?: Partial<Pick<Diagnostic, 'severity' | 'code'>>): void {
    const first = this.#byMessage.get(message);
    if (first) first.count++;
    else {
      const place = { path: [], ...(line !== undefined && { line }) };
      this.#byMessage.set(message, { severity: 'note', code: 'remark', message, ...place, count: 1, ...kind });
    }
  }

  /** Adds a remark about the whole file, whose count stays 1 however often the cause is met. */
  addOnce(...[message, ...rest]: Parameters<Remarks['add']>): void {
    if (!this.#byMessage.has(message)) this.add(message, ...rest);
  }

  get list(): Remark[] {
    return [...this.#byMessage.values()];
  }
}
