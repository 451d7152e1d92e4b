import type { PcmAudio } from '../dsp/signal.js';
import { filesPlayedBy } from '../mixer/soundtrack.js';
import type { Warning } from '../time/warning.js';
import type { AudioClip } from '../timeline/audio-track.js';
import type { Levels } from '../timeline/mouth.js';
import type { Timeline } from '../timeline/timeline.js';
import { resolveUrl } from './download.js';
import { type Loaded, type LoadOptions, loadSource, type Playable } from './load-source.js';
import { measured } from './measured.js';
import { isStream, type Stream, type Streamer, type StreamOptions } from './stream.js';

/** One file in a library, loading or loaded. */
export class Entry {
  /** Undefined until `loading` has resolved. */
  loaded: Loaded | undefined;
  readonly loading: Promise<Loaded>;
  /** The share of it that has been fetched. */
  progress = 0;
  readonly progressListeners = new Set<() => void>();
  holders = 0;

  readonly #abort = new AbortController();
  #scanned: Levels | undefined;

  constructor(file: Playable | ((signal: AbortSignal, onProgress: (share: number) => void) => Promise<Loaded>)) {
    if (typeof file !== 'function') {
      this.loading = Promise.resolve((this.loaded = file));
      return;
    }
    const { signal } = this.#abort;
    this.loading = file(signal, (share) => {
      this.progress = share;
      for (const listener of this.progressListeners) listener();
    }).then((loaded) => {
      this.loaded = loaded;
      if (signal.aborted) this.close();
      return loaded;
    });
  }

  /** Undefined while it is loading, and if it has failed. */
  get source(): PcmAudio | Stream | undefined {
    return this.loaded && 'source' in this.loaded ? this.loaded.source : undefined;
  }

  /** Its samples, if it has been decoded whole. */
  get decoded(): Playable<PcmAudio> | undefined {
    return this.source && !isStream(this.source) ? (this.loaded as Playable<PcmAudio>) : undefined;
  }

  get hasFailed(): boolean {
    return this.loaded !== undefined && 'fault' in this.loaded;
  }

  /**
   * Gives a timeline the levels that its mouths need of this file, which must have loaded. Those of a stream come bit by
   * bit. It rejects if the meter does not load.
   */
  async lendLevels(src: string, { mouthFiles, levels }: Timeline): Promise<void> {
    const { source } = this;
    if (!source || !mouthFiles.has(src)) return;
    const { levelsOf, scanLevels } = await import('./levels.js');
    levels.set(
      src,
      isStream(source) ? (this.#scanned ??= scanLevels(source, this.#abort.signal)) : await levelsOf(source),
    );
  }

  /** What to tell whoever plays it as `src` in a timeline. It must have loaded. */
  report(src: string, timeline: Timeline): Warning[] {
    const loaded = this.loaded!;
    if ('fault' in loaded) return [loaded.fault];
    const warnings = loaded.caveat ? [loaded.caveat] : [];
    const isUntrimmed = (clip: AudioClip): boolean => clip.src === src && clip.offset === 0;
    if (loaded.isPadded && timeline.audio.some(({ clips }) => clips.some(isUntrimmed))) {
      const message = `The audio file "${src}" has no gapless data, so its sound starts up to 70 ms late. Export it as WAV, FLAC or Ogg, or with gapless data; or skip the silence with the clip's "offset".`;
      warnings.push({ code: 'not-gapless', message });
    }
    return warnings;
  }

  close(): void {
    this.#abort.abort();
    if (isStream(this.source)) this.source.close();
  }
}

/** The files of one timeline, which stay loaded until this is released. */
export interface Hold {
  readonly files: ReadonlyMap<string, Entry>;
  release(): void;
}

/** A mixer's files. Each is loaded once, however many timelines name it, and is let go with the last hold on it. */
export class Library {
  isDisposed = false;

  readonly #entries = new Map<unknown, Entry>();
  readonly #holds = new Set<Hold>();
  readonly #kept = new WeakMap<Timeline, Hold>();
  readonly #unloads = new WeakMap<Timeline, number>();
  readonly #collected = new FinalizationRegistry<Hold>((hold) => hold.release());

  constructor(
    private readonly options: LoadOptions & StreamOptions,
    private readonly streamer: Streamer,
  ) {}

  /** Starts loading whatever a timeline lacks, and whatever has failed. */
  hold(timeline: Timeline): Hold {
    const files = new Map<string, Entry>();
    // A trigger can start at any moment, and a voicing is made from samples at hand, so those files are never streamed.
    const whole = new Set(
      timeline.audio.flatMap(({ mode, clips }) =>
        clips.filter((clip) => mode === 'trigger' || clip.voicing).map(({ src }) => src),
      ),
    );
    for (const src of filesPlayedBy(timeline.audio)) {
      const entry = this.#entry(timeline, src, whole.has(src));
      entry.holders++;
      files.set(src, entry);
    }
    return this.#createHold(files);
  }

  /** Takes over a hold, until the timeline is unloaded or collected. */
  keep(timeline: Timeline, hold = this.hold(timeline)): ReadonlyMap<string, Entry> {
    this.#letGo(timeline);
    this.#kept.set(timeline, hold);
    this.#collected.register(timeline, hold, hold);
    return hold.files;
  }

  /** How often a timeline has been unloaded, so that whoever is loading it can tell if that happens meanwhile. */
  unloadsOf(timeline: Timeline): number {
    return this.#unloads.get(timeline) ?? 0;
  }

  unload(timeline: Timeline): void {
    this.#unloads.set(timeline, this.unloadsOf(timeline) + 1);
    this.#letGo(timeline);
    measured.delete(timeline);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const hold of this.#holds) hold.release();
  }

  #letGo(timeline: Timeline): void {
    this.#kept.get(timeline)?.release();
    this.#kept.delete(timeline);
  }

  /** Nothing in here may refer to the timeline, or it would never be collected. */
  #createHold(files: Map<string, Entry>): Hold {
    const hold: Hold = {
      files,
      release: () => {
        this.#holds.delete(hold);
        this.#collected.unregister(hold);
        for (const entry of files.values()) if (--entry.holders === 0) entry.close();
        files.clear();
        for (const [key, entry] of this.#entries) if (entry.holders === 0) this.#entries.delete(key);
      },
    };
    this.#holds.add(hold);
    return hold;
  }

  #entry(timeline: Timeline, src: string, isWhole: boolean): Entry {
    const own = measured.get(timeline);
    const decoded = own?.files.get(src);
    // Another loader may mean another sound by the same name.
    let key: unknown = decoded && own!.load !== this.options.load ? decoded : this.#address(src);
    if (isWhole && !decoded && !this.#entries.get(key)?.decoded) key = `whole ${key as string}`;

    const known = this.#entries.get(key);
    // Of two copies of the same samples, the timeline lets go of its own.
    if (known?.decoded && decoded) own!.files.set(src, known.decoded);
    // Samples at hand are better than a stream, or than a file that is still loading.
    if (known && !known.hasFailed && (!decoded || known.decoded)) return known;
    const entry = decoded ? new Entry(decoded) : this.#load(src, isWhole ? undefined : this.streamer);
    this.#entries.set(key, entry);
    return entry;
  }

  #load(src: string, streamer: Streamer | undefined): Entry {
    return new Entry((signal, onProgress) => loadSource(src, this.options, { signal, onProgress, streamer }));
  }

  #address(src: string): string {
    try {
      return this.options.load ? src : resolveUrl(src, this.options.baseUrl);
    } catch {
      return src; // loading it reports the fault
    }
  }
}
