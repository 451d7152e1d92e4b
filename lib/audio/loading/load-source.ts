import { type PcmAudio, reasonOf, type Warning } from '../../core/index.js';
import { countStrayWavBytes, FileHeader, toPlayable } from '../../formats/index.js';
import {
  isStream,
  secondsOf,
  type Stream,
  streamAboveOf,
  type Streamer,
  type StreamOptions,
} from '../streaming/stream.js';
import { decodeAudio } from './decode.js';
import { download, HEAD_BYTES, type Reading, refuseWebPage, resolveUrl } from './download.js';
import { endingOf, statesMoreThan } from './file-ending.js';

/** What an {@link AudioLoader} serves: decoded samples, or the bytes of a file. */
export type LoadedAudio = PcmAudio | ArrayBuffer | Uint8Array | Blob;

/** Serves a clip's `src` from anywhere. */
export type AudioLoader = (src: string) => Promise<LoadedAudio> | LoadedAudio;

/** Where audio files come from. */
export interface LoadOptions {
  /** What a relative `src` is relative to, in a document given as an object. By default, the page. */
  readonly baseUrl?: string | URL;
  /** Serves each `src` in place of `fetch`, for bundled or generated sound. */
  readonly load?: AudioLoader;
}

export interface Playable<Source = PcmAudio | Stream> {
  readonly source: Source;
  /** Whether its encoder put silence before the sound, and left no record of how much. */
  readonly isPadded: boolean;
  /** That some of its sound is missing, or why a long file had to be fetched or decoded whole. */
  readonly caveat?: Warning;
  /** Whether some of its sound is missing. It plays as far as it can, and the next play loads it again. */
  isIncomplete?: boolean;
}

/** A file, or why there is none. */
export type Loaded<Source = PcmAudio | Stream> = Playable<Source> | { readonly fault: Warning };

export interface Job {
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number) => void;
  /** Hears true when the load has failed once or seems to have stalled, and false when it moves on. */
  readonly onStuck?: (isStuck: boolean) => void;
  /** Hears true when the game's `load` function is called, and false when that call has settled. */
  readonly onLoader?: (isAwaited: boolean) => void;
  /** Without one, a file is decoded whole however long it is. */
  readonly streamer?: Streamer;
}

/** 32 kbit/s. A file is opened to find its length only if it is large enough to be long at this rate. */
const LEAST_BYTES_PER_SECOND = 4000;
/** The game's loader and the worker report no progress, so they count as stuck after this long. */
const LOADER_STUCK_MS = 5000;
const WORKER_STUCK_MS = 1000;

/** Closes a file that is open as a stream. */
export function closeLoaded(loaded: Loaded | undefined): void {
  if (loaded && 'source' in loaded && isStream(loaded.source)) loaded.source.close();
}

export function isComplete<Source>(loaded: Loaded<Source>): loaded is Playable<Source> {
  return 'source' in loaded && !loaded.isIncomplete;
}

/** Loads one file: decoded whole, or opened as a stream if it is long. It never rejects. */
export function loadSource(src: string, options: LoadOptions, job?: Omit<Job, 'streamer'>): Promise<Loaded<PcmAudio>>;
export function loadSource(src: string, options: LoadOptions & StreamOptions, job: Job): Promise<Loaded>;
export function loadSource(src: string, options: LoadOptions & StreamOptions, job: Job = {}): Promise<Loaded> {
  return new SourceLoad(src, options, job).run();
}

class SourceLoad {
  readonly #streamAbove: number;
  /** Set once the file has been opened and found short. */
  #isShort = false;
  /** The last reason why it could not be opened as a stream. */
  #obstacle: string | undefined;

  constructor(
    private readonly src: string,
    private readonly options: LoadOptions & StreamOptions,
    private readonly job: Job,
  ) {
    this.#streamAbove = job.streamer ? streamAboveOf(options) : Infinity;
  }

