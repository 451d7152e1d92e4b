import { formatPath } from '../../core/index.js';
import { printable, type Remark } from '../../formats/index.js';
import type { Code, Finding } from './document/findings.js';
import { withFlags } from './failure.js';

/** A finding as `--json` gives it. */
export interface Reported extends Omit<Finding, 'path'> {
  /** Undefined where the message names it. */
  readonly file?: string;
  readonly path?: string;
}

/** What a command has to say. */
export interface Report {
  readonly ok: boolean;
  /** For standard error. */
  readonly problems: readonly Reported[];
  /** For standard output. */
  readonly text?: string;
  /** The last line on standard error. */
  readonly closingLine?: string;
  /** What `--json` gives in place of the text. A command that can write files lists in `files` those that it wrote. */
  readonly data?: { readonly files?: readonly { readonly file: string }[]; readonly [field: string]: unknown };
}

/** The report of a command that has ended with one error. */
export function failed(message: string, code: Code): Report {
  return { ok: false, problems: [{ severity: 'error', code, message }] };
}

export function reported({ severity, code, line, column, path, message }: Finding, file: string): Reported {
  return {
    severity,
    code,
    file,
    line,
    column,
    path: path.length > 0 ? formatPath(path) : undefined,
    message: withFlags(message),
  };
}

export function reportedRemarks(remarks: readonly Remark[], file: string): Reported[] {
  return remarks.map(({ message, line, count }) => {
    const times = count === 1 ? '' : ` (${count} times${line === undefined ? '' : ', first here'})`;
    return reported({ severity: 'note', code: 'remark', path: [], message: message + times, line }, file);
  });
}

/** As compilers write it, so that editors and CI logs link it to its place. */
export function formatProblem({ severity, file = 'twopop', line, column, message }: Reported): string {
  return printable(`${[file, line, column].filter((part) => part !== undefined).join(':')}: ${severity}: ${message}`);
}
