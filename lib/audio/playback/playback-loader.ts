import { type PcmAudio, reasonOf, type Timeline, type Warning } from '../../core/index.js';
import { latestOf } from '../../runtime/index.js';
import type { MixGraph } from '../graph/mix-graph.js';
import { analysisOf, filesToAnalyse, knownAnalysis } from '../loading/analysis-cache.js';
import type { CachedFile } from '../loading/cached-file.js';
import type { WorkletClient } from '../worklet/worklet-client.js';
import { unavailable } from './failed-playback.js';
import { findCrowding } from './voice-limit-warnings.js';

export interface PlaybackLoaderSettings {
  readonly timeline: Timeline;
  readonly desk: MixGraph;
  readonly files: ReadonlyMap<string, CachedFile>;
  readonly warn: (warning: Warning) => void;
}

/** Hands one play's files to its link as they arrive, and connects that once they all have. With them at hand, at once. */
export class PlaybackLoader {
  /** The files that have neither arrived nor failed. */
  readonly awaited: Set<string>;
  /** Set when there will be no sound at all. */
  fault: Warning | undefined;

  #arrived = 0;
  #surveying = 0;
  #revoicing = 0;
  #waitsForSurveys = false;
  #isStarted = false;
  #isHurried = false;
  #isClosed = false;

  constructor(
    private readonly settings: PlaybackLoaderSettings,
    private readonly link: WorkletClient,
  ) {
    const { timeline, desk, files } = settings;
    const stretched = filesToAnalyse(timeline.audio);
    this.awaited = new Set(files.keys());
    for (const [src, entry] of files) {
      const take = (): void => this.#take(src, entry, stretched.has(src));
      if (entry.loaded) take();
      else void entry.loading.then(take);
    }
    if (desk.isReady) return;
    desk.ready().then(
      () => this.#connect(),
      (cause: unknown) => (this.fault = unavailable(reasonOf(cause), cause)),
    );
  }

  start(waitsForSurveys: boolean): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    this.#waitsForSurveys = waitsForSurveys;
    this.#connect();
  }

  /** The picture has stopped waiting, so whatever has arrived should play, and the rest join it. */
  hurry(): void {
    this.#isHurried = true;
    this.#connect();
  }

  close(): void {
    this.#isClosed = true;
  }

  /** Notes, and the game's AudioParams that RTPCs move, need the worklet to run even if no file arrives. */
  get #hasSound(): boolean {
    const { notes, rtpcs } = this.settings.timeline;
    const movesParams = rtpcs.some(({ controls }) => controls.some((control) => 'audioParam' in control));
    return this.#arrived > 0 || notes.length > 0 || movesParams;
  }

  #take(src: string, entry: CachedFile, isStretched: boolean): void {
    if (this.#isClosed) return;
    const { timeline, files, warn } = this.settings;
    const loaded = entry.loaded!;
    this.awaited.delete(src);
    for (const warning of entry.report(src, timeline)) warn(warning);
    if (this.awaited.size === 0) findCrowding(timeline, files).forEach(warn);
    if ('source' in loaded) {
      this.#arrived++;
      this.link.add(src, loaded.source);
      entry.lendLevels(src, timeline).catch((cause: unknown) => {
        const message = `The level of "${src}" could not be measured, so no mouth follows it: ${reasonOf(cause)}`;
        warn({ code: 'decode-failed', message, cause });
      });
      const whole = entry.decoded?.source;
      if (whole && isStretched) this.#survey(src, whole);
      for (const [key, rendition] of whole ? entry.renditions.of(timeline.audio, src, whole) : [])
        void this.#takeRendition(src, key, rendition, isStretched);
    } else if (this.awaited.size === 0 && !this.#hasSound) {
      // With nothing to be heard, frame time is as good a clock as the audio device.
      this.fault = loaded.fault;
    }
    this.#connect();
  }

  async #takeRendition(src: string, key: string, rendition: Promise<PcmAudio>, isStretched: boolean): Promise<void> {
    this.#revoicing++;
    try {
      const data = await rendition;
      if (this.#isClosed) return;
      this.link.add(key, data);
      if (isStretched) this.#survey(key, data);
    } catch (cause) {
      const message = `The pitch or the length of "${src}" could not be changed, so that clip is silent: ${reasonOf(cause)}`;
      this.settings.warn({ code: 'decode-failed', message, cause });
    }
    this.#revoicing--;
    this.#connect();
  }

  #survey(src: string, data: PcmAudio): void {
    const known = knownAnalysis(data);
    if (known) {
      this.link.learn(src, known);
      return;
    }
    this.#surveying++;
    void Promise.allSettled([analysisOf(data).then((survey) => this.link.learn(src, survey))]).then(() => {
      this.#surveying--;
      this.#connect();
    });
  }

  #connect(): void {
    const { link } = this;
    const { timeline, desk } = this.settings;
    if (!this.#isStarted || this.#isClosed || !desk.isReady) return;
    if (link.isConnected || this.fault || link.fault) return;
    const isComplete = this.awaited.size + this.#revoicing === 0 && !(this.#waitsForSurveys && this.#surveying > 0);
    if (!isComplete && !(this.#isHurried && this.#hasSound)) return;
    // The director changes to the corrected timeline at its next update, and the sound must not start twice.
    if (latestOf(timeline) !== timeline && !this.#isHurried) return;
    try {
      link.connect();
    } catch (cause) {
      this.fault = unavailable(reasonOf(cause), cause);
    }
  }
}
