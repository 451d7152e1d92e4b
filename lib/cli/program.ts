import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { LONGEST_SECONDS } from '../timeline/limits.js';
import type { CheckFlags } from './check.js';
import type { ExportFlags } from './export.js';
import {
  addDocumentFlags,
  addExamples,
  type Choose,
  type CommonFlags,
  depth,
  language,
  numberFrom,
  sampleRate,
} from './flags.js';
import type { ImportFlags } from './import.js';
import { addAb, addVideo } from './play-commands.js';
import type { RenderFlags } from './render.js';
import { addStudio } from './studio/command.js';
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

function addCheck(program: Command, choose: Choose): Command {
  const command = program
    .command('check')
    .summary('find every problem of a document and its audio')
    .description(
      'Lists every problem of a document and its audio, in every language, and sums it up. An error sets the exit status to 1.',
    )
    .argument('<document>')
    .option('--strict', 'fail on warnings too, such as clipping and audio that is cut off')
    .option('--no-mix', 'do not render the mix to look for clipping, which is most of the work')
    .option('--language <tag>', 'check this language alone', language)
    .action((file: string, flags: CheckFlags & CommonFlags) =>
      choose({ file, flags, work: async (progress) => (await import('./check.js')).check(file, flags, progress) }),
    );
  addExamples(command, [
    'check intro.json',
    'check intro.json --strict --json',
    'check intro.json --animations hero.glb --own-track particles',
  ]);
  return addDocumentFlags(command);
}

function addImport(program: Command, choose: Choose): Command {
  const command = program
    .command('import')
    .summary("make a document of another tool's file, or merge that into one")
    .description(
      'Prints the document that a file makes. It reads audio files, with the markers and loops of WAV; Audacity labels, Reaper marker lists, SRT, WebVTT, Rhubarb Lip Sync JSON and TSV, and Theatre.js projects, and lists what it cannot carry over.',
    )
    .argument('<file>', 'the file, or - for standard input')
    .option('-o, --output <document>', 'write the document here instead of printing it')
    .option('--into <document>', 'add the tracks to this document, keeping its comments and layout')
    .option('--replace', 'replace a track of the same name, or an --output that exists')
    .addOption(
      new Option('--time <kind>', 'with --into: running, if the times were placed against a render').choices([
        'story',
        'running',
      ]),
    )
    .option('--line <id>', 'with --into: the line that mouth shapes belong to')
    .option('--language <tag>', 'the language of the file; with --into, subtitles become a translation', language)
    .option('--at <seconds>', 'shift everything by this much', numberFrom(-LONGEST_SECONDS, LONGEST_SECONDS))
    .addOption(new Option('--markers-as <kind>', 'what markers become').choices(['markers', 'cues']))
    .addOption(
      new Option('--format <format>', 'overrule what the content suggests').choices([
        'audio',
        'audacity',
        'reaper',
        'srt',
        'vtt',
        'rhubarb',
        'theatre',
      ]),
    )
    .option('--encoding <name>', 'the code page of a file that is not Unicode, such as windows-1251')
    .option('--fps <rate>', 'for times in frames or timecode', numberFrom(1, 1000))
    .option('--bpm <tempo>', 'for times in bars and beats', numberFrom(1, 1000))
    .option('--beats-per-bar <count>', 'for those too; by default, 4', numberFrom(1, 64))
    .option('--sample-rate <hz>', 'for times in samples', sampleRate)
    .addOption(
      new Option('--time-unit <unit>', 'what plain numbers in a Reaper list count').choices([
        'seconds',
        'samples',
        'frames',
        'beats',
      ]),
    )
    .option('--src <url>', 'what the document calls an audio file by')
    .option('--target <property>', 'what mouth shapes move, such as Face.morphTargetInfluences.jawOpen')
    .option('--sheet <name>', 'which sheet of a Theatre.js project')
    .action((file: string, flags: ImportFlags & CommonFlags) =>
      choose({
        file,
        flags,
        work: async (progress) => (await import('./import.js')).importDocument(file, flags, progress),
      }),
    );
  return addExamples(command, [
    'import take.wav -o intro.json',
    'import markers.csv --into intro.json --bpm 98 --markers-as cues',
    'import lines.de.srt --into intro.json --language de',
    'import warn.rhubarb.json --into intro.json --line warn',
  ]);
}

function addRender(program: Command, choose: Choose): Command {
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
    .option('--depth <depth>', '16, 24 or float', depth, 24)
    .addOption(new Option('--limiter', 'keep the mix under -1 dBFS').conflicts('stems'))
    .option('--language <tag>', "the language that is spoken; by default, the document's", language)
    .action((file: string, flags: RenderFlags & CommonFlags) =>
      choose({ file, flags, work: async (progress) => (await import('./render.js')).render(file, flags, progress) }),
    );
  addExamples(command, [
    'render intro.json -o intro.wav --limiter',
    'render intro.json -o stems/ --stems --depth float --language de',
  ]);
  return addDocumentFlags(command);
}

function addExport(program: Command, choose: Choose): Command {
  const command = program
    .command('export')
    .summary('write subtitles or a marker list')
    .description("Prints a document's lines as subtitles, or its markers and cues as a list.")
    .argument('<document>')
    .option('-o, --output <file>', 'write this file; .vtt, .srt, .txt and .csv choose the format')
    .addOption(new Option('--format <format>', 'what to write').choices(['vtt', 'srt', 'audacity', 'reaper']))
    .addOption(
      new Option('--time <kind>', 'running time fits a render, slow motion and all')
        .choices(['running', 'story'])
        .default('running'),
    )
    .option('--language <tag>', 'the language that is spoken, which times the lines', language)
    .option('--subtitle-language <tag>', 'the language of the text; by default, the one that is spoken', language)
    .action((file: string, flags: ExportFlags & CommonFlags) =>
      choose({
        file,
        flags,
        work: async (progress) => (await import('./export.js')).exportDocument(file, flags, progress),
      }),
    );
  addExamples(command, ['export intro.json -o intro.vtt', 'export intro.json --format reaper --time story']);
  return addDocumentFlags(command);
}
