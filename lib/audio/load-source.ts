import type { PcmAudio } from '../dsp/signal.js';
import { toPlayable } from '../files/audio-data.js';
import { FileHeader } from '../files/file-header.js';
import { reasonOf, type Warning } from '../time/warning.js';
import { decodeAudio } from './decode.js';
import { download, HEAD_BYTES, refuseWebPage, resolveUrl } from './download.js';
import { isStream, secondsOf, type Stream, streamAboveOf, type Streamer, type StreamOptions } from './stream.js';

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
  /** Why a long file had to be fetched or decoded whole. */
  readonly caveat?: Warning;
}

/** A file, or why there is none. */
export type Loaded<Source = PcmAudio | Stream> = Playable<Source> | { readonly fault: Warning };

interface Job {
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number) => void;
  /** Without one, a file is decoded whole however long it is. */
  readonly streamer?: Streamer;
}

/** 32 kbit/s. A file is opened to find its length only if it is large enough to be long at this rate. */
const LEAST_BYTES_PER_SECOND = 4000;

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
    let content: LoadedAudio | Stream;
    let head: Uint8Array | undefined;
    try {
      content = await this.#fetch();
      if (content instanceof ArrayBuffer) content = new Uint8Array(content);
      if (content instanceof Uint8Array) head = content;
      if (content instanceof Blob) head = new Uint8Array(await content.slice(0, HEAD_BYTES).arrayBuffer());
      if (head) refuseWebPage(head);
    } catch (cause) {
      const message = `The audio file "${this.src}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`;
      return { fault: { code: 'fetch-failed', message, cause } };
    }
    try {
      if (content instanceof Uint8Array || content instanceof Blob) return await this.#decode(content, head!);
      return isStream(content) ? { source: content, isPadded: content.isPadded } : this.#adopt(content);
    } catch (cause) {
      // By its name, because the class is loaded only with the readers. Its message has a fix of its own.
      const reason =
        cause instanceof Error && cause.name === 'FormatError'
          ? `. ${cause.message}`
          : `: ${reasonOf(cause)}. Check that it is whole, and in a format such as WAV, FLAC, Ogg or MP3.`;
      const message = `The audio file "${this.src}" could not be decoded${reason}`;
      return { fault: { code: 'decode-failed', message, cause } };
    }
  }

  async #fetch(): Promise<LoadedAudio | Stream> {
    const { baseUrl, load } = this.options;
    const { signal, onProgress } = this.job;
    if (load) return load(this.src);
    const url = resolveUrl(this.src, baseUrl);
    return (
      (await download(url, { signal, onProgress, givesUp: (head, size) => this.#mayBeLong(head, size) })) ??
      (await this.#open(url)) ??
      (await download(url, { signal, onProgress }))!
    );
  }

  async #decode(file: Uint8Array | Blob, head: Uint8Array): Promise<Playable> {
    if (this.#mayBeLong(head, file instanceof Blob ? file.size : file.length)) {
      const stream = await this.#open(file instanceof Blob ? file : new Blob([file as Uint8Array<ArrayBuffer>]));
      if (stream) return { source: stream, isPadded: stream.isPadded, caveat: this.#caveat(stream, 'fetched') };
    }
    this.job.signal?.throwIfAborted();
    const bytes = file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
    const source = toPlayable(await decodeAudio(bytes));
    return { source, isPadded: new FileHeader(bytes).isPadded, caveat: this.#caveat(source, 'decoded') };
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
      const stream = await this.job.streamer!.open(file, this.job.signal);
      if (secondsOf(stream) > this.#streamAbove) return stream;
      stream.close();
      this.#isShort = true;
    } catch (cause) {
      this.#obstacle = reasonOf(cause).replace(/\.$/, '');
    }
    return undefined;
  }

  #caveat(source: PcmAudio | Stream, whole: 'fetched' | 'decoded'): Warning | undefined {
    if (this.#obstacle === undefined || secondsOf(source) <= this.#streamAbove) return undefined;
    const message = `The long audio file "${this.src}" was ${whole} whole before it could play, because ${this.#obstacle}. If that is fine, preload it, and set streamAbove to Infinity.`;
    return { code: 'not-streamed', message };
  }
}
