import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RenderFlags } from '../render/render.js';
import { addDocumentFlags, addExamples, type Choose, type CommonFlags, language, sampleRate } from './flags.js';

const DEPTHS = [16, 24, 'float'] as const;

export function addRender(program: Command, choose: Choose): Command {
  const command = program
    .command('render')
    .summary('write the mix or each stem as WAV, with the dilation applied')
    .description(
      'Writes the soundtrack as stereo WAV, as long as the running time. It leaves out panning, reverb, effects, notes, the time spent in waits, and whatever the game does during play.',
    )
    .argument('<document>')
    .requiredOption('-o, --output <file>', 'the WAV file; with --stems, also a folder')
    .option('--stems', 'write a file for each stem instead of the mix')
    .option('--sample-rate <hz>', 'of the output', sampleRate, 48000)
    .addOption(new Option('--depth <depth>', 'of a sample').choices(DEPTHS.map(String)).argParser(depth).default(24))
    .option('--limiter', 'keep the mix under -1 dBFS with a look-ahead limiter; by default it is kept within 0 dBFS')
    .option('--no-limiter', 'let samples pass full scale, for use with --depth float')
    .option('--language <tag>', "the language that is spoken; by default, the document's", language)
    .action((file: string, flags: RenderFlags & CommonFlags) => {
      // Commander's own check for conflicts would refuse --no-limiter as well.
      if (flags.limiter && flags.stems) command.error("error: option '--limiter' cannot be used with option '--stems'");
      choose({
        file,
        flags,
        work: async (progress) => (await import('../render/render.js')).render(file, flags, progress),
      });
    });
  addExamples(command, [
    'render intro.json -o intro.wav --limiter',
    'render intro.json -o stems/ --stems --depth float --language de',
  ]);
  return addDocumentFlags(command);
}

function depth(text: string): RenderFlags['depth'] {
  const found = DEPTHS.find((choice) => String(choice) === text);
  if (found === undefined) throw new InvalidArgumentError('Write 16, 24 or float.');
  return found;
}
