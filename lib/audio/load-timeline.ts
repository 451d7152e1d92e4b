import type { AudioData } from '../mixer/soundtrack.js';
import { reasonOf, type Warning } from '../time/warning.js';
import { type CompileOptions, compileTimeline } from '../timeline/compile.js';
import { DocumentError } from '../timeline/document-error.js';
import type { CinematicDocument } from '../timeline/schema.js';
import type { Timeline } from '../timeline/timeline.js';
import { validateDocument } from '../timeline/validate.js';
import { decodeText, locateProblems, parseDocument } from './document-text.js';
import { fetchFile, refuseWebPage, resolveUrl } from './download.js';
import { isStream, type Loaded, type LoadOptions, loadSource, type Playable } from './load-source.js';
import { measured } from './measured.js';
import { secondsOf, streamAboveOf, type Streamer, type StreamOptions } from './stream.js';
import { WorkerStreamer } from './worker-streamer.js';

const DEFAULT_MEASURE_TIMEOUT = 20;

/** Settings for {@link loadTimeline}. All are optional. */
export interface LoadTimelineOptions extends CompileOptions, LoadOptions, StreamOptions {
  /** Aborts the loading, which then rejects. */
  readonly signal?: AbortSignal;
  /** How long to wait for a file that has to be measured, in seconds, before taking it as missing. By default, 20. */
  readonly measureTimeout?: number;
}

/**
 * Fetches a document, resolves its `src`s against its address, measures the audio that its length depends on, and
 * compiles it. Comments and trailing commas are fine. Audio that is missing is a warning, and the scene still plays.
 *
 * @param url The document's address; or the document itself, to have its audio measured.
 * @throws {@link twopop!DocumentError} with the line and column of each fault.
 */
export async function loadTimeline(
  url: string | URL | CinematicDocument,
  options: LoadTimelineOptions = {},
): Promise<Timeline> {
  streamAboveOf(options);
  if (typeof url !== 'string' && !(url instanceof URL)) return measureAndCompile(validateDocument(url), options);

  const { text, address } = await fetchText(url, options);
  const input = await parseDocument(text, address);
  try {
    return await measureAndCompile(validateDocument(input), options, address);
  } catch (error) {
    throw error instanceof DocumentError ? await locateProblems(error, text, address) : error;
  }
}

async function fetchText(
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

/** `document` is the validator's copy, so its `src`s can be rewritten. */
async function measureAndCompile(
  document: CinematicDocument,
  options: LoadTimelineOptions,
  address?: string,
): Promise<Timeline> {
  const lengths = new Map(Object.entries(options.audioLengths ?? {}));
  const needed = new Set<string>();
  for (const clip of document.tracks?.flatMap((track) => (track.type === 'audio' ? track.clips : [])) ?? []) {
    const given = lengths.get(clip.src);
    clip.src = resolveSource(clip.src, address, options);
    if (given !== undefined) lengths.set(clip.src, given);
    else if (document.duration === undefined && clip.duration === undefined && !clip.loop) needed.add(clip.src);
  }

  const files = new Map<string, Playable<AudioData>>();
  const faults: Warning[] = [];
  const streamer = new WorkerStreamer(options);
  const results = await Promise.all(
    [...needed].map(async (src) => [src, await measure(src, options, streamer)] as const),
  );
  options.signal?.throwIfAborted();
  for (const [src, loaded] of results) {
    if ('fault' in loaded) faults.push(loaded.fault);
    else if (!isStream(loaded.source)) files.set(src, { ...loaded, source: loaded.source });
    lengths.set(src, 'fault' in loaded ? 0 : secondsOf(loaded.source));
  }

  const compiled = compileTimeline(document, {
    animations: options.animations,
    audioLengths: Object.fromEntries(lengths),
  });
  const timeline = { ...compiled, warnings: [...faults, ...compiled.warnings] };
  measured.set(timeline, { load: options.load, files });
  return timeline;
}

/** A `src` that is no URL, or a document with no folder (`blob:`, `data:`), is left for the loader to judge. */
function resolveSource(src: string, address: string | undefined, { baseUrl }: LoadOptions): string {
  const base = address === undefined || /^(blob|data):/.test(address) ? baseUrl : address;
  try {
    return base === undefined ? src : resolveUrl(src, base);
  } catch {
    return src;
  }
}

/** A long file is only opened for its length. A server that never answers must not keep the game from its scene. */
async function measure(src: string, options: LoadTimelineOptions, streamer: Streamer): Promise<Loaded> {
  const { measureTimeout = DEFAULT_MEASURE_TIMEOUT, signal } = options;
  const message = `The audio file "${src}" did not load within measureTimeout, so the timeline's length leaves it out. Give the document a "duration".`;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<Loaded>((resolve) => {
    if (measureTimeout < Infinity)
      timer = setTimeout(() => resolve({ fault: { code: 'audio-timeout', message } }), measureTimeout * 1000);
  });
  const loading = loadSource(src, options, { signal, streamer }).then((loaded) => {
    if ('source' in loaded && isStream(loaded.source)) loaded.source.close();
    return loaded;
  });
  return Promise.race([loading, late]).finally(() => clearTimeout(timer));
}
