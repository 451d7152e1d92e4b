import { signal } from '@preact/signals';
import { firstValueFrom, race, Subject, timer } from 'rxjs';
import {
  analysisOf,
  type AudioCache,
  type CachedFile,
  closeLoaded,
  type PageResponse,
  haveSameSamples,
  type Hold,
  inSlices,
  isComplete,
  isStream,
  type Loaded,
  type PageRequest,
  PAGE_FRAMES,
  secondsOf,
  type Stream,
} from '../../../audio/index.js';
import { compileValid } from '../../../compiler/index.js';
import { type PcmAudio, type Timeline, timelineWith, type Warning } from '../../../core/index.js';
import { type AskServer, FileVersions } from './file-version.js';
import { FileWatcher } from './file-watcher.js';
import { Peaks } from './waveform-peaks.js';

/** What is known of one audio file so far. */
export interface Recording {
  seconds: number | undefined;
  /** Why the file cannot be played. */
  error: Warning | undefined;
  peaks: Peaks | undefined;
  /** The times of its attacks in seconds, in order. */
  readonly attacks: number[];
}

interface HeldFile {
  readonly recording: Recording;
  readonly entry: CachedFile;
  readonly hold: Hold;
  readonly abort: AbortController;
}

const PAGES_PER_REQUEST = 8;
/** How often a long file's waveform is drawn again while it is being read. */
const REDRAW_MS = 500;

/**
 * The lengths, waveforms and attacks of the document's audio files. The files are in the mixer's own cache, so none is
 * loaded twice. A file that the document plays is reloaded when it changes on the server.
 */
export class Recordings {
  /** Emits when a file has loaded or failed. */
  readonly loaded$ = new Subject<void>();
  /** Increases when a waveform has grown. */
  readonly waveformVersion = signal(0);
  /** All timelines share these mouth levels, so that mouths go on moving through an edit. */
  readonly levels: Timeline['levels'] = new Map();
  readonly #files = new Map<string, HeldFile>();
  readonly #watcher: FileWatcher;

