import { CommanderError } from 'commander';
import { reasonOf } from '../../core/index.js';
import { FormatError, printable } from '../../formats/index.js';
import type { Job } from './commands/flags.js';
import { Failure, Misuse, withFlags } from './failure.js';
import { createProgram } from './program.js';
import { Progress } from './progress.js';
import { failed, formatProblem, type Report } from './report.js';
import { printableJson, type Terminal } from './terminal.js';

const EXIT = { done: 0, failed: 1, misused: 2 };

/** Runs the command on its arguments, and gives its exit status. It never throws. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  let job: Job | undefined;
  try {
    createProgram(terminal, (chosen) => (job = chosen)).parse(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    if (args.includes('--json')) terminal.out(printableJson(failed(reasonOf(error).replace(/^error: /, ''), 'usage')));
    return EXIT.misused;
  }
  if (!job) return EXIT.misused;

  const progress = new Progress(terminal, job.flags.quiet ?? false);
  const report = await job.work(progress).catch((error: unknown) => reportOf(error, job!.file));
  progress.clear();
  print(report, job.flags, terminal);
  if (report.ok) return EXIT.done;
  return report.problems.some(({ code }) => code === 'usage') ? EXIT.misused : EXIT.failed;
}

function print(
  { ok, problems, text, closingLine, data }: Report,
  { json, quiet }: Job['flags'],
  terminal: Terminal,
): void {
  if (json) {
    terminal.out(printableJson({ ok, ...data, problems }));
    return;
  }
  if (text) terminal.out(text);
  const lines = problems.map(formatProblem);
  if (closingLine !== undefined && !(quiet && ok)) lines.push(printable(closingLine));
  if (lines.length > 0) terminal.err(`${lines.join('\n')}\n`);
}

function reportOf(error: unknown, file: string): Report {
  if (error instanceof Failure) return failed(error.message, error instanceof Misuse ? 'usage' : 'failed');
  if (!(error instanceof FormatError))
    return failed(`${file} could not be handled: ${withFlags(reasonOf(error))}`, 'failed');
  const message = withFlags(error.reason);
  return {
    ok: false,
    problems: [{ severity: 'error', code: 'unreadable', file: error.file ?? file, line: error.line, message }],
  };
}
