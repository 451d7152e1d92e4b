/** The keys and indices that lead from the top of a document to one place in it. */
export type DocumentPath = readonly (string | number)[];

/** An error stops the work, a warning lets it go on, and a note only informs. */
export type Severity = 'error' | 'warning' | 'note';

/** One thing that twopop has to report about a document, a file or a play. */
export interface Diagnostic<Code extends string = string> {
  /** How serious it is. */
  readonly severity: Severity;
  /** The kind of diagnostic, for programs. */
  readonly code: Code;
  /** What happened and how to fix it, for people. */
  readonly message: string;
  /** The place in the document. The path is empty if the diagnostic is about no single place. */
  readonly path: DocumentPath;
  /**
   * The shot that the place is in, by its `src` from the main document. `path`, `line` and `column` are then places in
   * that shot. Undefined for the main document.
   */
  readonly file?: string;
  /** The line in the file, from 1, if there is a text file. */
  readonly line?: number;
  /** The column in the file, from 1. */
  readonly column?: number;
  /** The advice in the message without the path and the value, for an editor that shows those itself. */
  readonly fix?: string;
  /** For a stage's warning: the target, object or clip that it is about, exactly as the document writes it. */
  readonly target?: string;
  /** If the scene has no object for `target`: the name that was looked for, such as `hud` for `hud.opacity`. */
  readonly missingObject?: string;
  /** The exception that caused it, if there was one. */
  readonly cause?: unknown;
}

/** Starts a path that leads into a shot. The next step is the shot's `src`. No document has a field of this name. */
const IN_SHOT = '<shot>';

/** The path to the top of a shot's document, or of the main document if `file` is undefined. */
export function pathOfFile(file: string | undefined): DocumentPath {
  return file === undefined ? [] : [IN_SHOT, file];
}

/** Splits a path that may start with `pathOfFile` into a diagnostic's `file` and `path`. */
export function placeOf(path: DocumentPath): Pick<Diagnostic, 'file' | 'path'> {
  const start = path.lastIndexOf(IN_SHOT);
  return start < 0 ? { path } : { file: String(path[start + 1]), path: path.slice(start + 2) };
}

/** The text of anything thrown. */
export function reasonOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
