import { locateProblems, MOST_DIAGNOSTICS } from '../../../compiler/index.js';
import { type Diagnostic, type DocumentPath, groupBy, placeOf, type Severity } from '../../../core/index.js';
import type { Code } from '../report.js';

/** Collects the diagnostics of a document and its shots. A diagnostic that is added again, as in another language, counts once. */
export class DiagnosticList {
  readonly #byKey = new Map<string, Diagnostic<Code>>();

  get all(): Diagnostic<Code>[] {
    return [...this.#byKey.values()];
  }

  /** A place in a shot is given by `file`, or by a `path` that starts with `pathOfFile`. */
  add(severity: Severity, code: Code, details: Omit<Diagnostic, 'severity' | 'code'>): void {
    const { file = details.file, path } = placeOf(details.path);
    // The compiler starts a warning with its shot, and a report has its own place for that.
    const hasPrefix = file !== undefined && details.message.startsWith(`${file}: `);
    const message = details.message.slice(hasPrefix ? `${file}: `.length : 0);
    // The limit is higher for errors, so that a flood of warnings cannot hide an error.
    if (this.#byKey.size < (severity === 'error' ? 2 : 1) * MOST_DIAGNOSTICS)
      this.#byKey.set(`${file ?? ''} ${path.join()} ${message}`, { ...details, file, path, message, severity, code });
  }

  /** Whether the animation clip at `place` is already reported as missing. A stage would report that clip again. */
  hasMissingClip(place: DocumentPath): boolean {
    const { file, path } = placeOf(place);
    const isSame = (other: Diagnostic): boolean =>
      other.code === 'missing-target' && other.file === file && other.path.join() === path.join();
    return path.at(-1) === 'clip' && this.all.some(isSame);
  }

  /**
   * All diagnostics, each with its line and column. Those of the main document come first, then those of each shot, and
   * all are in the order of their text.
   */
  locatedIn(text: string, shotTexts: ReadonlyMap<string, string>): Diagnostic<Code>[] {
    const byFile = groupBy(this.all, ({ file = '' }) => file);
    const texts = new Map([['', text], ...shotTexts]);
    return [...new Set([...texts.keys(), ...byFile.keys()])].flatMap((file) => {
      const own = byFile.get(file) ?? [];
      const located = own.filter(({ line }) => line !== undefined);
      const others = own.filter(({ line }) => line === undefined);
      const all = [...located, ...locateProblems(others, texts.get(file) ?? '')];
      return all.sort((a, b) => a.line! - b.line! || a.column! - b.column!);
    });
  }
}
