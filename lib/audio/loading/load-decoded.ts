/** Loads a timeline's files with no mixer, for an offline render. */
import type { PcmAudio, Timeline, Warning } from '../../core/index.js';
import { latestOf } from '../../runtime/index.js';
import { type LoadOptions, loadSource } from './load-source.js';
import { measured } from './measured-files.js';

/** Tries again the files whose lengths `loadTimeline` had to guess, and gives the timeline as that corrects it. */
export async function withTrueLengths(timeline: Timeline, options: LoadOptions): Promise<Timeline> {
  const record = measured.get(timeline);
  const missing = [...(record?.faults.keys() ?? [])];
  await Promise.all(missing.map(async (src) => record!.learn(src, await loadSource(src, options))));
  return latestOf(timeline);
}

/** All the samples of one of a timeline's files. Rejects if the file is missing or cut short. */
export async function loadDecoded(
  timeline: Timeline,
  src: string,
  options: LoadOptions,
  onWarning: (warning: Warning) => void,
): Promise<PcmAudio> {
  const record = measured.get(timeline);
  const loaded = record?.files.get(src) ?? (await loadSource(src, record?.optionsFor(src, options) ?? options));
  if ('fault' in loaded) throw new Error(loaded.fault.message, { cause: loaded.fault.cause });
  if (loaded.isIncomplete) throw new Error(loaded.caveat!.message);
  if (loaded.caveat) onWarning(loaded.caveat);
  return loaded.source;
}
