/** The result of a command, and how it is printed as text or as JSON. */
import { type Diagnostic, formatPath, reasonOf, type WarningCode } from '../../core/index.js';
import { FormatError, printable, type Remark } from '../../formats/index.js';
import { Failure, Misuse } from './failure.js';
import type { Terminal } from './terminal.js';

type RunCode = 'usage' | 'failed' | 'unreadable' | 'remark' | 'drift' | 'void' | 'console';
type DocumentCode = 'invalid' | 'missing-shot' | 'repeated-field' | 'too-many-languages';
type SceneCode = 'missing-scene' | 'unmeasured-animation' | 'model';
type AudioCode = 'missing-audio' | 'remote-audio' | 'bad-address' | 'audio-file' | 'clipping' | 'cut-off' | 'not-mixed';
/** Every `code` that `--json` gives. A diagnostic that a game also gets has the same code as in the game. */
export type Code = WarningCode | RunCode | DocumentCode | SceneCode | AudioCode;

export type OutputFlags = Partial<Record<'json' | 'quiet', boolean>>;

export interface Report {
  readonly ok: boolean;
  /** The diagnostics, for standard error. `file` is left out if there is no file, or if the message names it. */
  readonly problems: readonly (Diagnostic<Code> & { readonly file?: string })[];
  /** The result, for standard output. */
  readonly text?: string;
  /** The last line on standard error. */
  readonly closingLine?: string;
  /** What `--json` prints in place of the text. A command that can write files lists the written ones in `files`. */
  readonly data?: { readonly files?: readonly { readonly file: string }[]; readonly [field: string]: unknown };
}

/** The report of a command that has ended with one error. */
export function failed(message: string, code: Code, place?: { file: string; line: number | undefined }): Report {
  return { ok: false, problems: [{ severity: 'error', code, path: [], message, ...place }] };
}

/** The report of a command that has thrown while it worked on `file`. */
export function reportOfError(error: unknown, file: string): Report {
  if (error instanceof Failure) return failed(error.message, error instanceof Misuse ? 'usage' : 'failed');
  if (!(error instanceof FormatError)) return failed(`${file} could not be handled: ${reasonOf(error)}`, 'failed');
  return failed(error.reason, 'unreadable', { file: error.file ?? file, line: error.line });
}

/** The remarks of an importer or an exporter, as notes about `file`. */
export function reportedRemarks(remarks: readonly Remark[], file: string): Report['problems'] {
  return remarks.map(({ message, line, count }) => {
    const times = count === 1 ? '' : ` (${count} times${line === undefined ? '' : ', first here'})`;
    return { severity: 'note', code: 'remark', path: [], message: message + times, file, line };
  });
}

export function printReport(report: Report, { json, quiet }: OutputFlags, terminal: Terminal): void {
  const { ok, text, closingLine, data } = report;
  if (json) {
    const problems = report.problems.map(({ severity, code, file, line, column, path, message }) => {
      return { severity, code, file, line, column, path: path.length > 0 ? formatPath(path) : undefined, message };
    });
    terminal.out(`${JSON.stringify({ ok, ...data, problems }, undefined, 2).replace(/[^\n]+/g, printable)}\n`);
    return;
  }
  if (text) terminal.out(text);
  // Compilers use this form, so editors and CI logs link each line to its place.
  const lines = report.problems.map(({ severity, file = 'twopop', line, column, message }) => {
    return `${[file, line, column].filter((part) => part !== undefined).join(':')}: ${severity}: ${message}`;
  });
  if (closingLine !== undefined && !(quiet && ok)) lines.push(closingLine);
  if (lines.length > 0) terminal.err(`${lines.map(printable).join('\n')}\n`);
}
