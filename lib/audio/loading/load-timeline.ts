import type { CinematicDocument, CompileOptions, StoredBy, TrackType } from '../../compiler/index.js';
import { copyData, type Diagnostic, DocumentError, reasonOf, type Timeline, timelineWith } from '../../core/index.js';
import { streamAboveOf, type StreamOptions } from '../streaming/stream.js';
import { WorkerStreamer } from '../streaming/worker-streamer.js';
import { abortable, waitAtMost } from './abortable.js';
import { download, resolveUrl } from './download.js';
import { needsOf } from './file-needs.js';
import { closeLoaded, type Loaded, type LoadOptions, loadSource } from './load-source.js';
import { measureLaterMouths } from './later-mouths.js';
import { MeasuredFiles } from './measured-files.js';
import { PermanentError, withRetries } from './fetch-with-retries.js';
import { Retiming } from './retiming.js';

const DEFAULT_MEASURE_TIMEOUT = 20;
/** The longest delay of `setTimeout`. With a longer delay, the timer fires at once. */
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
 * Fetches a document and its shots, resolves its `src`s against its address, measures the audio that its times depend on, and
 * compiles it. Comments and trailing commas are fine. Audio that is missing is a warning, and the scene still plays;
 * if it arrives later, the timeline's times are corrected.
 *
 * @param url The document's address; or the document itself, to have its audio measured.
 * @throws {@link twopop!DocumentError} with the line and column of each error.
 */
export async function loadTimeline<const Types extends readonly TrackType[] = []>(
  url: string | URL | CinematicDocument<StoredBy<Types>>,
  options: LoadTimelineOptions<Types> = {},
): Promise<Timeline> {
  streamAboveOf(options);
  measureTimeoutOf(options);
  // The document is copied before the first await, so that the caller's later changes to it do not matter.
  const isAddress = typeof url === 'string' || url instanceof URL;
  const given = isAddress ? undefined : copyData(url);
  const { text, address } = isAddress ? await fetchText(url, options) : {};
  const { parseDocument, loadShots } = await importCompiler(options);
  const input = text === undefined ? given : await parseDocument(text, address!);

  /** The text of each document that was fetched. The main document has no `src`. */
  const texts = new Map<string | undefined, string | undefined>([[undefined, text]]);
  const documents = await loadShots(input, async (src) => {
    if (options.documents && Object.hasOwn(options.documents, src)) return options.documents[src];
    const shot = await fetchText(resolveSource(src, address, options), options);
    texts.set(src, shot.text);
    return parseDocument(shot.text, shot.address);
  });
  options.signal?.throwIfAborted();
  try {
    return await measureAndCompile(input, { ...options, documents }, address);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    throw new DocumentError(await locate(error.problems, texts), address);
  }
}

/** Adds a line and a column to each error whose file has a text. A syntax error has them already. */
async function locate(
  problems: readonly Diagnostic[],
  texts: ReadonlyMap<string | undefined, string | undefined>,
): Promise<Diagnostic[]> {
  const located: Diagnostic[] = [];
  for (const file of new Set(problems.map((problem) => problem.file))) {
    const own = problems.filter((problem) => problem.file === file);
    const text = own[0]!.line === undefined ? texts.get(file) : undefined;
    if (text === undefined) located.push(...own);
    else located.push(...(await import('../../compiler/json/json-places.js')).locateProblems(own, text));
  }
  return located;
}

/** Fetches a document, and meanwhile the code that reads it. `address` is the URL after any redirects. */
export async function fetchText(
  url: string | URL,
  options: LoadTimelineOptions,
): Promise<{ text: string; address: string }> {
  const { baseUrl, signal } = options;
  const code = Promise.all([
    importCompiler(options),
    importWithRetries(() => import('../../formats/text/decode-text.js'), signal),
  ]);
  async function fetchDocument(): Promise<{ text: string; address: string }> {
    try {
      const result = await download(resolveUrl(url, baseUrl), {
        signal,
        async read({ blob, address, isConfirmed }) {
          const [{ parseDocument }, { decodeText }] = await code;
          const { text } = await decodeText(new Uint8Array(await blob.arrayBuffer()));
          const isWhole =
            isConfirmed || (await Promise.allSettled([parseDocument(text, address)]))[0].status === 'fulfilled';
          return { content: { text, address }, ending: isWhole ? 'whole' : 'doubtful' };
        },
      });
      if (result!.ending === 'cut') throw new Error('it arrived cut short');
      return result!.content;
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Error(
        `The cinematic "${String(url)}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`,
        { cause },
      );
    }
  }
  return (await Promise.all([fetchDocument(), code]))[0];
}

