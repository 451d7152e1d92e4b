import type { PcmAudio, Timeline } from '../../core/index.js';
import { voiceShiftsByFile } from '../playback/clip-variants.js';
import { filesPlayedBy } from '../renderer/soundtrack.js';
import { isStream, type Streamer, type StreamOptions } from '../streaming/stream.js';
import { CachedFile } from './cached-file.js';
import { resolveUrl } from './download.js';
import { type AudioLoader, closeLoaded, isComplete, type Loaded, type LoadOptions, loadSource } from './load-source.js';
import {
  identityOf,
  type MeasuredFiles,
  measuredFilesOf,
  nextLoadNumber,
  releaseAllSamples,
} from './measured-files.js';

/** A reference to the files of one timeline, which stay loaded until it is released. */
export interface Hold {
  readonly files: ReadonlyMap<string, CachedFile>;
  release(): void;
}

/**
 * A mixer's files. Each is kept once, however many timelines name it, and is freed when its last `Hold` is released.
 */
export class AudioCache {
  isDisposed = false;

  /** The newest take of each file. A timeline that is kept may hold an older one. */
  readonly #entries = new Map<string, CachedFile>();
  readonly #holds = new Set<Hold>();
  /** The keys of these two maps come from `identityOf`. */
  readonly #kept = new WeakMap<object, Hold>();
  readonly #unloads = new WeakMap<object, number>();
  readonly #collected = new FinalizationRegistry<Hold>((hold) => hold.release());

  constructor(
    private readonly options: LoadOptions & StreamOptions,
    private readonly streamer: Streamer,
  ) {}

  /** Whether the game's own `load` serves the files. */
  get hasLoader(): boolean {
    return this.options.load !== undefined;
  }

  /** Returns a hold on a timeline's files. Starts loading the files that are not in the cache, or that have failed. */
  hold(timeline: Timeline): Hold {
    const hold = this.reserve(timeline);
    for (const file of hold.files.values()) file.start();
    return hold;
  }

  /** Like `hold`, but leaves it to the caller to start each file, unless the timeline's times depend on that file. */
  reserve(timeline: Timeline): Hold {
    const files = new Map<string, CachedFile>();
    // A trigger can start at any moment, and a voiceShift is made from decoded samples, so those files are never streamed.
    const whole = new Set(
      timeline.audio.flatMap(({ mode, clips }) =>
        clips.filter((clip) => mode === 'trigger' || clip.voiceShift).map(({ src }) => src),
      ),
    );
    const measured = measuredFilesOf(timeline);
    if (measured) measured.hasMixer = true;
    const kept = this.#kept.get(identityOf(timeline))?.files;
    const voiceShifts = voiceShiftsByFile(timeline.audio);
    for (const src of filesPlayedBy(timeline.audio)) {
      const held = kept?.get(src);
      const entry = held?.reuse() ? held : this.#entry(measured, src, whole.has(src));
      entry.holdCount++;
      entry.variants.retain(voiceShifts.get(src));
      files.set(src, entry);
      if (!measured?.missing.has(src)) continue;
      entry.start();
      if (entry.loaded) measured.updateLength(src, entry.loaded);
      else void entry.loading.then((loaded) => measured.updateLength(src, loaded));
    }
    return this.#createHold(files, voiceShifts);
  }

  /** Keeps a hold until the timeline is unloaded or garbage-collected. The default hold is that of `reserve`. */
  keep(timeline: Timeline, hold = this.reserve(timeline)): ReadonlyMap<string, CachedFile> {
    this.#releaseKept(timeline);
    this.#kept.set(identityOf(timeline), hold);
    this.#collected.register(identityOf(timeline), hold, hold);
    return hold.files;
  }

  /** Loads a file without keeping it: afresh from its `src`, or from the bytes that are given. */
  load(src: string, bytes?: Blob): Promise<Loaded> {
    const options = bytes ? { ...this.options, load: () => bytes } : this.options;
    return loadSource(src, options, { streamer: this.streamer });
  }

  /** Makes a result of {@link load} the newest take of its file. The caller must call `hold` at once, or the file is never freed. */
  replace(src: string, loaded: Loaded): void {
    const key = keyOf(src, this.options);
    this.#entries.delete(`whole ${key}`);
    if (isComplete(loaded)) this.#entries.set(key, new CachedFile(loaded, nextLoadNumber()));
    else {
      // A failed or incomplete file is not cached, so the next `hold` loads it again.
      closeLoaded(loaded);
      this.#entries.delete(key);
    }
  }

