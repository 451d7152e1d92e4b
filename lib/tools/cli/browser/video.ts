import { Misuse } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';
import { play, type PlayFlags, type Saver } from './play.js';

export interface VideoFlags extends PlayFlags {
  readonly output: string;
  readonly fps?: number;
  readonly subtitles: boolean;
}

/** Writes a frame-perfect video of a document, or of a page of the game's. */
export async function video(path: string | undefined, flags: VideoFlags, progress: Progress): Promise<Report> {
  const { output, fps, height, subtitles } = flags;
  if (!/\.webm$/i.test(output))
    throw new Misuse(`${output} would be a WebM file. End its name with .webm; ffmpeg makes any other format of that.`);
  const saver: Saver = (inputs) => {
    const files = new OutputFiles([output], inputs);
    return async (made) => {
      await files.writeAll([made.get('video.webm')!]);
      return { ok: true, problems: [], closingLine: `Wrote ${output}.`, data: { files: [{ file: output }] } };
    };
  };
  return play(path, { job: 'video', fps, height, subtitles: subtitles && undefined }, flags, progress, saver);
}
