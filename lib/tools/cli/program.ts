import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { AB, VIDEO } from './browser/ab-and-video-flags.js';
import { CHECK } from './check/check-flags.js';
import type { CommandDefinition, Flag } from './command-definition.js';
import { EXPORT } from './convert/export-flags.js';
import { IMPORT } from './convert/import-flags.js';
import { RENDER } from './render/render-flags.js';
import type { OutputFlags } from './report.js';
import { STUDIO } from './studio/studio-flags.js';
import type { Terminal } from './terminal.js';

/** Runs a command whose arguments are valid. `file` is the address of the page if the command was given `--page`. */
type Action = (definition: CommandDefinition, file: string, flags: OutputFlags) => Promise<void>;

const OUTPUT_FLAGS: readonly Flag[] = [
  ['--json', 'print the result and the problems as one JSON object'],
  ['-q, --quiet', 'show no progress, and no closing line when all is well'],
];
const EXAMPLES = [
  'studio intro.json',
  'import lines.srt -o intro.json',
  'check intro.json',
  'render intro.json -o intro.wav',
  'ab intro.json -o report',
  'help import',
];

/** Builds the parser of the command line. On a misuse, the parser prints what is wrong and then throws. */
export function createProgram(terminal: Terminal, action: Action): Command {
  const { version } = createRequire(import.meta.url)('twopop/package.json') as { version: string };
  const program = new Command('twopop')
    .description("Edits, checks, renders and tests cinematic documents, and converts other tools' files.")
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => terminal.out(text), writeErr: (text) => terminal.err(text) })
    .showHelpAfterError('Add --help for the flags and some examples.')
    .addHelpText('after', formatExamples('twopop', EXAMPLES));
  for (const definition of [STUDIO, CHECK, IMPORT, RENDER, EXPORT, AB, VIDEO]) {
    const command: Command = program
      .command(definition.name)
      .summary(definition.summary)
      .description(definition.description)
      .argument(...definition.argument)
      .addHelpText('after', formatExamples(`twopop ${definition.name}`, definition.examples))
      .action((file: string | undefined, flags: OutputFlags & { page?: string }) => {
        const misuse = definition.findMisuse?.(file, flags);
        return misuse ? command.error(`error: ${misuse}`) : action(definition, file ?? flags.page!, flags);
      });
    for (const flag of [...definition.flags, ...OUTPUT_FLAGS]) command.addOption(toOption(flag));
  }
  return program;
}

function toOption([usage, help, { parse, choices, conflicts = [], isRequired = false, ...rules } = {}]: Flag): Option {
  const option = new Option(usage, help).default(rules.default).conflicts(conflicts).makeOptionMandatory(isRequired);
  if (choices) option.choices(choices);
  return parse ? option.argParser(parse as (text: string) => unknown) : option;
}

function formatExamples(start: string, examples: readonly string[]): string {
  return ['\nExamples:', ...examples.map((example) => `  ${start} ${example}`)].join('\n');
}
