import { type Command, Option } from 'commander';
import { LONGEST_SECONDS } from '../../../compiler/index.js';
import { HIGHEST, IMPORT_FORMATS, TIME_KINDS, TIME_UNITS } from '../../../formats/index.js';
import type { ImportFlags } from '../convert/import.js';
import { addExamples, type Choose, type CommonFlags, language, numberFrom, sampleRate, wholeFrom } from './flags.js';

export function addImport(program: Command, choose: Choose): Command {
  const command = program
    .command('import')
    .summary("make a document of another tool's file, or merge that into one")
    .description(
      'Prints the document that a file makes. It reads audio files, with the markers and loops of WAV; Audacity labels, Reaper marker lists, SRT, WebVTT, Rhubarb Lip Sync JSON and TSV, and Theatre.js projects, and lists what it cannot carry over.',
    )
    .argument('<file>', 'the file, or - for standard input')
    .option('-o, --output <document>', 'write the document here instead of printing it')
    .option('--into <document>', 'add the tracks to this document, keeping its comments and layout')
    .option('--replace', "replace a track of the same name, a line's recording, or an --output that exists")
    .addOption(
      new Option('--time <kind>', 'with --into: running, if the times were placed against a render').choices(
        TIME_KINDS,
      ),
    )
    .option('--line <id>', 'with --into: the line that a recording or its mouth shapes belong to')
    .option('--language <tag>', 'the language of the file; with --into, subtitles become a translation', language)
    .option('--at <seconds>', 'shift everything by this much', numberFrom(-LONGEST_SECONDS, LONGEST_SECONDS))
    .addOption(new Option('--markers-as <kind>', 'what markers become').choices(['markers', 'cues']))
    .addOption(new Option('--format <format>', 'overrule what the content suggests').choices(IMPORT_FORMATS))
    .option('--encoding <name>', 'the code page of a file that is not Unicode, such as windows-1251')
    .option('--fps <rate>', 'for times in frames or timecode', numberFrom(1, HIGHEST.fps))
    .option('--bpm <tempo>', 'for times in bars and beats', numberFrom(1, HIGHEST.bpm))
    .option('--beats-per-bar <count>', 'for those too; by default, 4', wholeFrom(1, HIGHEST.beatsPerBar, 3))
    .option('--sample-rate <hz>', 'for times in samples', sampleRate)
    .addOption(new Option('--time-unit <unit>', 'what plain numbers in a Reaper list count').choices(TIME_UNITS))
    .option('--src <url>', 'what the document calls an audio file by')
    .option('--target <property>', 'what mouth shapes move, such as Face.morphTargetInfluences.jawOpen')
    .option('--sheet <name>', 'which sheet of a Theatre.js project')
    .action((file: string, flags: ImportFlags & CommonFlags) =>
      choose({
        file,
        flags,
        work: async (progress) => (await import('../convert/import.js')).importDocument(file, flags, progress),
      }),
    );
  return addExamples(command, [
    'import take.wav -o intro.json',
    'import markers.csv --into intro.json --bpm 98 --markers-as cues',
    'import lines.de.srt --into intro.json --language de',
    'import de/warn.wav --into intro.json --line warn --language de',
    'import warn.rhubarb.json --into intro.json --line warn',
  ]);
}
