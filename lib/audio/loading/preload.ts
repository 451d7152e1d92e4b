import type { Timeline, Warning } from '../../core/index.js';
import { findCrowding } from '../playback/voice-limit-warnings.js';
import { analysisOf, filesToAnalyse } from './analysis-cache.js';
import type { AudioCache } from './audio-cache.js';
import type { CachedFile } from './cached-file.js';
import { unanswered, watchLoader } from './loader-watch.js';

/** Settings for `Mixer.preload`. Both are optional. */
export interface PreloadOptions {
  /** Aborts the loading, which then rejects. Files that something else is waiting for go on loading. */
  readonly signal?: AbortSignal;
  /** Hears the share that is done, from 0 to 1, each time that it grows. Every file counts the same. */
  readonly onProgress?: (share: number) => void;
}

/** The part of a file's progress that is its download; the rest is decoding and surveying. */
const DOWNLOAD_SHARE = 0.9;

/** Resolves when a file is loaded, and all that a timeline needs to be worked out from it ahead of play has been. @internal */
export async function whenReady(
  timeline: Timeline,
  src: string,
  entry: CachedFile,
  isStretched: boolean,
): Promise<void> {
  await entry.loading;
  // Levels or a rendition that fail are a warning of the play's, and no reason to fail the loading.
  await Promise.allSettled([entry.lendLevels(src, timeline)]);
  if (!entry.decoded) return;
  const { source } = entry.decoded;
  const made = await Promise.allSettled(entry.renditions.of(timeline.audio, src, source).values());
  const renditions = made.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  if (isStretched) await Promise.all([source, ...renditions].map(analysisOf));
}

/** Loads a timeline's files into a library, to be kept there, while `alsoReady` goes on. @internal */
export async function preload(
  library: AudioCache,
  timeline: Timeline,
  alsoReady: Promise<Warning[]>,
  { signal, onProgress }: PreloadOptions,
): Promise<Warning[]> {
  signal?.throwIfAborted();
  const hold = library.hold(timeline);
  const unloads = library.unloadsOf(timeline);
  const files = [...hold.files];
  const stretched = filesToAnalyse(timeline.audio);
  const ready = new Set<CachedFile>();
  let told = 0;
  let isOver = false;
  let isKept = false;
  const tell = (): void => {
    const done = files.reduce((sum, [, entry]) => sum + (ready.has(entry) ? 1 : DOWNLOAD_SHARE * entry.progress), 0);
    const share = done / files.length;
    if (!isOver && share > told && share < 1) onProgress?.((told = share));
  };

  let fail!: (cause: unknown) => void;
  const abort = (): void => fail(signal!.reason);
  // A listener that throws must fail this preload, not the download that others share.
  const listener = (): void => {
    try {
      tell();
    } catch (cause) {
      fail(cause);
    }
  };
  // The preload stops waiting for these files, but their loads go on, because the loader may only be slow.
  const giveUps = new Map<string, () => void>();
  const unwatch = watchLoader([...hold.files.values()], () => {
    for (const [src, entry] of files) if (entry.awaitsLoader) giveUps.get(src)!();
  });
  try {
    await new Promise((resolve, reject) => {
      fail = reject;
      signal?.addEventListener('abort', abort);
      const loads = files.map(async ([src, entry]) => {
        entry.progressListeners.add(listener);
        const givenUp = new Promise<void>((giveUp) => giveUps.set(src, giveUp));
        await Promise.race([whenReady(timeline, src, entry, stretched.has(src)), givenUp]);
        ready.add(entry);
        tell();
      });
      Promise.all([alsoReady, ...loads]).then(resolve, reject);
    });
    isKept = !library.isDisposed && library.unloadsOf(timeline) === unloads;
    if (isKept) library.keep(timeline, hold);
    onProgress?.(1);
    return [
      ...(await alsoReady),
      ...files.flatMap(([src, entry]) => (entry.loaded ? entry.report(src, timeline) : unanswered(src))),
      ...findCrowding(timeline, new Map(files)),
    ];
  } finally {
    isOver = true;
    unwatch();
    signal?.removeEventListener('abort', abort);
    for (const [, entry] of files) entry.progressListeners.delete(listener);
    if (!isKept) hold.release();
  }
}
