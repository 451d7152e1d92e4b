import { signal } from '@preact/signals';
import type { Entry, Hold, Library } from '../../audio/library.js';
import { inSlices } from '../../audio/slices.js';
import { isStream, secondsOf, type Stream } from '../../audio/stream.js';
import { surveyOf } from '../../audio/surveys.js';
import type { PcmAudio } from '../../dsp/signal.js';
import type { Delivery, Order } from '../../mixer/page-demand.js';
import { PAGE_FRAMES } from '../../mixer/paged-source.js';
import { compileValid } from '../../timeline/compile.js';
import type { Timeline } from '../../timeline/timeline.js';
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
  readonly entry: Entry;
  readonly hold: Hold;
  readonly abort: AbortController;
}

const PAGES_ORDERED = 8;
/** How often a long file's waveform is drawn again while it is being read. */
const GROWTH_MS = 500;

/** Every audio file that the document has named. They are the mixer's own, so none is loaded twice. */
export class Recordings {
  /** Counts the files that have loaded or failed, and the growth of their waveforms. */
  readonly loaded = signal(0);
  readonly drawn = signal(0);
  /** Shared by every edition, so that mouths go on moving through an edit. */
  readonly levels: Timeline['levels'] = new Map();
  readonly #loans = new Map<string, Loan>();

  constructor(private readonly library: Library) {}

  /** Starts to load it, if that is the first that is heard of it. */
  get(address: string): Recording {
    return (this.#loans.get(address) ?? this.#load(address)).recording;
  }

  /** Resolves when a file has loaded or failed. One that has failed before is tried again. */
  async ready(address: string): Promise<Recording> {
    if (this.#loans.get(address)?.recording.fault !== undefined) this.#drop(address);
    const recording = this.get(address);
    await this.#loans.get(address)!.entry.loading;
    return recording;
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
    const timeline = { ...compiled, levels: this.levels };
    for (const { clips } of timeline.audio) for (const { src } of clips) this.get(src);
    for (const address of timeline.mouthFiles) {
      const { entry } = this.#loans.get(address)!;
      if (entry.loaded && !this.levels.has(address)) void entry.lendLevels(address, timeline);
    }
    return timeline;
  }

  dispose(): void {
    for (const address of [...this.#loans.keys()]) this.#drop(address);
  }

  #drop(address: string): void {
    const { hold, abort } = this.#loans.get(address)!;
    this.#loans.delete(address);
    abort.abort();
    hold.release();
  }

  #load(address: string): Loan {
    const tracks = [{ type: 'audio' as const, clips: [{ src: address, at: 0 }] }];
    const hold = this.library.hold(compileValid({ version: 1, duration: 1, tracks }, {}, (src) => src));
    const recording: Recording = { seconds: undefined, fault: undefined, peaks: undefined, attacks: [] };
    const loan = { recording, hold, entry: hold.files.get(address)!, abort: new AbortController() };
    this.#loans.set(address, loan);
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
    for (const frame of (await surveyOf(data)).attacks) attacks.push(frame / data.sampleRate);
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
