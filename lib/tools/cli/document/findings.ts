import { locateProblems, MOST_DIAGNOSTICS } from '../../../compiler/index.js';
import type { Diagnostic, DocumentPath, WarningCode } from '../../../core/index.js';

/** An error fails a check, a warning fails a strict one, and a note fails none. */
export type Severity = 'error' | 'warning' | 'note';

/** Every `code` that `--json` gives. What a game is warned of too has the code of that warning. */
export type Code =
  | WarningCode
  // Of the command.
  | 'usage'
  | 'failed'
  | 'unreadable'
  | 'remark'
  | 'drift'
  | 'void'
  | 'console'
  // Of a document.
  | 'invalid'
  | 'repeated-field'
  | 'too-many-languages'
  | 'missing-scene'
  | 'unmeasured-animation'
  | 'model'
  // Of its audio.
  | 'missing-audio'
  | 'remote-audio'
  | 'bad-address'
  | 'audio-file'
  | 'clipping'
  | 'cut-off'
  | 'not-mixed';

/** Something about one place in a file. */
export interface Finding extends Diagnostic {
  readonly severity: Severity;
  readonly code: Code;
}

/** Gathers what is found in one document. What is found again, as in another language, is not repeated. */
export class Findings {
  readonly #found = new Map<string, Finding>();

  get hasErrors(): boolean {
    return [...this.#found.values()].some(({ severity }) => severity === 'error');
  }

  /** Whether the models' lack of the clip at a place is known, which the stage would otherwise report again. */
  hasMissingClip(path: DocumentPath): boolean {
    const isSame = (found: Finding): boolean => found.code === 'missing-target' && found.path.join() === path.join();
    return path.at(-1) === 'clip' && [...this.#found.values()].some(isSame);
  }

  add(severity: Severity, code: Code, problem: Omit<Diagnostic, 'severity' | 'code'>): void {
    // Errors have room of their own, so that no flood of warnings hides one.
    if (this.#found.size < (severity === 'error' ? 2 : 1) * MOST_DIAGNOSTICS)
      this.#found.set(`${problem.path.join()} ${problem.message}`, { ...problem, severity, code });
  }

  /** For what keeps the document from compiling. */
  addFaults(problems: readonly Diagnostic[]): void {
    for (const problem of problems) this.add('error', 'invalid', problem);
  }

  /** Each with its line and column in the document's text, and in that order. */
  placedIn(text: string): Finding[] {
    const all = [...this.#found.values()];
    const placed = all.filter(({ line }) => line !== undefined);
    const others = all.filter(({ line }) => line === undefined);
    return [...placed, ...locateProblems(others, text)].sort((a, b) => a.line! - b.line! || a.column! - b.column!);
  }
}