  /** How often a timeline has been unloaded, so that a preload can notice an unload that happens meanwhile. */
  unloadsOf(timeline: Timeline): number {
    return this.#unloads.get(identityOf(timeline)) ?? 0;
  }

  unload(timeline: Timeline): void {
    this.#unloads.set(identityOf(timeline), this.unloadsOf(timeline) + 1);
    this.#releaseKept(timeline);
    measuredFilesOf(timeline)?.files.clear();
  }

  dispose(): void {
    this.isDisposed = true;
    for (const hold of this.#holds) hold.release();
    releaseAllSamples();
  }

  #releaseKept(timeline: Timeline): void {
    this.#kept.get(identityOf(timeline))?.release();
    this.#kept.delete(identityOf(timeline));
  }

  /**
   * Creates and registers a hold. It must not refer to its timeline, or the timeline would never be garbage-collected.
   */
  #createHold(files: Map<string, CachedFile>, voiceShifts: ReadonlyMap<string, readonly string[]>): Hold {
    const hold: Hold = {
      files,
      release: () => {
        this.#holds.delete(hold);
        this.#collected.unregister(hold);
        for (const [src, entry] of files) {
          entry.variants.release(voiceShifts.get(src));
          if (--entry.holdCount === 0) entry.close();
        }
        files.clear();
        for (const [key, entry] of this.#entries) if (entry.holdCount === 0) this.#entries.delete(key);
      },
    };
    this.#holds.add(hold);
    return hold;
  }

  #entry(measured: MeasuredFiles | undefined, src: string, isWhole: boolean): CachedFile {
    const options = measured?.optionsFor(src, this.options) ?? this.options;
    const own = measured?.files.get(src);
    let key = keyOf(src, options);
    if (isWhole && !own && !this.#entries.get(key)?.decoded) key = `whole ${key}`;
    const known = this.#entries.get(key);

    if (measured && own) {
      const shared = known?.decoded;
      if (shared && isComplete(shared) && haveSameSamples(shared.source, own.source)) {
        // The timeline and the cache have the same samples, so the timeline frees its copy.
        measured.files.set(src, shared);
        return known;
      }
      const entry = new CachedFile(own, measured.loadNumber);
      if (!known || known.loadNumber < entry.loadNumber) this.#entries.set(key, entry);
      return entry;
    }
    // Reuse the cached file only if it is not older than the timeline. An older file may have been replaced by a new
    // take.
    if (known && known.loadNumber >= (measured?.loadNumber ?? 0) && known.reuse()) return known;
    const entry = loadEntry(src, options, isWhole ? undefined : this.streamer, known?.decoded);
    this.#entries.set(key, entry);
    return entry;
  }
}

/**
 * Starts loading a file. If the result has the same samples as the `earlier` load, the two share one copy. If the load
 * fails, the earlier samples play with a warning about the failure, until a later play loads the file.
 */
function loadEntry(
  src: string,
  options: LoadOptions & StreamOptions,
  streamer: Streamer | undefined,
  earlier: CachedFile['decoded'],
): CachedFile {
  return new CachedFile(async (controls) => {
    const loaded = await loadSource(src, options, { ...controls, streamer });
    if (!earlier) return loaded;
    if (!('source' in loaded)) return { ...earlier, warning: loaded.failure, isIncomplete: true };
    const isSame = !isStream(loaded.source) && haveSameSamples(earlier.source, loaded.source);
    return isSame ? { ...loaded, source: earlier.source } : loaded;
  }, nextLoadNumber());
}

export function haveSameSamples(one: PcmAudio, other: PcmAudio): boolean {
  if (one.sampleRate !== other.sampleRate || one.channels.length !== other.channels.length) return false;
  return one.channels.every((samples, channel) => {
    const others = other.channels[channel]!;
    if (samples.length !== others.length) return false;
    if (samples !== others) for (let i = 0; i < samples.length; i++) if (samples[i] !== others[i]) return false;
    return true;
  });
}

const loaderNumbers = /* @__PURE__ */ new WeakMap<AudioLoader, number>();

/**
 * The cache key of a file. It includes the game's loader, because two loaders may give different sounds for one name.
 */
function keyOf(src: string, { load, baseUrl }: LoadOptions): string {
  if (load) {
    if (!loaderNumbers.has(load)) loaderNumbers.set(load, nextLoadNumber());
    return `${loaderNumbers.get(load)!} ${src}`;
  }
  try {
    return resolveUrl(src, baseUrl);
  } catch {
    return src; // Loading the file reports the bad address.
  }
}
