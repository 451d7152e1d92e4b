import { CommanderError } from 'commander';
import { reasonOf } from '../../core/index.js';
import { createProgram } from './program.js';
import { Progress } from './progress.js';
import { failed, printReport, reportOfError } from './report.js';
import type { Terminal } from './terminal.js';

const EXIT = { done: 0, failed: 1, misused: 2 };

/** Runs `twopop` with these arguments, and gives the exit status. It never throws. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  let status = EXIT.misused;
  const program = createProgram(terminal, async (definition, file, flags) => {
    const progress = new Progress(terminal, flags.quiet ?? false);
    const report = await definition
      .load()
      .then((work) => work(file, flags as never, progress))
      .catch((error: unknown) => reportOfError(error, file));
    progress.clear();
    printReport(report, flags, terminal);
    if (!report.problems.some(({ code }) => code === 'usage')) status = report.ok ? EXIT.done : EXIT.failed;
  });
  await program.parseAsync(args, { from: 'user' }).catch((error: unknown) => {
    // Commander also throws after it has printed the help or the version.
    if (error instanceof CommanderError && error.exitCode === 0) status = EXIT.done;
    else if (args.includes('--json'))
      printReport(failed(reasonOf(error).replace(/^error: /, ''), 'usage'), { json: true }, terminal);
  });
  return status;
}