  constructor(
    private readonly cache: AudioCache,
    askServer?: AskServer,
  ) {
    this.#watcher = new FileWatcher(new FileVersions(askServer), (address, needsWhole) =>
      this.#reload(address, needsWhole),
    );
  }

  /** Returns what is known of a file so far. The first call for an address starts to load the file. */
  get(address: string): Recording {
    return (this.#files.get(address) ?? this.#load(address)).recording;
  }

  /** Decodes a file that is not in the project yet, and returns its warnings. Throws if the file cannot be played. */
  async inspect(file: File): Promise<string[]> {
    const loaded = await this.cache.load(file.name, file);
    closeLoaded(loaded);
    if ('failure' in loaded) throw new Error(loaded.failure.message);
    return loaded.isIncomplete && loaded.warning ? [loaded.warning.message] : [];
  }

  /** Loads the present version of a file. Resolves to whether it replaced a different version. */
  async update(address: string): Promise<boolean> {
    const before = this.#files.get(address);
    if (before) await this.#watcher.check(address);
    const held = this.#files.get(address) ?? this.#load(address);
    await held.entry.loading;
    return before !== undefined && held !== before;
  }

  /** Resolves when all requested files have loaded or failed, or after `longestMs`. */
  async settled(longestMs: number): Promise<void> {
    const all = Promise.all([...this.#files.values()].map(({ entry }) => entry.loading));
    await firstValueFrom(race(all, timer(longestMs)));
  }

  /** Loads and watches a timeline's files, and returns the timeline with the shared mouth levels. */
  prepare(compiled: Timeline): Timeline {
    const timeline = timelineWith(compiled, { levels: this.levels });
    const played = audioFilesOf(timeline);
    for (const address of played) this.get(address);
    // A file that the game's own loader provides may not be on the server, and each request for it would log an error.
    const isElsewhere = (address: string): boolean =>
      this.cache.hasLoader && this.#watcher.isMissing(address) && this.get(address).error === undefined;
    this.#watcher.watch(() => played.filter((address) => !isElsewhere(address)));
    for (const address of timeline.mouthFiles) {
      const { entry } = this.#files.get(address)!;
      if (entry.loaded && !this.levels.has(address)) void entry.lendLevels(address, timeline);
    }
    return timeline;
  }

  dispose(): void {
    this.#watcher.dispose();
    for (const address of [...this.#files.keys()]) this.#drop(address);
  }

  #drop(address: string): void {
    const { hold, abort } = this.#files.get(address)!;
    this.#files.delete(address);
    abort.abort();
    hold.release();
  }

  /**
   * Loads a file again, and replaces the cached copy if the sound has changed. With `needsWhole`, resolves to false and
   * changes nothing if the file is truncated or unreadable.
   */
  async #reload(address: string, needsWhole: boolean): Promise<boolean> {
    const before = await this.#files.get(address)?.entry.loading;
    if (!before) return true;
    const loaded = await this.cache.load(address);
    const isTruncated = needsWhole && !isComplete(loaded);
    if (isTruncated || !this.#files.has(address) || isSameSound(before, loaded)) {
      closeLoaded(loaded);
      return !isTruncated;
    }
    this.#drop(address);
    this.levels.delete(address);
    this.cache.replace(address, loaded);
    await this.#load(address).entry.loading;
    return true;
  }

  #load(address: string): HeldFile {
    const tracks = [{ type: 'audio' as const, clips: [{ src: address, at: 0 }] }];
    const hold = this.cache.hold(compileValid({ version: 1, duration: 1, tracks }, {}, (src) => src));
    const recording: Recording = { seconds: undefined, error: undefined, peaks: undefined, attacks: [] };
    const held = { recording, hold, entry: hold.files.get(address)!, abort: new AbortController() };
    this.#files.set(address, held);
    this.#watcher.add(address, { wasLoadedEarlier: held.entry.loaded !== undefined });
    void held.entry.loading.then((loaded) => {
      if (held.abort.signal.aborted) return;
      if ('failure' in loaded) recording.error = loaded.failure;
      else {
        const { source } = loaded;
        recording.seconds = secondsOf(source);
        recording.peaks = new Peaks(Math.round(recording.seconds * source.sampleRate), source.sampleRate);
        if (isStream(source)) this.#analyseStream(source, held, false);
        else void this.#analyse(source, recording);
      }
      this.loaded$.next();
    });
    return held;
  }

  /** Works out the waveform and then the attacks of a file that is in memory. */
  async #analyse(data: PcmAudio, { peaks, attacks }: Recording): Promise<void> {
    function* addPeaks(): Generator<void, void> {
      for (let start = 0; start < data.channels[0]!.length; start += PAGE_FRAMES) {
        peaks!.add(
          data.channels.map((samples) => samples.subarray(start, start + PAGE_FRAMES)),
          start,
        );
        yield;
      }
    }
    await inSlices(addPeaks());
    this.waveformVersion.value++;
    for (const frame of (await analysisOf(data)).attacks) attacks.push(frame / data.sampleRate);
    this.waveformVersion.value++;
  }

  /** Reads a streamed file in the worker without keeping its samples: first for its waveform, then for its attacks. */
  #analyseStream(stream: Stream, held: HeldFile, analyses: boolean): void {
    const { peaks, attacks } = held.recording;
    const aborted = held.abort.signal;
    const feed = stream.feed(analyses, () => undefined); // A play reports the same errors.
    const count = Math.ceil(stream.length / PAGE_FRAMES);
    let spent: Float32Array[] = [];
    let done = 0;
    let drawnMs = 0;
    const close = (): void => {
      aborted.removeEventListener('abort', close);
      feed.port.onmessage = null;
      feed.close();
    };
    const requestPages = (): void => {
      const pages = Array.from({ length: Math.min(PAGES_PER_REQUEST, count - done) }, (_, index) => done + index);
      feed.port.postMessage(
        { pages, spent } satisfies PageRequest,
        spent.map(({ buffer }) => buffer),
      );
      spent = [];
    };
    feed.port.onmessage = ({ data }: MessageEvent<PageResponse>) => {
      if ('page' in data) {
        spent.push(...data.page);
        if (analyses) return;
        peaks!.add(data.page, data.index * PAGE_FRAMES);
      } else attacks.push(...data.analysis.attacks.map((frame) => frame / stream.sampleRate));
      if (++done === count) close();
      else if (done % PAGES_PER_REQUEST === 0) requestPages();
      if (done === count && !analyses) this.#analyseStream(stream, held, true);
      if (done < count && performance.now() - drawnMs < REDRAW_MS) return;
      drawnMs = performance.now();
      this.waveformVersion.value++;
    };
    aborted.addEventListener('abort', close);
    requestPages();
  }
}

export function audioFilesOf({ audio }: Timeline): string[] {
  return [...new Set(audio.flatMap(({ clips }) => clips.map(({ src }) => src)))];
}

/** Whether two loads gave the same samples or the same error. A streamed file is not in memory, so it never matches. */
function isSameSound(one: Loaded, other: Loaded): boolean {
  if ('failure' in one || 'failure' in other)
    return 'failure' in one && 'failure' in other && one.failure.message === other.failure.message;
  return !isStream(one.source) && !isStream(other.source) && haveSameSamples(one.source, other.source);
}
