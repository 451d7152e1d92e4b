import { signal } from '@preact/signals';
import {
  analysisOf,
  type AudioCache,
  type CachedFile,
  closeLoaded,
  type Delivery,
  haveSameSamples,
  type Hold,
  inSlices,
  isComplete,
  isStream,
  type Loaded,
  type Order,
  PAGE_FRAMES,
  secondsOf,
  type Stream,
} from '../../../audio/index.js';
import { compileValid } from '../../../compiler/index.js';
import { type PcmAudio, type Timeline, timelineWith } from '../../../core/index.js';
import { type AskServer, FileVersions } from './file-version.js';
import { FileWatcher } from './file-watcher.js';
import { Peaks } from './peaks.js';

/** What is known of one audio file so far. */
export interface Recording {
  seconds: number | undefined;
  /** Why it cannot be played. */
  fault: string | undefined;
  peaks: Peaks | undefined;
  /** In seconds of the file, in order. */
  readonly attacks: number[];
}

interface Loan {
  readonly recording: Recording;
  readonly entry: CachedFile;
  readonly hold: Hold;
  readonly abort: AbortController;
}

const PAGES_ORDERED = 8;
/** How often a long file's waveform is drawn again while it is being read. */
const GROWTH_MS = 500;

/**
 * Every audio file that the document has named. They are the mixer's own, so none is loaded twice. Those that are being
 * played are loaded again when they change on their server.
 */
export class Recordings {
  /** Counts the files that have loaded or failed, and the growth of their waveforms. */
  readonly loaded = signal(0);
  readonly drawn = signal(0);
  /** Shared by every edition, so that mouths go on moving through an edit. */
  readonly levels: Timeline['levels'] = new Map();
  readonly #loans = new Map<string, Loan>();
  readonly #watcher: FileWatcher;

