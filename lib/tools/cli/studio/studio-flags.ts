import { type CommandDefinition, integerFrom, LANGUAGE, REPEATABLE } from '../command-definition.js';

export const STUDIO: CommandDefinition = {
  name: 'studio',
  summary: 'edit a document in the browser, with its sound and its scene',
  description:
    'Serves the editor to this account alone, or to whoever has the key in the printed address, until Ctrl-C. It reads and writes only in the folder of the document. If the file does not exist, it starts an empty document.',
  argument: ['<document>'],
  flags: [
    [
      '--port <number>',
      'the port to listen on; by default, always the same for one document',
      integerFrom(0, 65535, 4321),
    ],
    ['--no-open', 'only print the address'],
    ['--root <folder>', 'a folder above the document whose files it may read, and that "/" stands for'],
    ['--language <tag>', "the language to start in; by default, the document's", LANGUAGE],
    ['--track-type <type>', "a track type of the game's, which is edited but not played; repeatable", REPEATABLE],
  ],
  examples: ['intro.json', 'public/scenes/intro.json --root public'],
  load: async () => (await import('./server.js')).studio,
};
