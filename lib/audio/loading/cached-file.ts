import type { AudioClip, MouthLevels, PcmAudio, Timeline, Warning } from '../../core/index.js';
import { ClipVariants } from '../playback/clip-variants.js';
import { isStream, type Stream } from '../streaming/stream.js';
import { closeLoaded, isComplete, type LoadControls, type Loaded, type Playable } from './load-source.js';

type StartLoad = (controls: LoadControls) => Promise<Loaded>;

/** One load that is under way. */
interface Load {
  readonly abort: AbortController;
  /** Whether the load has failed once, or seems to have stalled. */
  isStuck: boolean;
  awaitsLoader: boolean;
}

/** One file in the cache. A file that is not given as samples begins to load at `start`. */
export class CachedFile {
  /** Undefined until `loading` has resolved. */
  loaded: Loaded | undefined;
  readonly loading: Promise<Loaded>;
  /** The share of the file that has been fetched. */
  progress = 0;
  readonly progressListeners = new Set<() => void>();
  /** How many holds of the cache refer to the file. It is closed when the last is released. */
  holdCount = 0;
  /** The voice-shifted copies of the file's clips. */
  readonly variants = new ClipVariants();

  readonly #abort = new AbortController();
  /** The loads that are under way: the first, and at most one retry. The first to succeed gives the result. */
  readonly #loads = new Set<Load>();
  #first: Load | undefined;
  #start: StartLoad | undefined;
  #resolve!: (loaded: Loaded) => void;
  #streamLevels: MouthLevels | undefined;

  /** If two entries are for the same file, the entry with the higher `loadNumber` has the newer take. */
  constructor(
    file: Playable | StartLoad,
    readonly loadNumber: number,
  ) {
    this.loading = new Promise((resolve) => (this.#resolve = resolve));
    if (typeof file === 'function') this.#start = file;
    else this.#settle(file);
  }

  /** Whether the file is loading, or has loaded or failed. */
  get isStarted(): boolean {
    return this.#first !== undefined || this.loaded !== undefined;
  }

  /** Undefined while the file is loading, and if it has failed. */
  get source(): PcmAudio | Stream | undefined {
    return this.loaded && 'source' in this.loaded ? this.loaded.source : undefined;
  }

  /** Whether the file waits for nothing but an answer from the game's `load` function. */
  get awaitsLoader(): boolean {
    return this.#loads.size > 0 && [...this.#loads].every(({ awaitsLoader }) => awaitsLoader);
  }

  /** The samples, if the file has been decoded whole. */
  get decoded(): Playable<PcmAudio> | undefined {
    return this.source && !isStream(this.source) ? (this.loaded as Playable<PcmAudio>) : undefined;
  }

  start(): void {
    if (!this.isStarted) this.#first = this.#load();
  }

  /**
   * Prepares for one more play, or returns false if the file must be loaded anew. If a load is stuck, a second one starts,
   * because the server may have recovered. The first load goes on too, because the server may only be slow.
   */
  reuse(): boolean {
    if (this.loaded) return isComplete(this.loaded);
    const loads = [...this.#loads];
    if (!this.isStarted || !loads.every(({ isStuck }) => isStuck)) return true;
    if (!this.#loads.has(this.#first!)) return false;
    for (const load of loads) if (load !== this.#first) this.#cancel(load);
    this.#load();
    return true;
  }

  /**
   * Gives a timeline the mouth levels of this file, which must have loaded. The levels of a stream fill in gradually.
   * Rejects if the code of the level meter does not load.
   */
  async lendLevels(src: string, { mouthFiles, levels }: Timeline): Promise<void> {
    const { source } = this;
    if (!source || !mouthFiles.has(src)) return;
    const { levelsOf, scanLevels } = await import('./mouth-levels.js');
    levels.set(
      src,
      isStream(source) ? (this.#streamLevels ??= scanLevels(source, this.#abort.signal)) : await levelsOf(source),
    );
  }

  /** The warnings for a timeline that plays this file as `src`. The file must have loaded. */
  report(src: string, timeline: Timeline): Warning[] {
    const loaded = this.loaded!;
    if (!('source' in loaded)) return [loaded.failure];
    const warnings = loaded.warning ? [loaded.warning] : [];
    const isUntrimmed = (clip: AudioClip): boolean => clip.src === src && clip.offset === 0;
    if (loaded.isPadded && timeline.audio.some(({ clips }) => clips.some(isUntrimmed))) {
      const message = `The audio file "${src}" has no gapless data, so its sound starts up to 70 ms late. Export it as WAV, FLAC or Ogg, or with gapless data; or skip the silence with the clip's "offset".`;
      warnings.push({ code: 'not-gapless', message });
    }
    return warnings;
  }

  close(): void {
    this.#abort.abort();
    for (const load of this.#loads) load.abort.abort();
    closeLoaded(this.loaded);
  }

  #load(): Load {
    const load: Load = { abort: new AbortController(), isStuck: false, awaitsLoader: false };
    this.#loads.add(load);
    const onProgress = (share: number): void => {
      this.progress = Math.max(this.progress, share);
      for (const listener of this.progressListeners) listener();
    };
    const onStuck = (isStuck: boolean): void => void (load.isStuck = isStuck);
    const onLoader = (isAwaited: boolean): void => void (load.awaitsLoader = isAwaited);
    void this.#start!({ signal: load.abort.signal, onProgress, onStuck, onLoader }).then((loaded) => {
      // A load that fails leaves the outcome to the other load, if there is one.
      const isOutcome = this.#loads.delete(load) && (isComplete(loaded) || this.#loads.size === 0);
      if (isOutcome) this.#settle(loaded);
      if (!isOutcome || this.#abort.signal.aborted) closeLoaded(loaded);
    });
    return load;
  }

  #cancel(load: Load): void {
    this.#loads.delete(load);
    load.abort.abort();
  }

  #settle(loaded: Loaded): void {
    for (const load of this.#loads) this.#cancel(load);
    this.#start = undefined;
    this.#resolve((this.loaded = loaded));
  }
}
