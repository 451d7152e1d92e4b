import { extname } from 'node:path';
import { type ExportOptions, exportTimeline } from '../../../formats/index.js';
import { followChoices } from '../../../runtime/index.js';
import { type ChooseFlags, choicesOf, describeChoices } from '../document/chosen-path.js';
import { Cinematic, type DocumentFlags } from '../document/open-and-compile.js';
import { Misuse } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import { type Report, reportedRemarks } from '../report.js';

const FORMATS_BY_EXTENSION = new Map<string, ExportOptions['format']>([
  ['.vtt', 'vtt'],
  ['.srt', 'srt'],
  ['.txt', 'audacity'],
  ['.csv', 'reaper'],
]);

export interface ExportFlags extends DocumentFlags, ChooseFlags, Partial<ExportOptions> {
  readonly output?: string;
  readonly subtitleLanguage?: string;
}

/** Prints or writes a document's lines as subtitles, or its markers and cues as a list. */
export function exportDocument(path: string, flags: ExportFlags, progress: Progress): Promise<Report> {
  const { output, language, subtitleLanguage, time } = flags;
  const format = flags.format ?? FORMATS_BY_EXTENSION.get(extname(output ?? '').toLowerCase());
  return Cinematic.use({ path }, flags, progress, async (cinematic) => {
    const timeline = await cinematic.compile({ language, subtitleLanguage });
    if (!timeline || cinematic.hasErrors) return cinematic.failureReport('exported');
    const file = output === undefined ? undefined : new OutputFiles([output], cinematic.inputs);
    if (!format)
      throw new Misuse('Say what to export: give --format, or an output whose name ends in .vtt, .srt, .txt or .csv.');

    const choices = choicesOf(timeline, flags);
    const { text, remarks } = exportTimeline(followChoices(timeline, choices), { format, time });
    await file?.writeAll([text]);
    const sentences = [...(output === undefined ? [] : [`Wrote ${output}.`]), ...describeChoices(choices)];
    return {
      ok: true,
      problems: [...cinematic.problems(), ...reportedRemarks(remarks, path)],
      text: output === undefined ? text : undefined,
      closingLine: sentences.length > 0 ? sentences.join(' ') : undefined,
      data: { format, time, choices, ...(output === undefined ? { text, files: [] } : { files: [{ file: output }] }) },
    };
  });
}
