import {
  type CinematicDocument,
  type CompileOptions,
  compileValid,
  filesToMeasure,
  parseDocument,
  type StoredBy,
  type TrackType,
  validateDocument,
} from '../../compiler/index.js';
import { DocumentError, reasonOf, type Timeline, timelineWith } from '../../core/index.js';
import { decodeText } from '../../formats/index.js';
import { streamAboveOf, type Streamer, type StreamOptions } from '../streaming/stream.js';
import { WorkerStreamer } from '../streaming/worker-streamer.js';
import { download, resolveUrl } from './download.js';
import { closeLoaded, type LoadOptions, loadSource } from './load-source.js';
import { measured, MeasuredFiles } from './measured-files.js';
import { Retiming } from './retiming.js';

const DEFAULT_MEASURE_TIMEOUT = 20;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Settings for {@link loadTimeline}. All are optional. */
export interface LoadTimelineOptions<Types extends readonly TrackType[] = readonly TrackType[]>
  extends CompileOptions<Types>, LoadOptions, StreamOptions {
  /** Aborts the loading, which then rejects. */
  readonly signal?: AbortSignal;
  /** How long to wait for a file that has to be measured, in seconds, before guessing its length. By default, 20. */
  readonly measureTimeout?: number;
}

/**
 * Fetches a document, resolves its `src`s against its address, measures the audio that its times depend on, and
 * compiles it. Comments and trailing commas are fine. Audio that is missing is a warning, and the scene still plays;
 * if it arrives later, the timeline's times are corrected.
 *
 * @param url The document's address; or the document itself, to have its audio measured.
 * @throws {@link twopop!DocumentError} with the line and column of each fault.
 */
export async function loadTimeline<const Types extends readonly TrackType[] = []>(
  url: string | URL | CinematicDocument<StoredBy<Types>>,
  options: LoadTimelineOptions<Types> = {},
): Promise<Timeline> {
  streamAboveOf(options);
  measureTimeoutOf(options);
  if (typeof url !== 'string' && !(url instanceof URL))
    return measureAndCompile(validateDocument(url, options.trackTypes, { mayChange: true }), options);

  const { text, address } = await fetchText(url, options);
  const input = await parseDocument(text, address);
  try {
    return await measureAndCompile(validateDocument(input, options.trackTypes), options, address);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const { locateProblems } = await import('../../compiler/json/json-places.js');
    throw new DocumentError(locateProblems(error.problems, text), address);
  }
}

export async function fetchText(
  url: string | URL,
  { baseUrl, signal }: LoadTimelineOptions,
): Promise<{ text: string; address: string }> {
  try {
    const reading = await download(resolveUrl(url, baseUrl), {
      signal,
      async read({ blob, address, isConfirmed }) {
        const text = decodeText(new Uint8Array(await blob.arrayBuffer()));
        const isWhole =
          isConfirmed || (await Promise.allSettled([parseDocument(text, address)]))[0].status === 'fulfilled';
        return { content: { text, address }, ending: isWhole ? 'whole' : 'doubtful' };
      },
    });
    if (reading!.ending === 'cut') throw new Error('it arrived cut short');
    return reading!.content;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(
      `The cinematic "${String(url)}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`,
      { cause },
    );
  }
}

async function measureAndCompile(
  document: CinematicDocument,
  options: LoadTimelineOptions,
  documentAddress?: string,
): Promise<Timeline> {
  const address = (src: string): string => resolveSource(src, documentAddress, options);
  const given = options.audioLengths ?? {};
  const needed = filesToMeasure(document, options.language).filter((src) => !Object.hasOwn(given, src));
  const record = new MeasuredFiles(options.load);
  const compile = (): Timeline => {
    const lengths = needed.map((src) => [src, record.lengths.get(address(src)) ?? 0] as const);
    return compileValid(document, { ...options, audioLengths: { ...given, ...Object.fromEntries(lengths) } }, address);
  };

  const streamer = new WorkerStreamer(options);
  const measureAll = async (sources: Iterable<string>): Promise<void> => {
    const fresh = [...new Set(sources)].filter((src) => !record.lengths.has(src) && !record.faults.has(src));
    await Promise.all(fresh.map((src) => measure(src, record, options, streamer)));
    options.signal?.throwIfAborted();
  };

  await measureAll(needed.map(address));
  const wasGuessed = record.faults.size > 0;
  const first = compile();
  await measureAll(first.mouthFiles);
  await measureLevels(first, record.files).catch(() => undefined); // a play tries again, and warns

  // A slow file may have arrived since the first compilation.
  const compiled = wasGuessed ? timelineWith(compile(), { levels: first.levels }) : first;
  if (record.faults.size > 0) record.retiming = new Retiming(compiled, record.faults, compile);
  const timeline = record.retiming?.timeline ?? compiled;
  measured.set(timeline, record);
  return timeline;
}

async function measureLevels({ mouthFiles, levels }: Timeline, files: MeasuredFiles['files']): Promise<void> {
  if (mouthFiles.size === 0) return;
  const { levelsOf } = await import('./levels.js');
  for (const [src, { source }] of files) if (mouthFiles.has(src)) levels.set(src, await levelsOf(source));
}

/** A `src` that is no URL, or a document with no folder (`blob:`, `data:`), is left for the loader to judge. */
export function resolveSource(src: string, address: string | undefined, { baseUrl }: LoadOptions): string {
  const base = address === undefined || /^(blob|data):/.test(address) ? baseUrl : address;
  try {
    return base === undefined ? src : resolveUrl(src, base);
  } catch {
    return src;
  }
}

function measureTimeoutOf({ measureTimeout = DEFAULT_MEASURE_TIMEOUT }: LoadTimelineOptions): number {
  if (typeof measureTimeout === 'number' && measureTimeout >= 0) return measureTimeout;
  throw new RangeError(`measureTimeout must be 0 or more seconds, or Infinity, but it is ${String(measureTimeout)}.`);
}

/**
 * Loads a file into the record; a long one is only opened for its length. A slow server must not keep the game from its
 * scene, so this resolves after `measureTimeout`, and the file corrects the timeline if it arrives later.
 */
async function measure(
  src: string,
  record: MeasuredFiles,
  options: LoadTimelineOptions,
  streamer: Streamer,
): Promise<void> {
  const { signal } = options;
  signal?.throwIfAborted();
  const message = `The audio file "${src}" did not load within measureTimeout, so the timeline's times leave its length out until it arrives. Raise that, or give the document or the line a "duration".`;
  record.faults.set(src, { code: 'audio-timeout', message });
  let giveUp!: () => void;
  const late = new Promise<void>((resolve) => (giveUp = () => resolve()));
  const timer = setTimeout(giveUp, Math.min(LONGEST_TIMER_MS, 1000 * measureTimeoutOf(options)));
  // The game's own loader does not hear the signal.
  signal?.addEventListener('abort', giveUp);
  const loading = loadSource(src, options, { signal, streamer }).then((loaded) => {
    closeLoaded(loaded);
    record.keep(src, loaded);
  });
  await Promise.race([loading, late]);
  clearTimeout(timer);
  signal?.removeEventListener('abort', giveUp);
}
