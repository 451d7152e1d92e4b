import { type Command, Option } from 'commander';
import { EXPORT_FORMATS, TIME_KINDS } from '../../../formats/index.js';
import type { ExportFlags } from '../convert/export.js';
import { addDocumentFlags, addExamples, type Choose, type CommonFlags, language } from './flags.js';

export function addExport(program: Command, choose: Choose): Command {
  const command = program
    .command('export')
    .summary('write subtitles or a marker list')
    .description("Prints a document's lines as subtitles, or its markers and cues as a list.")
    .argument('<document>')
    .option('-o, --output <file>', 'write this file; .vtt, .srt, .txt and .csv choose the format')
    .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS))
    .addOption(
      new Option('--time <kind>', 'running time fits a render, slow motion and all')
        .choices(TIME_KINDS)
        .default('running'),
    )
    .option('--language <tag>', 'the language that is spoken, which times the lines', language)
    .option('--subtitle-language <tag>', 'the language of the text; by default, the one that is spoken', language)
    .action((file: string, flags: ExportFlags & CommonFlags) =>
      choose({
        file,
        flags,
        work: async (progress) => (await import('../convert/export.js')).exportDocument(file, flags, progress),
      }),
    );
  addExamples(command, ['export intro.json -o intro.vtt', 'export intro.json --format reaper --time story']);
  return addDocumentFlags(command);
}