/** Loads the compiler on demand, so that a game that plays only compiled timelines does not download it. */
function importCompiler({ signal }: LoadTimelineOptions): Promise<typeof import('../../compiler/lazy-entry.js')> {
  return importWithRetries(() => import('../../compiler/lazy-entry.js'), signal);
}

async function importWithRetries<Module>(
  load: () => Promise<Module>,
  signal: AbortSignal | undefined,
): Promise<Module> {
  try {
    return await withRetries(() => abortable(load(), signal), { signal });
  } catch (cause) {
    signal?.throwIfAborted();
    // Some browsers remember a failed import for as long as the page is open.
    const message = `The code of twopop's compiler could not be fetched: ${reasonOf(cause)}. Check that every file of the game's bundle is served, and reload the page.`;
    throw new PermanentError(message, { cause });
  }
}

async function measureAndCompile(input: unknown, options: LoadTimelineOptions, address?: string): Promise<Timeline> {
  const { compileValid, filesToMeasure, gatherShots, validateDocument } = await importCompiler(options);
  const document = validateDocument(input, options.trackTypes);
  const files = gatherShots(document, options);
  const resolve = (src: string): string => resolveSource(src, address, options);
  const { signal, audioLengths: given = {} } = options;
  const needed = filesToMeasure(files, options.language).filter((src) => !Object.hasOwn(given, src));
  const measured = new MeasuredFiles(options.load);
  const compile = (): Timeline => {
    const lengths = needed.map((src) => [src, measured.lengths.get(resolve(src)) ?? 0] as const);
    const audioLengths = { ...given, ...Object.fromEntries(lengths) };
    return compileValid(document, { ...options, audioLengths }, resolve, files);
  };

  const streamer = new WorkerStreamer(options);
  /**
   * Loads a file, or opens a long one only for its length. A slow server must not keep the game from its scene, so this
   * resolves after `measureTimeout`, and the file corrects the timeline if it arrives later.
   */
  async function measure(src: string): Promise<void> {
    if (measured.lengths.has(src) || measured.missing.has(src)) return;
    signal?.throwIfAborted();
    const message = `The audio file "${src}" did not load within measureTimeout, so the timeline's times leave its length out until it arrives. Raise that, or give the document or the line a "duration".`;
    measured.missing.set(src, { code: 'audio-timeout', message });
    const loading = loadSource(src, options, { signal, streamer }).then((loaded) => {
      closeLoaded(loaded);
      measured.keep(src, loaded);
    });
    await waitAtMost(Math.min(LONGEST_TIMER_MS, 1000 * measureTimeoutOf(options)), signal, loading);
  }

  await Promise.all(needed.map(resolve).map(measure));
  const wasGuessed = measured.missing.size > 0;
  const first = compile();
  const needs = needsOf(first);
  await Promise.all([...first.mouthFiles].filter((src) => needs.first.has(src)).map(measure));
  // If the levels fail here, a play tries again and gives the warning.
  await measureLevels(first, measured).catch(() => undefined);

  // A slow file may have arrived since the first compilation.
  const compiled = wasGuessed ? timelineWith(compile(), { levels: first.levels }) : first;
  if (measured.missing.size > 0) measured.retiming = new Retiming(compiled, measured.missing, compile);
  const timeline = measured.retiming?.timeline ?? compiled;
  measured.attachTo(timeline);
  const later = [...needs.secondsUntil.keys()].filter(
    (src) => first.mouthFiles.has(src) && !measured.lengths.has(src) && !measured.missing.has(src),
  );
  if (later.length > 0) {
    const load = (src: string): Promise<Loaded> => loadSource(src, options, { signal, streamer });
    // If this fails or is aborted, those mouths are mimed until a play has loaded their files.
    measureLaterMouths(later, timeline.levels, measured, load, signal).catch(() => undefined);
  }
  return timeline;
}

async function measureLevels({ mouthFiles, levels }: Timeline, { files }: MeasuredFiles): Promise<void> {
  if (mouthFiles.size === 0) return;
  const { levelsOf } = await import('./mouth-levels.js');
  for (const [src, { source }] of files) if (mouthFiles.has(src)) levels.set(src, await levelsOf(source));
}

/** Resolves a `src` against its document's address. A `src` that is no URL stays as it is, for the game's `load` function. */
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
