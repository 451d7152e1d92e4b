import type { Timeline, Warning } from '../../core/index.js';
import { voiceLimitWarnings } from '../playback/voice-limit-warnings.js';
import { abortable } from './abortable.js';
import { analysisOf, filesToAnalyse } from './analysis-cache.js';
import type { AudioCache } from './audio-cache.js';
import type { CachedFile } from './cached-file.js';
import { GIVE_UP_SECONDS, TICK_SECONDS } from './fetch-with-retries.js';

/** Settings for `Mixer.preload`. Both are optional. */
export interface PreloadOptions {
  /** Aborts the loading, which then rejects. Files that something else is waiting for go on loading. */
  readonly signal?: AbortSignal;
  /** Is called with the share that is done, from 0 to 1, each time that it grows. Every file counts the same. */
  readonly onProgress?: (share: number) => void;
}

/** The part of a file's progress that is its download. The rest is decoding and analysis. */
const DOWNLOAD_SHARE = 0.9;

/** Resolves when a file has loaded, and the mouth levels, clip variants and analyses that a timeline needs of it are ready. */
export async function whenReady(
  timeline: Timeline,
  src: string,
  entry: CachedFile,
  isStretched: boolean,
): Promise<void> {
  await entry.loading;
  // If the levels or a variant fail, the play gives the warning, and the loading still succeeds.
  await Promise.allSettled([entry.lendLevels(src, timeline)]);
  if (!entry.decoded) return;
  const { source } = entry.decoded;
  const results = await Promise.allSettled(entry.variants.of(timeline.audio, src, source).values());
  const variants = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  if (isStretched) await Promise.all([source, ...variants].map(analysisOf));
}

/** Loads a timeline's files and keeps them in the cache. It also waits for `otherWork`, and adds that work's warnings. */
export async function preload(
  cache: AudioCache,
  timeline: Timeline,
  otherWork: Promise<Warning[]>,
  { signal, onProgress }: PreloadOptions,
): Promise<Warning[]> {
  signal?.throwIfAborted();
  const hold = cache.hold(timeline);
  const unloads = cache.unloadsOf(timeline);
  const files = [...hold.files];
  const stretched = filesToAnalyse(timeline.audio);
  const ready = new Set<CachedFile>();
  let reported = 0;
  let isOver = false;
  let isKept = false;

  let fail!: (cause: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const reportProgress = (): void => {
    const done = files.reduce((sum, [, entry]) => sum + (ready.has(entry) ? 1 : DOWNLOAD_SHARE * entry.progress), 0);
    const share = done / files.length;
    try {
      if (!isOver && share > reported && share < 1) onProgress?.((reported = share));
    } catch (cause) {
      // A listener that throws fails this preload, but not the download that others share.
      fail(cause);
    }
  };
  const giveUps = new Map<string, () => void>();
  const loads = files.map(async ([src, entry]) => {
    entry.progressListeners.add(reportProgress);
    const givenUp = new Promise<void>((giveUp) => giveUps.set(src, giveUp));
    await Promise.race([whenReady(timeline, src, entry, stretched.has(src)), givenUp]);
    ready.add(entry);
    reportProgress();
  });

  // Stop waiting for the game's `load` function when it has answered no call for `GIVE_UP_SECONDS`. The function may
  // queue its work, so each answer restarts the count. The loads themselves go on, because it may only be slow.
  const findUnanswered = (): typeof files => files.filter(([, entry]) => entry.awaitsLoader);
  let unanswered = findUnanswered();
  let waitedSeconds = 0;
  const timer = setInterval(() => {
    const before = unanswered.length;
    unanswered = findUnanswered();
    waitedSeconds = before > 0 && before === unanswered.length ? waitedSeconds + TICK_SECONDS : 0;
    if (waitedSeconds >= GIVE_UP_SECONDS) for (const [src] of unanswered) giveUps.get(src)!();
  }, 1000 * TICK_SECONDS);

  try {
    const [warnings] = await abortable(Promise.race([failure, Promise.all([otherWork, ...loads])]), signal);
    isKept = !cache.isDisposed && cache.unloadsOf(timeline) === unloads;
    if (isKept) cache.keep(timeline, hold);
    onProgress?.(1);
    return [
      ...warnings,
      ...files.flatMap(([src, entry]) => (entry.loaded ? entry.report(src, timeline) : noAnswerWarning(src))),
      ...voiceLimitWarnings(timeline, new Map(files)),
    ];
  } finally {
    isOver = true;
    clearInterval(timer);
    for (const [, entry] of files) entry.progressListeners.delete(reportProgress);
    if (!isKept) hold.release();
  }
}

function noAnswerWarning(src: string): Warning {
  const message = `The audio file "${src}" could not be fetched: the "load" function gave no answer for ${GIVE_UP_SECONDS} s. Check that its promise resolves or rejects. The file still plays if it arrives later.`;
  return { code: 'fetch-failed', message };
}
