import type { PcmAudio } from '../dsp/signal.js';
import { decodeText } from '../files/decode-text.js';
import { parseDocument } from '../files/json-text.js';
import { reasonOf, type Warning } from '../time/warning.js';
import { type CompileOptions, compileValid } from '../timeline/compile.js';
import { DocumentError } from '../timeline/document-error.js';
import { filesToMeasure } from '../timeline/files-to-measure.js';
import type { CinematicDocument } from '../timeline/schema.js';
import type { Timeline } from '../timeline/timeline.js';
import type { StoredBy, TrackType } from '../timeline/track-type.js';
import { validateDocument } from '../timeline/validate.js';
import { fetchFile, refuseWebPage, resolveUrl } from './download.js';
import { type Loaded, type LoadOptions, loadSource, type Playable } from './load-source.js';
import { type Measured, measured } from './measured.js';
import { isStream, secondsOf, streamAboveOf, type Streamer, type StreamOptions } from './stream.js';
import { WorkerStreamer } from './worker-streamer.js';

const DEFAULT_MEASURE_TIMEOUT = 20;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Settings for {@link loadTimeline}. All are optional. */
export interface LoadTimelineOptions<Types extends readonly TrackType[] = readonly TrackType[]>
  extends CompileOptions<Types>, LoadOptions, StreamOptions {
  /** Aborts the loading, which then rejects. */
  readonly signal?: AbortSignal;
  /** How long to wait for a file that has to be measured, in seconds, before taking it as missing. By default, 20. */
  readonly measureTimeout?: number;
}

/**
 * Fetches a document, resolves its `src`s against its address, measures the audio that its times depend on, and
 * compiles it. Comments and trailing commas are fine. Audio that is missing is a warning, and the scene still plays.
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
    const { locateProblems } = await import('../files/json-places.js');
    throw new DocumentError(locateProblems(error.problems, text), address);
  }
}

export async function fetchText(
  url: string | URL,
  { baseUrl, signal }: LoadTimelineOptions,
): Promise<{ text: string; address: string }> {
  try {
    const requested = resolveUrl(url, baseUrl);
    const response = await fetchFile(requested, signal);
    const bytes = new Uint8Array(await response.arrayBuffer());
    refuseWebPage(bytes);
    return { text: decodeText(bytes), address: response.url || requested };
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
  const lengths = new Map(Object.entries(options.audioLengths ?? {}));
  const needed = filesToMeasure(document, options.language).filter((src) => !lengths.has(src));
  const streamer = new WorkerStreamer(options);
  const results = new Map<string, Loaded>();
  const load = async (sources: Iterable<string>): Promise<void> => {
    const fresh = [...new Set(sources)].filter((src) => !results.has(src));
    const loaded = await Promise.all(fresh.map((src) => measure(src, options, streamer)));
    options.signal?.throwIfAborted();
    fresh.forEach((src, index) => results.set(src, loaded[index]!));
  };

  await load(needed.map(address));
  for (const src of needed) {
    const loaded = results.get(address(src))!;
    lengths.set(src, 'fault' in loaded ? 0 : secondsOf(loaded.source));
  }
  const compiled = compileValid(document, { ...options, audioLengths: Object.fromEntries(lengths) }, address);
  await load(compiled.mouthFiles);

  const files = new Map<string, Playable<PcmAudio>>();
  const faults: Warning[] = [];
  for (const [src, loaded] of results) {
    if ('fault' in loaded) faults.push(loaded.fault);
    else if (!isStream(loaded.source)) files.set(src, { ...loaded, source: loaded.source });
  }
  await measureLevels(compiled, files).catch(() => undefined); // a play tries again, and warns
  const timeline = { ...compiled, warnings: [...faults, ...compiled.warnings] };
  measured.set(timeline, { load: options.load, files });
  return timeline;
}

async function measureLevels({ mouthFiles, levels }: Timeline, files: Measured['files']): Promise<void> {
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

/** A long file is only opened for its length. A server that never answers must not keep the game from its scene. */
async function measure(src: string, options: LoadTimelineOptions, streamer: Streamer): Promise<Loaded> {
  const { signal } = options;
  signal?.throwIfAborted();
  const message = `The audio file "${src}" did not load within measureTimeout, so the timeline's times leave its length out. Raise that, or give the document or the line a "duration".`;
  let giveUp!: () => void;
  const late = new Promise<Loaded>(
    (resolve) => (giveUp = () => resolve({ fault: { code: 'audio-timeout', message } })),
  );
  const timer = setTimeout(giveUp, Math.min(LONGEST_TIMER_MS, 1000 * measureTimeoutOf(options)));
  // The game's own loader does not hear the signal.
  signal?.addEventListener('abort', giveUp);
  const loading = loadSource(src, options, { signal, streamer }).then((loaded) => {
    if ('source' in loaded && isStream(loaded.source)) loaded.source.close();
    return loaded;
  });
  return Promise.race([loading, late]).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  });
}