  async run(): Promise<Loaded> {
    const { baseUrl, load } = this.options;
    try {
      const { content, ending } = await (load ? this.#callLoader(load) : this.#fetch(resolveUrl(this.src, baseUrl)));
      if ('fault' in content) return content;
      const loaded = ending === 'cut' ? { ...content, isIncomplete: true, caveat: this.#cutShort(content) } : content;
      return withFaultsNoted(loaded);
    } catch (cause) {
      const message = `The audio file "${this.src}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`;
      return { fault: { code: 'fetch-failed', message, cause } };
    }
  }

  async #callLoader(load: AudioLoader): Promise<Reading<Loaded>> {
    const answer = this.#watch(load(this.src), LOADER_STUCK_MS);
    this.job.onLoader?.(true);
    const content = await answer.finally(() => this.job.onLoader?.(false));
    if (content instanceof ArrayBuffer) return this.#read(new Uint8Array(content));
    if (content instanceof Uint8Array || content instanceof Blob) return this.#read(content);
    try {
      return { content: this.#adopt(content), ending: 'whole' };
    } catch (cause) {
      return { content: this.#undecodable(cause), ending: 'whole' };
    }
  }

  async #fetch(url: string): Promise<Reading<Loaded>> {
    const options = { ...this.job, read: ({ blob }: { blob: Blob }) => this.#read(blob), discard: closeLoaded };
    let head!: Uint8Array;
    const givesUp = (start: Uint8Array, size: number): boolean => this.#mayBeLong((head = start), size);
    const short = await download(url, { ...options, givesUp });
    if (short) return short;
    const stream = await this.#open(url);
    if (!stream) return (await download(url, options))!;
    const ending = lacksItsEnd(stream, head) ? 'cut' : 'whole';
    return { content: { source: stream, isPadded: stream.isPadded, caveat: this.#stray(stream.strayBytes) }, ending };
  }

  async #read(file: Uint8Array | Blob): Promise<Reading<Loaded>> {
    const head = file instanceof Blob ? new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()) : file;
    refuseWebPage(head);
    const ending = await endingOf(file);
    const wasShort = this.#isShort;
    try {
      const content = await this.#decode(file, head);
      // The next answer may be long, although this part of the file was not.
      this.#isShort = wasShort;
      return { content, ending: lacksItsEnd(content.source, head) ? 'cut' : ending };
    } catch (cause) {
      return { content: this.#undecodable(cause), ending: ending === 'cut' ? ending : 'doubtful' };
    }
  }

  async #decode(file: Uint8Array | Blob, head: Uint8Array): Promise<Playable> {
    if (this.#mayBeLong(head, file instanceof Blob ? file.size : file.length)) {
      const stream = await this.#open(file instanceof Blob ? file : new Blob([file as Uint8Array<ArrayBuffer>]));
      if (stream) {
        const caveat = this.#stray(stream.strayBytes) ?? this.#notStreamed(stream, 'fetched');
        return { source: stream, isPadded: stream.isPadded, caveat };
      }
    }
    this.job.signal?.throwIfAborted();
    const bytes = file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
    const source = toPlayable(await decodeAudio(bytes));
    const caveat = this.#stray(await countStrayWavBytes(bytes)) ?? this.#notStreamed(source, 'decoded');
    return { source, isPadded: new FileHeader(bytes).isPadded, caveat };
  }

  #adopt(content: PcmAudio): Playable {
    const data = toPlayable(content);
    const stream = secondsOf(data) > this.#streamAbove ? this.job.streamer?.openSamples?.(data) : undefined;
    return { source: stream ?? data, isPadded: false };
  }

  #mayBeLong(head: Uint8Array, size: number): boolean {
    if (this.#isShort || size === 0) return false;
    const { bytesPerSecond = LEAST_BYTES_PER_SECOND, hasLooseSamples } = new FileHeader(head);
    if (hasLooseSamples) this.#obstacle = 'its samples are 24 bits in 4 bytes';
    return !hasLooseSamples && size / bytesPerSecond > this.#streamAbove;
  }

  /** A stream, if the file can be streamed and is long. */
  async #open(file: string | Blob): Promise<Stream | undefined> {
    try {
      const opening = this.job.streamer!.open(file, this.job.signal);
      const stream = await (file instanceof Blob ? opening : this.#watch(opening, WORKER_STUCK_MS));
      if (secondsOf(stream) > this.#streamAbove) return stream;
      stream.close();
      this.#isShort = true;
    } catch (cause) {
      this.#obstacle = reasonOf(cause).replace(/\.$/, '');
    }
    return undefined;
  }

  /** Reports work as stuck from the time that it has taken too long. */
  async #watch<Result>(work: Result | Promise<Result>, stuckAfterMs: number): Promise<Result> {
    const { onStuck } = this.job;
    const timer = onStuck && setTimeout(onStuck, stuckAfterMs, true);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      onStuck?.(false);
    }
  }

  #undecodable(cause: unknown): Loaded {
    // By its name, because the class is loaded only with the readers. Its message has a fix of its own.
    const reason =
      cause instanceof Error && cause.name === 'FormatError'
        ? `. ${cause.message}`
        : `: ${reasonOf(cause)}. Check that it is whole, and in a format such as WAV, FLAC, Ogg or MP3.`;
    const message = `The audio file "${this.src}" could not be decoded${reason}`;
    return { fault: { code: 'decode-failed', message, cause } };
  }

  #cutShort({ source }: Playable): Warning {
    // The length of a stream may be the one that its header states.
    const where = isStream(source) ? '' : ` after ${secondsOf(source).toFixed(2)} s`;
    const message = `The audio file "${this.src}" is cut short${where}, so the rest of its sound is missing. Check that it is whole on the server, or export it again.`;
    return { code: 'decode-failed', message };
  }

  #stray(bytes: number | undefined): Warning | undefined {
    if (!bytes) return undefined;
    const message = `The audio file "${this.src}" has ${bytes} bytes outside the sound by its header, and they are not played. If the sound ends early, export it again.`;
    return { code: 'decode-failed', message };
  }

  #notStreamed(source: PcmAudio | Stream, whole: 'fetched' | 'decoded'): Warning | undefined {
    if (this.#obstacle === undefined || secondsOf(source) <= this.#streamAbove) return undefined;
    const message = `The long audio file "${this.src}" was ${whole} whole before it could play, because ${this.#obstacle}. If that is fine, preload it, and set streamAbove to Infinity.`;
    return { code: 'not-streamed', message };
  }
}

function lacksItsEnd(source: PcmAudio | Stream, head: Uint8Array): boolean {
  return (isStream(source) && source.isCutShort === true) || statesMoreThan(head, secondsOf(source));
}

/** Makes a stream count as incomplete from the moment that a part of it cannot be read. */
function withFaultsNoted(loaded: Playable): Playable {
  const { source } = loaded;
  if (!isStream(source)) return loaded;
  const feed: Stream['feed'] = (surveys, onFault) =>
    source.feed(surveys, (reason) => {
      noted.isIncomplete = true;
      onFault(reason);
    });
  const noted: Playable = { ...loaded, source: { ...source, feed } };
  return noted;
}
