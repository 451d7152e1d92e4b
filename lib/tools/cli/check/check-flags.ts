import { CAST, type CommandDefinition, DOCUMENT_FLAGS, LANGUAGE, REPEATABLE } from '../command-definition.js';

export const CHECK: CommandDefinition = {
  name: 'check',
  summary: 'find every problem of a document and its audio',
  description:
    'Lists every problem of a document, its shots and its audio, in every language and every branch, and sums it up. An error sets the exit status to 1.',
  argument: ['<document>'],
  flags: [
    ['--strict', 'fail on warnings too, such as clipping and targets that the scene lacks'],
    ['--no-mix', 'do not render the mix to look for clipping, which is most of the work'],
    ['--language <tag>', 'check this language alone', LANGUAGE],
    [
      '--from-game <name>',
      'an object, a role, a clip or a glTF extension that the game supplies; repeatable',
      REPEATABLE,
    ],
    CAST,
    ...DOCUMENT_FLAGS,
  ],
  examples: ['intro.json', 'intro.json --strict --json', 'intro.json --animations hero.glb --track-type particles'],
  load: async () => (await import('./check.js')).check,
};
