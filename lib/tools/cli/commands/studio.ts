import type { Command } from 'commander';
import type { StudioFlags } from '../studio/start.js';
import { addExamples, type Choose, type CommonFlags, gather, language, wholeFrom } from './flags.js';

export function addStudio(program: Command, choose: Choose): Command {
  const command = program
    .command('studio')
    .summary('edit a document in the browser, with its sound and its scene')
    .description(
      'Serves the editor to this account alone, or to whoever has the key in the printed address, until Ctrl-C. It reads and writes only in the folder of the document. A name that no file has starts an empty one.',
    )
    .argument('<document>')
    .option('--port <number>', 'by default, one that is always the same for this document', wholeFrom(0, 65535, 4321))
    .option('--no-open', 'only print the address')
    .option('--root <folder>', 'a folder above the document whose files it may read, and that "/" stands for')
    .option('--language <tag>', "the language to start in; by default, the document's", language)
    .option('--track-type <type>', "a track type of the game's, which is edited but not played; repeatable", gather)
    .action((file: string, flags: StudioFlags & CommonFlags) =>
      choose({ file, flags, work: async () => (await import('../studio/start.js')).studio(file, flags) }),
    );
  return addExamples(command, ['studio intro.json', 'studio public/scenes/intro.json --root public']);
}
