/** Loads a timeline's files with no mixer, for an offline render. */
import type { PcmAudio, Timeline, Warning } from '../../core/index.js';
import { latestOf } from '../../runtime/index.js';
import { type LoadOptions, loadSource } from './load-source.js';
import { measuredFilesOf } from './measured-files.js';

/** Loads again the files whose lengths `loadTimeline` had to guess, and gives the corrected timeline. */
export async function withTrueLengths(timeline: Timeline, options: LoadOptions): Promise<Timeline> {
  const measured = measuredFilesOf(timeline);
  const missing = [...(measured?.missing.keys() ?? [])];
  await Promise.all(missing.map(async (src) => measured!.updateLength(src, await loadSource(src, options))));
  return latestOf(timeline);
}

/** Gives all the samples of one of a timeline's files. Rejects if the file is missing or cut short. */
export async function loadDecoded(
  timeline: Timeline,
  src: string,
  options: LoadOptions,
  onWarning: (warning: Warning) => void,
): Promise<PcmAudio> {
  const measured = measuredFilesOf(timeline);
  const loaded = measured?.files.get(src) ?? (await loadSource(src, measured?.optionsFor(src, options) ?? options));
  if (!('source' in loaded)) throw new Error(loaded.failure.message, { cause: loaded.failure.cause });
  if (loaded.isIncomplete) throw new Error(loaded.warning!.message);
  if (loaded.warning) onWarning(loaded.warning);
  return loaded.source;
}
