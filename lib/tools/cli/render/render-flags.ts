import {
  CHOOSE,
  type CommandDefinition,
  DOCUMENT_FLAGS,
  LANGUAGE,
  parsedBy,
  SAMPLE_RATE,
} from '../command-definition.js';

const DEPTHS = [16, 24, 'float'];
const DEPTH = parsedBy((text) => DEPTHS.find((depth) => String(depth) === text), 'Write 16, 24 or float.');

export const RENDER: CommandDefinition = {
  name: 'render',
  summary: 'write the mix or each stem as WAV, with the dilation applied',
  description:
    'Writes the soundtrack as stereo WAV, as long as the running time. It leaves out panning, reverb, effects, notes, the time spent in waits, and whatever the game does during play.',
  argument: ['<document>'],
  flags: [
    ['-o, --output <file>', 'the WAV file; with --stems, also a folder', { isRequired: true }],
    ['--stems', 'write a file for each stem instead of the mix'],
    ['--sample-rate <hz>', 'the sample rate of the output', { ...SAMPLE_RATE, default: 48000 }],
    ['--depth <depth>', 'the bit depth of the output', { ...DEPTH, choices: DEPTHS.map(String), default: 24 }],
    ['--limiter', 'keep the mix under -1 dBFS with a look-ahead limiter; by default it is kept within 0 dBFS'],
    ['--no-limiter', 'let samples pass full scale, for use with --depth float'],
    ['--language <tag>', "the language that is spoken; by default, the document's", LANGUAGE],
    CHOOSE,
    ...DOCUMENT_FLAGS,
  ],
  examples: [
    'intro.json -o intro.wav --limiter',
    'intro.json -o stems/ --stems --depth float --language de',
    'talk.json -o talk.wav --choose yes,leave',
  ],
  // The rule `conflicts` would refuse --no-limiter as well.
  findMisuse: (_, { limiter, stems }) =>
    limiter && stems ? "option '--limiter' cannot be used with option '--stems'" : undefined,
  load: async () => (await import('./render.js')).render,
};
