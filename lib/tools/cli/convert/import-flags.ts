import { LONGEST_SECONDS } from '../../../compiler/index.js';
import { HIGHEST, IMPORT_FORMATS, TIME_KINDS, TIME_UNITS, TIMELINE_START } from '../../../formats/index.js';
import {
  type CommandDefinition,
  integerFrom,
  LANGUAGE,
  numberFrom,
  parsedBy,
  SAMPLE_RATE,
} from '../command-definition.js';

export const IMPORT: CommandDefinition = {
  name: 'import',
  summary: "make a document of another tool's file, or merge that into one",
  description:
    'Prints the document that a file makes. It reads audio files, with the markers and loops of WAV; markers from Audacity, Reaper, DaVinci Resolve, Premiere and Pro Tools; SRT, WebVTT, Rhubarb Lip Sync JSON and TSV, Theatre.js projects and edits in OpenTimelineIO, and lists what it cannot carry over.',
  argument: ['<file>', 'the file, or - for standard input'],
  flags: [
    ['-o, --output <document>', 'write the document here instead of printing it'],
    ['--into <document>', 'add the tracks to this document, keeping its comments and layout'],
    ['--replace', "replace a track of the same name, a line's recording, or an --output that exists"],
    ['--time <kind>', 'with --into: running, if the times were placed against a render', { choices: TIME_KINDS }],
    ['--line <id>', 'with --into: the line that a recording or its mouth shapes belong to'],
    ['--language <tag>', 'the language of the file; with --into, subtitles become a translation', LANGUAGE],
    ['--at <seconds>', 'shift everything by this much', numberFrom(-LONGEST_SECONDS, LONGEST_SECONDS)],
    ['--markers-as <kind>', 'what markers become', { choices: ['markers', 'cues'] }],
    ['--format <format>', 'overrule what the content suggests', { choices: IMPORT_FORMATS }],
    ['--encoding <name>', 'the code page of a file that is not Unicode, such as windows-1251'],
    ['--fps <rate>', 'for times in frames or timecode', numberFrom(1, HIGHEST.fps)],
    [
      '--timeline-start <timecode>',
      "the timecode of an editor's timeline that becomes 0 s",
      parsedBy((text) => TIMELINE_START.exec(text)?.[0], 'Write a timecode, such as 01:00:00:00.'),
    ],
    ['--bpm <tempo>', 'for times in bars and beats', numberFrom(1, HIGHEST.bpm)],
    ['--beats-per-bar <count>', 'for those too; by default, 4', integerFrom(1, HIGHEST.beatsPerBar, 3)],
    ['--sample-rate <hz>', 'for times in samples', SAMPLE_RATE],
    ['--time-unit <unit>', 'what plain numbers in a Reaper list count', { choices: TIME_UNITS }],
    ['--src <url>', 'what the document calls an audio file by'],
    ['--shot-folder <folder>', "where the documents of an edit's shots are, from the document"],
    ['--audio-folder <folder>', "where the files of an edit's audio tracks are, from the document"],
    ['--target <property>', 'what mouth shapes move, such as Face.morphTargetInfluences.jawOpen'],
    ['--sheet <name>', 'which sheet of a Theatre.js project'],
  ],
  examples: [
    'take.wav -o intro.json',
    'markers.csv --into intro.json --bpm 98 --markers-as cues',
    'markers.edl --into intro.json --fps 24',
    'cut.otio -o intro.json --shot-folder shots',
    'lines.de.srt --into intro.json --language de',
    'de/warn.wav --into intro.json --line warn --language de',
    'warn.rhubarb.json --into intro.json --line warn',
  ],
  load: async () => (await import('./import.js')).importDocument,
};
