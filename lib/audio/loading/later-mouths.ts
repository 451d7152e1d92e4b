/** `loadTimeline` waits only for the mouths of the first shot. These functions give the later mouths their levels. */
import type { PcmAudio, Timeline } from '../../core/index.js';
import { isStream } from '../streaming/stream.js';
import { waitAtMost } from './abortable.js';
import { closeLoaded, type Loaded, type LoadOptions, loadSource } from './load-source.js';
import { type MeasuredFiles, measuredFilesOf } from './measured-files.js';

/** A file that takes longer than this no longer keeps the next one waiting. */
const TURN_MS = 2000;

/**
 * Loads files one after another for their levels, for a play whose sound comes from another engine. It stops as soon as
 * a mixer has the timeline, because a mixer loads the same files in the order in which its play needs them.
 */
export async function measureLaterMouths(
  files: readonly string[],
  levels: Timeline['levels'],
  measured: MeasuredFiles,
  load: (src: string) => Promise<Loaded>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const measure = async (src: string): Promise<void> => {
    const loaded = await load(src);
    closeLoaded(loaded);
    measured.keepSamples(src, loaded);
    if ('source' in loaded && !isStream(loaded.source)) await addLevels(levels, src, loaded.source);
  };
  // The game first gets a moment to make its director.
  await waitAtMost(0, signal);
  for (const src of files) if (!measured.hasMixer) await waitAtMost(TURN_MS, signal, measure(src));
}

/**
 * Measures the levels that `loadTimeline` has left for later, so that a video is drawn with all of them. `decoded` has
 * the samples that are at hand.
 */
export async function finishMouths(
  timeline: Timeline,
  files: ReadonlySet<string>,
  decoded: ReadonlyMap<string, PcmAudio>,
  options: LoadOptions,
): Promise<void> {
  const { mouthFiles, levels, shots } = timeline;
  if (shots.length === 0 || !measuredFilesOf(timeline)) return;
  for (const src of files) {
    if (!mouthFiles.has(src) || levels.has(src)) continue;
    const loaded = decoded.has(src) ? { source: decoded.get(src)! } : await loadSource(src, options);
    if ('source' in loaded) await addLevels(levels, src, loaded.source);
  }
}

async function addLevels(levels: Timeline['levels'], src: string, source: PcmAudio): Promise<void> {
  const { levelsOf } = await import('./mouth-levels.js');
  levels.set(src, await levelsOf(source));
}
