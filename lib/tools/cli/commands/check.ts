import type { Command } from 'commander';
import type { CheckFlags } from '../check/check.js';
import { addDocumentFlags, addExamples, type Choose, type CommonFlags, gather, language } from './flags.js';

export function addCheck(program: Command, choose: Choose): Command {
  const command = program
    .command('check')
    .summary('find every problem of a document and its audio')
    .description(
      'Lists every problem of a document and its audio, in every language, and sums it up. An error sets the exit status to 1.',
    )
    .argument('<document>')
    .option('--strict', 'fail on warnings too, such as clipping and targets that the scene lacks')
    .option('--no-mix', 'do not render the mix to look for clipping, which is most of the work')
    .option('--language <tag>', 'check this language alone', language)
    .option('--from-game <name>', 'an object, a clip or a glTF extension that the game supplies; repeatable', gather)
    .action((file: string, flags: CheckFlags & CommonFlags) =>
      choose({
        file,
        flags,
        work: async (progress) => (await import('../check/check.js')).check(file, flags, progress),
      }),
    );
  addExamples(command, [
    'check intro.json',
    'check intro.json --strict --json',
    'check intro.json --animations hero.glb --track-type particles',
  ]);
  return addDocumentFlags(command);
}
