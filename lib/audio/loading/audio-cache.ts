import type { PcmAudio, Timeline } from '../../core/index.js';
import { voicingsIn } from '../playback/clip-variants.js';
import { filesPlayedBy } from '../renderer/soundtrack.js';
import { isStream, type Streamer, type StreamOptions } from '../streaming/stream.js';
import { CachedFile } from './cached-file.js';
import { resolveUrl } from './download.js';
import {
  type AudioLoader,
  closeLoaded,
  isComplete,
  type Loaded,
  type LoadOptions,
  loadSource,
  type Playable,
} from './load-source.js';
import { measured, type MeasuredFiles, nextLoadNumber, releaseAllSamples } from './measured-files.js';

export type { CachedFile };

/** The files of one timeline, which stay loaded until this is released. */
export interface Hold {
  readonly files: ReadonlyMap<string, CachedFile>;
  release(): void;
}

/** A mixer's files. Each is kept once, however many timelines name it, and is let go with the last hold on it. */
export class AudioCache {
  isDisposed = false;

  /** The newest take of each file. A timeline that is kept may hold an older one. */
  readonly #entries = new Map<string, CachedFile>();
  readonly #holds = new Set<Hold>();
  /** Both by `identityOf` a timeline. */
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

  /** Starts loading whatever a timeline lacks, and whatever has failed. */
  hold(timeline: Timeline): Hold {
    const files = new Map<string, CachedFile>();
    // A trigger can start at any moment, and a voiceShift is made from samples at hand, so those files are never streamed.
    const whole = new Set(
      timeline.audio.flatMap(({ mode, clips }) =>
        clips.filter((clip) => mode === 'trigger' || clip.voiceShift).map(({ src }) => src),
      ),
    );
    const record = measured.get(timeline);
    const kept = this.#kept.get(identityOf(timeline))?.files;
    const voicings = voicingsIn(timeline.audio);
    for (const src of filesPlayedBy(timeline.audio)) {
      const held = kept?.get(src);
      const entry = held?.reuse() ? held : this.#entry(record, src, whole.has(src));
      entry.holders++;
      entry.renditions.retain(voicings.get(src));
      files.set(src, entry);
      if (record?.faults.has(src)) passLength(entry, src, record);
    }
    return this.#createHold(files, voicings);
  }

  /** Takes over a hold, until the timeline is unloaded or collected. */
  keep(timeline: Timeline, hold = this.hold(timeline)): ReadonlyMap<string, CachedFile> {
    this.#letGo(timeline);
    this.#kept.set(identityOf(timeline), hold);
    this.#collected.register(identityOf(timeline), hold, hold);
    return hold.files;
  }

  /** Loads a file without keeping it: afresh from its `src`, or from the bytes that are given. */
  load(src: string, bytes?: Blob): Promise<Loaded> {
    const options = bytes ? { ...this.options, load: () => bytes } : this.options;
    return loadSource(src, options, { streamer: this.streamer });
  }

  /** Makes a result of {@link load} the newest take of its file. The caller must hold it at once, which then owns it. */
  replace(src: string, loaded: Loaded): void {
    const key = keyOf(src, this.options);
    this.#entries.delete(`whole ${key}`);
    if (isComplete(loaded)) this.#entries.set(key, new CachedFile(loaded, nextLoadNumber()));
    else {
      // Each hold loads such a file again.
      closeLoaded(loaded);
      this.#entries.delete(key);
    }
  }

  /** How often a timeline has been unloaded, so that whoever is loading it can tell if that happens meanwhile. */
  unloadsOf(timeline: Timeline): number {
    return this.#unloads.get(identityOf(timeline)) ?? 0;
  }

  unload(timeline: Timeline): void {
    this.#unloads.set(identityOf(timeline), this.unloadsOf(timeline) + 1);
    this.#letGo(timeline);
    measured.get(timeline)?.files.clear();
  }

  dispose(): void {
    this.isDisposed = true;
    for (const hold of this.#holds) hold.release();
    releaseAllSamples();
  }

  #letGo(timeline: Timeline): void {
    this.#kept.get(identityOf(timeline))?.release();
    this.#kept.delete(identityOf(timeline));
  }

  /** Nothing in here may refer to the timeline, or it would never be collected. */
  #createHold(files: Map<string, CachedFile>, voicings: ReadonlyMap<string, readonly string[]>): Hold {
    const hold: Hold = {
      files,
      release: () => {
        this.#holds.delete(hold);
        this.#collected.unregister(hold);
        for (const [src, entry] of files) {
          entry.renditions.release(voicings.get(src));
          if (--entry.holders === 0) entry.close();
        }
        files.clear();
        for (const [key, entry] of this.#entries) if (entry.holders === 0) this.#entries.delete(key);
      },
    };
    this.#holds.add(hold);
    return hold;
  }

  #entry(record: MeasuredFiles | undefined, src: string, isWhole: boolean): CachedFile {
    const options = record?.optionsFor(src, this.options) ?? this.options;
    const own = record?.files.get(src);
    let key = keyOf(src, options);
    if (isWhole && !own && !this.#entries.get(key)?.decoded) key = `whole ${key}`;
    const known = this.#entries.get(key);

    if (record && own) {
      const shared = known?.decoded;
      if (shared && isComplete(shared) && haveSameSamples(shared.source, own.source)) {
        // Of two copies of the same samples, the timeline lets go of its own.
        record.files.set(src, shared);
        return known;
      }
      const entry = new CachedFile(own, record.loadNumber);
      if (!known || known.loadNumber < entry.loadNumber) this.#entries.set(key, entry);
      return entry;
    }
    // A file that was loaded before the timeline may have had a new take since.
    if (known && known.loadNumber >= (record?.loadNumber ?? 0) && known.reuse()) return known;
    const entry = loadEntry(src, options, isWhole ? undefined : this.streamer, known?.decoded);
    this.#entries.set(key, entry);
    return entry;
  }
}

/** The same for a timeline and for each of its corrections. */
function identityOf(timeline: Timeline): object {
  return timeline.retiming ?? timeline;
}

/**
 * If the file turns out to be what it was `before`, those samples serve, so that there is only one copy. They also serve
 * if it cannot be had, with that warning, until a later play gets it.
 */
function loadEntry(
  src: string,
  options: LoadOptions & StreamOptions,
  streamer: Streamer | undefined,
  before: Playable<PcmAudio> | undefined,
): CachedFile {
  return new CachedFile(async (job) => {
    const loaded = await loadSource(src, options, { ...job, streamer });
    if (before && 'fault' in loaded) return { ...before, caveat: loaded.fault, isIncomplete: true };
    const isSame =
      before && 'source' in loaded && !isStream(loaded.source) && haveSameSamples(before.source, loaded.source);
    return isSame ? { ...loaded, source: before.source } : loaded;
  }, nextLoadNumber());
}

function passLength(entry: CachedFile, src: string, record: MeasuredFiles): void {
  if (entry.loaded) record.learn(src, entry.loaded);
  else void entry.loading.then((loaded) => record.learn(src, loaded));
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

/** Another loader may mean another sound by the same name. */
function keyOf(src: string, { load, baseUrl }: LoadOptions): string {
  if (load) {
    if (!loaderNumbers.has(load)) loaderNumbers.set(load, nextLoadNumber());
    return `${loaderNumbers.get(load)!} ${src}`;
  }
  try {
    return resolveUrl(src, baseUrl);
  } catch {
    return src; // loading it reports the fault
  }
}
