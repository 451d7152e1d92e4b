import { type PcmAudio, reasonOf, type Warning } from '../../core/index.js';
import { latestOf } from '../../runtime/index.js';
import { analysisOf, filesToAnalyse, knownAnalysis } from '../loading/analysis-cache.js';
import type { CachedFile } from '../loading/cached-file.js';
import type { WorkletClient } from '../worklet/worklet-client.js';
import { unavailable } from './failed-playback.js';
import type { PlaybackSettings } from './playback-settings.js';
import { voiceLimitWarnings } from './voice-limit-warnings.js';

/**
 * Passes the files of one play to its worklet client as they arrive, and connects the client when all have arrived.
 * If the files are in the cache already, this all happens synchronously.
 */
export class PlaybackLoader {
  /** The files that have neither arrived nor failed. */
  readonly awaited: Set<string>;
  /** Set when there will be no sound at all. */
  failure: Warning | undefined;

  #hasFile = false;
  #pendingAnalyses = 0;
  #pendingVariants = 0;
  #waitsForAnalyses = false;
  #isStarted = false;
  #isHurried = false;
  #isClosed = false;

  constructor(
    private readonly settings: PlaybackSettings,
    private readonly worklet: WorkletClient,
  ) {
    const { timeline, graph, files } = settings;
    const stretched = filesToAnalyse(timeline.audio);
    this.awaited = new Set(files.keys());
    for (const [src, entry] of files) {
      const add = (): void => this.#addFile(src, entry, stretched.has(src));
      if (entry.loaded) add();
      else void entry.loading.then(add);
    }
    if (graph.isReady) return;
    graph.ready().then(
      () => this.#connect(),
      (cause: unknown) => (this.failure = unavailable(reasonOf(cause), cause)),
    );
  }

  /** Allows the client to connect. `waitsForAnalyses` also delays that until the stretched files are analysed. */
  start(waitsForAnalyses: boolean): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    this.#waitsForAnalyses = waitsForAnalyses;
    this.#connect();
  }

  /** Connects with the files that have arrived, because the picture has stopped waiting. The other files join later. */
  hurry(): void {
    this.#isHurried = true;
    this.#connect();
  }

  close(): void {
    this.#isClosed = true;
  }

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
    this.awaited.delete(src);
    for (const warning of entry.report(src, timeline)) warn(warning);
    if (this.awaited.size === 0) voiceLimitWarnings(timeline, files).forEach(warn);
    if ('source' in loaded) {
      this.#hasFile = true;
      this.worklet.addSource(src, loaded.source);
      entry.lendLevels(src, timeline).catch((cause: unknown) => {
        const message = `The level of "${src}" could not be measured, so no mouth follows it: ${reasonOf(cause)}`;
        warn({ code: 'decode-failed', message, cause });
      });
      const whole = entry.decoded?.source;
      if (whole && isStretched) this.#analyse(src, whole);
      for (const [key, variant] of whole ? entry.variants.of(timeline.audio, src, whole) : [])
        void this.#addVariant(src, key, variant, isStretched);
    } else if (this.awaited.size === 0 && !this.#hasSound) {
      // With nothing to be heard, frame time is as good a clock as the audio device.
      this.failure = loaded.failure;
    }
    this.#connect();
  }

  async #addVariant(src: string, key: string, variant: Promise<PcmAudio>, isStretched: boolean): Promise<void> {
    this.#pendingVariants++;
    try {
      const data = await variant;
      if (this.#isClosed) return;
      this.worklet.addSource(key, data);
      if (isStretched) this.#analyse(key, data);
    } catch (cause) {
      const message = `The pitch or the length of "${src}" could not be changed, so that clip is silent: ${reasonOf(cause)}`;
      this.settings.warn({ code: 'decode-failed', message, cause });
    }
    this.#pendingVariants--;
    this.#connect();
  }

  #analyse(src: string, data: PcmAudio): void {
    const known = knownAnalysis(data);
    if (known) {
      this.worklet.setAnalysis(src, known);
      return;
    }
    this.#pendingAnalyses++;
    void Promise.allSettled([analysisOf(data).then((analysis) => this.worklet.setAnalysis(src, analysis))]).then(() => {
      this.#pendingAnalyses--;
      this.#connect();
    });
  }

  #connect(): void {
    const { worklet } = this;
    const { timeline, graph } = this.settings;
    if (!this.#isStarted || this.#isClosed || !graph.isReady) return;
    if (worklet.isConnected || this.failure || worklet.failure) return;
    const isComplete =
      this.awaited.size + this.#pendingVariants + (this.#waitsForAnalyses ? this.#pendingAnalyses : 0) === 0;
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