  constructor(
    private readonly library: AudioCache,
    askServer?: AskServer,
  ) {
    this.#watcher = new FileWatcher(new FileVersions(askServer), (address, needsWhole) =>
      this.#reload(address, needsWhole),
    );
  }

  /** Starts to load it, if that is the first that is heard of it. */
  get(address: string): Recording {
    return (this.#loans.get(address) ?? this.#load(address)).recording;
  }

  /** Decodes a file that is not in the project yet, and gives what is wrong with it. It throws if it cannot be played. */
  async inspect(file: File): Promise<string[]> {
    const loaded = await this.library.load(file.name, file);
    closeLoaded(loaded);
    if ('fault' in loaded) throw new Error(loaded.fault.message);
    return loaded.isIncomplete && loaded.caveat ? [loaded.caveat.message] : [];
  }

  /** Loads a file as it is at present. Resolves to whether that differs from what had been loaded of it before. */
  async update(address: string): Promise<boolean> {
    const before = this.#loans.get(address);
    if (before) await this.#watcher.check(address);
    const loan = this.#loans.get(address) ?? this.#load(address);
    await loan.entry.loading;
    return before !== undefined && loan !== before;
  }

  /** Resolves when all that have been asked for have loaded or failed, or after some time. */
  async settled(longestMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const all = Promise.all([...this.#loans.values()].map(({ entry }) => entry.loading));
    await Promise.race([all, new Promise((resolve) => (timer = setTimeout(resolve, longestMs)))]);
    clearTimeout(timer);
  }

  /** Loads what a timeline needs, and gives it with the levels of its mouths. */
  supply(compiled: Timeline): Timeline {
    const timeline = timelineWith(compiled, { levels: this.levels });
    const played = new Set(timeline.audio.flatMap(({ clips }) => clips.map(({ src }) => src)));
    for (const address of played) this.get(address);
    // What the game's loader makes or finds elsewhere is not on the server, and each request for it would log an error.
    const isElsewhere = (address: string): boolean =>
      this.library.hasLoader && this.#watcher.isMissing(address) && this.get(address).fault === undefined;
    this.#watcher.watch(() => [...played].filter((address) => !isElsewhere(address)));
    for (const address of timeline.mouthFiles) {
      const { entry } = this.#loans.get(address)!;
      if (entry.loaded && !this.levels.has(address)) void entry.lendLevels(address, timeline);
    }
    return timeline;
  }

  dispose(): void {
    this.#watcher.dispose();
    for (const address of [...this.#loans.keys()]) this.#drop(address);
  }

  #drop(address: string): void {
    const { hold, abort } = this.#loans.get(address)!;
    this.#loans.delete(address);
    abort.abort();
    hold.release();
  }

  /** Resolves to false, and changes nothing, if the file `needsWhole` and is cut short or cannot be read. */
  async #reload(address: string, needsWhole: boolean): Promise<boolean> {
    const before = await this.#loans.get(address)?.entry.loading;
    if (!before) return true;
    const loaded = await this.library.load(address);
    const isRefused = needsWhole && !isComplete(loaded);
    if (isRefused || !this.#loans.has(address) || isSameSound(before, loaded)) {
      closeLoaded(loaded);
      return !isRefused;
    }
    this.#drop(address);
    this.levels.delete(address);
    this.library.replace(address, loaded);
    await this.#load(address).entry.loading;
    return true;
  }

  #load(address: string): Loan {
    const tracks = [{ type: 'audio' as const, clips: [{ src: address, at: 0 }] }];
    const hold = this.library.hold(compileValid({ version: 1, duration: 1, tracks }, {}, (src) => src));
    const recording: Recording = { seconds: undefined, fault: undefined, peaks: undefined, attacks: [] };
    const loan = { recording, hold, entry: hold.files.get(address)!, abort: new AbortController() };
    this.#loans.set(address, loan);
    this.#watcher.add(address, { wasLoadedEarlier: loan.entry.loaded !== undefined });
    void loan.entry.loading.then((loaded) => {
      if (loan.abort.signal.aborted) return;
      if ('fault' in loaded) recording.fault = loaded.fault.message;
      else {
        const { source } = loaded;
        recording.seconds = secondsOf(source);
        recording.peaks = new Peaks(Math.round(recording.seconds * source.sampleRate), source.sampleRate);
        if (isStream(source)) this.#scan(source, loan, false);
        else void this.#read(source, recording);
      }
      this.loaded.value++;
    });
    return loan;
  }

  async #read(data: PcmAudio, { peaks, attacks }: Recording): Promise<void> {
    function* outline(): Generator<void, void> {
      for (let start = 0; start < data.channels[0]!.length; start += PAGE_FRAMES) {
        peaks!.add(
          data.channels.map((samples) => samples.subarray(start, start + PAGE_FRAMES)),
          start,
        );
        yield;
      }
    }
    await inSlices(outline());
    this.drawn.value++;
    for (const frame of (await analysisOf(data)).attacks) attacks.push(frame / data.sampleRate);
    this.drawn.value++;
  }

  /** Reads a long file through in the worker, and keeps none of its samples: for its waveform, and again for its attacks. */
  #scan(stream: Stream, loan: Loan, surveys: boolean): void {
    const { peaks, attacks } = loan.recording;
    const aborted = loan.abort.signal;
    const feed = stream.feed(surveys, () => undefined); // a play reports the same faults
    const count = Math.ceil(stream.length / PAGE_FRAMES);
    let spent: Float32Array[] = [];
    let done = 0;
    let drawnMs = 0;
    const close = (): void => {
      aborted.removeEventListener('abort', close);
      feed.port.onmessage = null;
      feed.close();
    };
    const order = (): void => {
      const pages = Array.from({ length: Math.min(PAGES_ORDERED, count - done) }, (_, index) => done + index);
      feed.port.postMessage(
        { pages, spent } satisfies Order,
        spent.map(({ buffer }) => buffer),
      );
      spent = [];
    };
    feed.port.onmessage = ({ data }: MessageEvent<Delivery>) => {
      if ('survey' in data) attacks.push(...data.survey.attacks.map((frame) => frame / stream.sampleRate));
      else {
        if (!surveys) peaks!.add(data.page, data.index * PAGE_FRAMES);
        spent.push(...data.page);
        if (surveys) return;
      }
      if (++done === count) close();
      else if (done % PAGES_ORDERED === 0) order();
      if (done === count && !surveys) this.#scan(stream, loan, true);
      if (done < count && performance.now() - drawnMs < GROWTH_MS) return;
      drawnMs = performance.now();
      this.drawn.value++;
    };
    aborted.addEventListener('abort', close);
    order();
  }
}

/** A long file is not at hand to be compared, and so counts as another. */
function isSameSound(one: Loaded, other: Loaded): boolean {
  if ('fault' in one || 'fault' in other)
    return 'fault' in one && 'fault' in other && one.fault.message === other.fault.message;
  return !isStream(one.source) && !isStream(other.source) && haveSameSamples(one.source, other.source);
}
