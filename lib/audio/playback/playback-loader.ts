import { type PcmAudio, reasonOf, type Warning } from '../../core/index.js';
import { latestOf } from '../../runtime/index.js';
import { analysisOf, filesToAnalyse, knownAnalysis } from '../loading/analysis-cache.js';
import type { CachedFile } from '../loading/cached-file.js';
import { needsOf, type PlayPlace } from '../loading/file-needs.js';
import { DUE_SECONDS, LoadQueue } from '../loading/load-queue.js';
import type { WorkletClient } from '../worklet/worklet-client.js';
import { unavailable } from './failed-playback.js';
import type { PlaybackSettings } from './playback-settings.js';
import { voiceLimitWarnings } from './voice-limit-warnings.js';

/** How often the loader looks for files that have become due. */
const REVIEW_MS = (1000 * DUE_SECONDS) / 4;

/**
 * Loads the files of one play in order of need, and passes them to its worklet client as they arrive. It connects the
 * client when the files of the first shot have arrived. If they are in the cache already, that happens synchronously.
 */
export class PlaybackLoader {
  /** Set when there will be no sound at all. */
  failure: Warning | undefined;

  readonly #queue: LoadQueue;
  /** The files that have neither arrived nor failed. */
  readonly #missing: Set<string>;
  /** The files that the start of the sound waits for. */
  #first: ReadonlySet<string> = new Set();
  /** The file of each analysis and each variant that is being made. */
  readonly #pendingAnalyses = new Set<{ readonly src: string }>();
  readonly #pendingVariants = new Set<{ readonly src: string }>();
  #timer: ReturnType<typeof setInterval> | undefined;
  #hasFile = false;
  #waitsForAnalyses = false;
  #isStarted = false;
  #isHurried = false;
  #isClosed = false;

  constructor(
    private readonly settings: PlaybackSettings,
    private readonly worklet: WorkletClient,
    /** Tells where the play is now. */
    private readonly place: () => PlayPlace,
  ) {
    const { timeline, graph, files } = settings;
    const stretched = filesToAnalyse(timeline.audio);
    this.#missing = new Set(files.keys());
    const onStart = (src: string, entry: CachedFile): void => {
      const add = (): void => this.#addFile(src, entry, stretched.has(src));
      if (entry.loaded) add();
      else void entry.loading.then(add);
    };
    this.#queue = new LoadQueue(files, () => needsOf(timeline, place()), onStart);
    this.review();
    if (graph.isReady) return;
    graph.ready().then(
      () => this.#connect(),
      (cause: unknown) => (this.failure = unavailable(reasonOf(cause), cause)),
    );
  }

  /** The files that the start of the sound is still waiting for. */
  get awaited(): Set<string> {
    return new Set([...this.#first].filter((src) => this.#missing.has(src)));
  }

  /** Works out again which files are needed first. Call this when the play has jumped, or its path has changed. */
  review(): void {
    if (this.#isClosed) return;
    if (!this.worklet.isConnected) this.#first = needsOf(this.settings.timeline, this.place()).first;
    this.#queue.update();
    this.#connect();
  }

  /** Allows the client to connect. `waitsForAnalyses` also delays that until the stretched files are analysed. */
  start(waitsForAnalyses: boolean): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    this.#waitsForAnalyses = waitsForAnalyses;
    if (!this.#queue.isDone) this.#timer = setInterval(this.#startDueFiles, REVIEW_MS);
    this.#connect();
  }

  /** Connects with the files that have arrived, because the picture has stopped waiting. The other files join later. */
  hurry(): void {
    this.#isHurried = true;
    this.#connect();
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timer);
  }

  readonly #startDueFiles = (): void => {
    // While the picture waits for the first files, nothing else is due.
    this.#queue.update(this.worklet.isConnected || this.#isHurried);
    if (this.#queue.isDone) clearInterval(this.#timer);
  };

  /**
   * Whether the worklet has anything to do. Notes, and AudioParams that RTPCs move, need it even if no file arrives.
   */
  get #hasSound(): boolean {
    const { notes, rtpcs } = this.settings.timeline;
    const movesParams = rtpcs.some(({ controls }) => controls.some((control) => 'audioParam' in control));
    return this.#hasFile || notes.length > 0 || movesParams;
  }

  #addFile(src: string, entry: CachedFile, isStretched: boolean): void {
    if (this.#isClosed) return;
    const { timeline, files, warn } = this.settings;
    const loaded = entry.loaded!;
    this.#missing.delete(src);
    for (const warning of entry.report(src, timeline)) warn(warning);
    if (this.#missing.size === 0) voiceLimitWarnings(timeline, files).forEach(warn);
    if ('source' in loaded) {
      this.#hasFile = true;
      this.worklet.addSource(src, loaded.source);
      entry.lendLevels(src, timeline).catch((cause: unknown) => {
        const message = `The level of "${src}" could not be measured, so no mouth follows it: ${reasonOf(cause)}`;
        warn({ code: 'decode-failed', message, cause });
      });
      const whole = entry.decoded?.source;
      if (whole && isStretched) this.#analyse(src, src, whole);
      for (const [key, variant] of whole ? entry.variants.of(timeline.audio, src, whole) : [])
        void this.#addVariant(src, key, variant, isStretched);
    } else if (this.#missing.size === 0 && !this.#hasSound && !this.worklet.isConnected) {
      // With nothing to be heard, frame time is as good a clock as the audio device.
      this.failure = loaded.failure;
    }
    this.#connect();
  }

  async #addVariant(src: string, key: string, variant: Promise<PcmAudio>, isStretched: boolean): Promise<void> {
    const work = { src };
    this.#pendingVariants.add(work);
    try {
      const data = await variant;
      if (this.#isClosed) return;
      this.worklet.addSource(key, data);
      if (isStretched) this.#analyse(src, key, data);
    } catch (cause) {
      const message = `The pitch or the length of "${src}" could not be changed, so that clip is silent: ${reasonOf(cause)}`;
      this.settings.warn({ code: 'decode-failed', message, cause });
    }
    this.#pendingVariants.delete(work);
    this.#connect();
  }

  /** `key` is the name by which the worklet knows `data`, which is the file `src` or a variant of it. */
  #analyse(src: string, key: string, data: PcmAudio): void {
    const known = knownAnalysis(data);
    if (known) {
      this.worklet.setAnalysis(key, known);
      return;
    }
    const work = { src };
    this.#pendingAnalyses.add(work);
    void Promise.allSettled([analysisOf(data).then((analysis) => this.worklet.setAnalysis(key, analysis))]).then(() => {
      this.#pendingAnalyses.delete(work);
      this.#connect();
    });
  }

  #connect(): void {
    const { worklet } = this;
    const { timeline, graph } = this.settings;
    if (!this.#isStarted || this.#isClosed || !graph.isReady) return;
    if (worklet.isConnected || this.failure || worklet.failure) return;
    const pending = [...this.#pendingVariants, ...(this.#waitsForAnalyses ? this.#pendingAnalyses : [])];
    const isComplete = this.awaited.size === 0 && !pending.some(({ src }) => this.#first.has(src));
    if (!isComplete && !(this.#isHurried && this.#hasSound)) return;
    // The director switches to the corrected timeline at its next update, and the sound must not start twice.
    if (latestOf(timeline) !== timeline && !this.#isHurried) return;
    try {
      worklet.connect();
    } catch (cause) {
      this.failure = unavailable(reasonOf(cause), cause);
    }
  }
}
