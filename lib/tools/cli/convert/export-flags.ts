import { EXPORT_FORMATS, TIME_KINDS } from '../../../formats/index.js';
import { CHOOSE, type CommandDefinition, DOCUMENT_FLAGS, LANGUAGE } from '../command-definition.js';

export const EXPORT: CommandDefinition = {
  name: 'export',
  summary: 'write subtitles or a marker list',
  description: "Prints a document's lines as subtitles, or its markers and cues as a list.",
  argument: ['<document>'],
  flags: [
    ['-o, --output <file>', 'write this file; .vtt, .srt, .txt and .csv choose the format'],
    ['--format <format>', 'what to write', { choices: EXPORT_FORMATS }],
    ['--time <kind>', 'running time fits a render, slow motion and all', { choices: TIME_KINDS, default: 'running' }],
    ['--language <tag>', 'the language that is spoken, which times the lines', LANGUAGE],
    ['--subtitle-language <tag>', 'the language of the text; by default, the one that is spoken', LANGUAGE],
    CHOOSE,
    ...DOCUMENT_FLAGS,
  ],
  examples: ['intro.json -o intro.vtt', 'intro.json --format reaper --time story'],
  load: async () => (await import('./export.js')).exportDocument,
};
