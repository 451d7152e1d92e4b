import { locateProblems, MOST_DIAGNOSTICS } from '../../../compiler/index.js';
import type { Diagnostic, DocumentPath, Severity } from '../../../core/index.js';
import type { Code } from '../report.js';

/** Collects the diagnostics of one document. A diagnostic that is added again, as in another language, counts once. */
export class DiagnosticList {
  readonly #byKey = new Map<string, Diagnostic<Code>>();

  get all(): Diagnostic<Code>[] {
    return [...this.#byKey.values()];
  }

  add(severity: Severity, code: Code, details: Omit<Diagnostic, 'severity' | 'code'>): void {
    // The limit is higher for errors, so that a flood of warnings cannot hide an error.
    if (this.#byKey.size < (severity === 'error' ? 2 : 1) * MOST_DIAGNOSTICS)
      this.#byKey.set(`${details.path.join()} ${details.message}`, { ...details, severity, code });
  }

  /** Adds the errors that keep the document from compiling. `--json` gives them all one code. */
  addInvalid(errors: readonly Diagnostic[]): void {
    for (const error of errors) this.add('error', 'invalid', error);
  }

  /** Whether the animation clip at `path` is already reported as missing. A stage would report that clip again. */
  hasMissingClip(path: DocumentPath): boolean {
    const isSame = (other: Diagnostic): boolean => other.code === 'missing-target' && other.path.join() === path.join();
    return path.at(-1) === 'clip' && this.all.some(isSame);
  }

  /** All diagnostics, each with its line and column in the document's text, in the order of the text. */
  locatedIn(text: string): Diagnostic<Code>[] {
    const located = this.all.filter(({ line }) => line !== undefined);
    const others = this.all.filter(({ line }) => line === undefined);
    return [...located, ...locateProblems(others, text)].sort((a, b) => a.line! - b.line! || a.column! - b.column!);
  }
}
