import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addCheck } from './commands/check.js';
import { addExport } from './commands/export.js';
import { addExamples, type Choose } from './commands/flags.js';
import { addImport } from './commands/import.js';
import { addAb, addVideo } from './commands/play.js';
import { addRender } from './commands/render.js';
import { addStudio } from './commands/studio.js';
import type { Terminal } from './terminal.js';

/** The commands, their flags and their help. Parsing calls `choose`, or throws once it has said what is wrong. */
export function createProgram(terminal: Terminal, choose: Choose): Command {
  const { version } = createRequire(import.meta.url)('twopop/package.json') as { version: string };
  const program = new Command('twopop')
    .description("Edits, checks, renders and tests cinematic documents, and converts other tools' files.")
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => terminal.out(text), writeErr: (text) => terminal.err(text) })
    .showHelpAfterError('Add --help for the flags and some examples.');
  addExamples(program, [
    'studio intro.json',
    'import lines.srt -o intro.json',
    'check intro.json',
    'render intro.json -o intro.wav',
    'ab intro.json -o report',
    'help import',
  ]);
  for (const add of [addStudio, addCheck, addImport, addRender, addExport, addAb, addVideo]) {
    add(program, choose)
      .option('--json', 'print the result and the problems as one JSON object')
      .option('-q, --quiet', 'show no progress, and no closing line when all is well');
  }
  return program;
}
