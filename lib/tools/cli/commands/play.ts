/** The commands that play a cinematic in a browser. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AbFlags } from '../browser/ab.js';
import type { PlayFlags } from '../browser/play.js';
import type { VideoFlags } from '../browser/video.js';
import {
  addDocumentFlags,
  addExamples,
  type Choose,
  type CommonFlags,
  language,
  numberFrom,
  wholeFrom,
} from './flags.js';

/** A page has its own document, scene and language. */
const NOT_FOR_A_PAGE = ['scene', 'card', 'language', 'subtitleLanguage', 'root', 'trackType', 'animations'];

export function addAb(program: Command, choose: Choose): Command {
  const command = program
    .command('ab')
    .summary('play in sync and in bypass, and write a side-by-side video and a report')
    .description(
      'Plays a cinematic twice in a browser with no window, in real time and under the same stalls: in sync, and in bypass. It writes index.html, ab.webm and report.json, and the video and the trace of each play.',
    )
    .requiredOption('-o, --output <folder>', 'where to write them')
    .option(
      '--max-drift-ms <ms>',
      'exit with 1 if the play in sync drifts by more, or loses its sound',
      numberFrom(0, 1e6),
    )
    .option('--seed <number>', 'decides the stalls', wholeFrom(0, 2 ** 32 - 1, 7), 1)
    .option('--no-stalls', 'inject none')
    .action((file: string | undefined, flags: AbFlags & CommonFlags) =>
      choose({
        file: subjectOf(command, file, flags),
        flags,
        work: async (progress) => (await import('../browser/ab.js')).ab(file, flags, progress),
      }),
    );
  addExamples(command, [
    'ab intro.json -o report',
    'ab intro.json -o report --card --max-drift-ms 40',
    "ab --page 'http://localhost:5173/?qa' -o report",
  ]);
  return addPlayFlags(command);
}

export function addVideo(program: Command, choose: Choose): Command {
  const command = program
    .command('video')
    .summary('write a frame-perfect video, with the soundtrack and the subtitles')
    .description(
      'Draws every frame of a cinematic in a browser with no window, however long each takes, and writes a WebM video. The soundtrack is that of render, with the limiter.',
    )
    .requiredOption('-o, --output <file>', 'the .webm file')
    .option('--fps <rate>', "by default the document's, or else 60", numberFrom(1, 240))
    .action((file: string | undefined, flags: VideoFlags & CommonFlags) =>
      choose({
        file: subjectOf(command, file, flags),
        flags,
        work: async (progress) => (await import('../browser/video.js')).video(file, flags, progress),
      }),
    );
  addExamples(command, [
    'video intro.json -o intro.webm --scene set.glb --fps 24',
    "video --page 'http://localhost:5173/?qa' -o trailer.webm --no-subtitles",
  ]);
  return addPlayFlags(command);
}

function addPlayFlags(command: Command): Command {
  return addDocumentFlags(
    command
      .argument('[document]', 'leave it out with --page')
      .option('--scene <model>', 'a glTF file to play on, in place of the document\'s "scene"')
      .addOption(new Option('--card', 'play on the test card, as a document with no scene does').conflicts('scene'))
      .addOption(
        new Option('--page <url>', "play in the game's own page, which must call showOverlay")
          .argParser(address)
          .conflicts(NOT_FOR_A_PAGE),
      )
      .option('--height <pixels>', 'of the picture', wholeFrom(16, 4320, 720))
      .option('--no-subtitles', 'leave them out of the picture')
      .option('--language <tag>', "the language that is spoken; by default, the document's", language)
      .option('--subtitle-language <tag>', 'by default, the one that is spoken', language)
      .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
      .option('--timeout <seconds>', 'give up on a page that stands still for this long', numberFrom(1, 86400), 60),
  );
}

function subjectOf(command: Command, file: string | undefined, { page }: PlayFlags): string {
  if (page !== undefined && file !== undefined)
    command.error('error: a page has its own document; leave out one of them');
  return page ?? file ?? command.error('error: name a document, or give --page');
}

function address(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Write an address that starts with http:// or https://.');
}
