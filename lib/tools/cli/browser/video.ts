import { Misuse } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';
import { play, type PlayFlags } from './play-in-browser.js';

/** Writes a frame-perfect video of a document, or of the game's page. */
export function video(path: string, flags: PlayFlags & { readonly fps?: number }, progress: Progress): Promise<Report> {
  const { output, fps, height, subtitles } = flags;
  if (!/\.webm$/i.test(output))
    throw new Misuse(`${output} would be a WebM file. End its name with .webm; ffmpeg makes any other format of that.`);
  return play(path, flags, progress, {
    request: { job: 'video', fps, height, subtitles: subtitles && undefined },
    checkOutputs: (inputs) => new OutputFiles([output], inputs),
    async save(files, inputs) {
      await new OutputFiles([output], inputs).writeAll([files.get('video.webm')!]);
      return { ok: true, problems: [], closingLine: `Wrote ${output}.`, data: { files: [{ file: output }] } };
    },
  });
}
