import { checkSampleRate, type PcmAudio, playableChannels, reasonOf, type Warning } from '../../core/index.js';
import {
  isStream,
  secondsOf,
  type Stream,
  streamAboveOf,
  type Streamer,
  type StreamOptions,
} from '../streaming/stream.js';
import { decodeAudio } from './decode-audio.js';
import { download, type Downloaded, HEAD_BYTES, rejectWebPage, resolveUrl } from './download.js';
import { endingOf, inspectWav, readPart, toByteFile } from './detect-cut-file.js';
import { FileHeader } from './file-header.js';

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
  /** Whether the encoder put silence before the sound, and left no record of how much. */
  readonly isPadded: boolean;
  /** Says that some of the sound is missing, or why a long file had to be fetched or decoded whole. */
  readonly warning?: Warning;
  /** Whether some of the sound is missing. The file plays as far as it can, and the next play loads it again. */
  isIncomplete?: boolean;
}

interface FailedLoad {
  readonly failure: Warning;
}

export type Loaded<Source = PcmAudio | Stream> = Playable<Source> | FailedLoad;

/** How to cancel and observe one load. */
export interface LoadControls {
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number) => void;
  /** Is called with true when the load has failed once or seems to have stalled, and with false when it moves on. */
  readonly onStuck?: (isStuck: boolean) => void;
  /** Is called with true when the game's `load` function is called, and with false when that call has settled. */
  readonly onLoader?: (isAwaited: boolean) => void;
}

/** Without a streamer, a file is decoded whole however long it is. */
type StreamControls = LoadControls & { readonly streamer?: Streamer };

/**
 * The lowest bit rate that is assumed, 32 kbit/s. A file is opened as a stream, to find its length, only if at this
 * rate it would last longer than `streamAbove`.
 */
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
export function loadSource(src: string, options: LoadOptions): Promise<Loaded<PcmAudio>>;
export function loadSource(
  src: string,
  options: LoadOptions & StreamOptions,
  controls: StreamControls,
): Promise<Loaded>;
export function loadSource(src: string, options: LoadOptions & StreamOptions, controls = {}): Promise<Loaded> {
  return new SourceLoad(src, options, controls).run();
}

class SourceLoad {
  readonly #streamAbove: number;
  /** Set once the file has been opened as a stream and found to be short. */
  #isShort = false;
  #whyNotStreamed: string | undefined;

  constructor(
    private readonly src: string,
    private readonly options: LoadOptions & StreamOptions,
    private readonly controls: StreamControls,
  ) {
    this.#streamAbove = controls.streamer ? streamAboveOf(options) : Infinity;
  }

  async run(): Promise<Loaded> {
    const { baseUrl, load } = this.options;
    try {
      const { content, ending } = await (load ? this.#callLoader(load) : this.#fetch(resolveUrl(this.src, baseUrl)));
      if (!('source' in content)) return content;
      return trackStreamErrors(ending === 'cut' ? this.#asCutShort(content) : content);
    } catch (cause) {
      const message = `The audio file "${this.src}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`;
      return { failure: { code: 'fetch-failed', message, cause } };
    }
  }

  async #callLoader(load: AudioLoader): Promise<Downloaded<Loaded>> {
    const answer = this.#reportIfSlow(load(this.src), LOADER_STUCK_MS);
    this.controls.onLoader?.(true);
    const content = await answer.finally(() => this.controls.onLoader?.(false));
    if (content instanceof ArrayBuffer) return this.#read(new Uint8Array(content));
    if (content instanceof Uint8Array || content instanceof Blob) return this.#read(content);
    try {
      const data = toPlayable(content);
      const stream = secondsOf(data) > this.#streamAbove ? this.controls.streamer?.openSamples?.(data) : undefined;
      return { content: { source: stream ?? data, isPadded: false }, ending: 'whole' };
    } catch (cause) {
      return { content: this.#decodeFailure(cause), ending: 'whole' };
    }
  }

  async #fetch(url: string): Promise<Downloaded<Loaded>> {
    const options = { ...this.controls, read: ({ blob }: { blob: Blob }) => this.#read(blob), discard: closeLoaded };
    let head!: FileHeader;
    const cancelsIf = (start: Uint8Array, size: number): boolean =>
      this.#mayBeLong((head = new FileHeader(start)), size);
    const short = await download(url, { ...options, cancelsIf });
    if (short) return short;
    const stream = await this.#openStream(url);
    if (!stream) return (await download(url, options))!;
    const content = { source: stream, isPadded: stream.isPadded, warning: this.#strayWarning(stream) };
    return { content, ending: lacksEnd(stream, head) ? 'cut' : 'whole' };
  }

  async #read(bytes: Uint8Array | Blob): Promise<Downloaded<Loaded>> {
    const file = toByteFile(bytes);
    const head = await readPart(file, 0, bytes instanceof Blob ? HEAD_BYTES : file.size);
    rejectWebPage(head.bytes);
    const ending = await endingOf(file);
    const wasShort = this.#isShort;
    try {
      const content = await this.#decode(bytes, this.#mayBeLong(head, file.size));
      // If the download is tried again, the next response may be long although this one was not.
      this.#isShort = wasShort;
      return { content, ending: lacksEnd(content.source, head) ? 'cut' : ending };
    } catch (cause) {
      return { content: this.#decodeFailure(cause), ending: ending === 'cut' ? ending : 'doubtful' };
    }
  }

  async #decode(bytes: Uint8Array | Blob, mayBeLong: boolean): Promise<Playable> {
    const stream = mayBeLong && (await this.#openStream(new Blob([bytes as BlobPart])));
    if (stream) {
      const warning = this.#strayWarning(stream) ?? this.#notStreamedWarning(stream, 'fetched');
      return { source: stream, isPadded: stream.isPadded, warning };
    }
    this.controls.signal?.throwIfAborted();
    const whole = await readPart(toByteFile(bytes), 0, Infinity);
    const source = toPlayable(await decodeAudio(whole.bytes));
    const wav = await inspectWav(toByteFile(whole.bytes), whole);
    const warning = this.#strayWarning(wav) ?? this.#notStreamedWarning(source, 'decoded');
    return { source, isPadded: whole.isPadded, warning };
  }

  #mayBeLong({ bytesPerSecond = LEAST_BYTES_PER_SECOND, has24BitsIn32 }: FileHeader, size: number): boolean {
    if (has24BitsIn32) this.#whyNotStreamed = 'its samples are 24 bits in 4 bytes';
    return !this.#isShort && !has24BitsIn32 && size / bytesPerSecond > this.#streamAbove;
  }

  /** Gives a stream if the file is long and can be streamed. */
  async #openStream(file: string | Blob): Promise<Stream | undefined> {
    try {
      const opening = this.controls.streamer!.open(file, this.controls.signal);
      const stream = await (file instanceof Blob ? opening : this.#reportIfSlow(opening, WORKER_STUCK_MS));
      if (secondsOf(stream) > this.#streamAbove) return stream;
      stream.close();
      this.#isShort = true;
    } catch (cause) {
      this.#whyNotStreamed = reasonOf(cause).replace(/\.$/, '');
    }
    return undefined;
  }

  async #reportIfSlow<Result>(work: Result | Promise<Result>, stuckAfterMs: number): Promise<Result> {
    const { onStuck } = this.controls;
    const timer = onStuck && setTimeout(onStuck, stuckAfterMs, true);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      onStuck?.(false);
    }
  }

  #decodeFailure(cause: unknown): FailedLoad {
    // A FormatError names its own fix. It is recognised by its name, because the class is loaded only with the readers.
    const reason =
      cause instanceof Error && cause.name === 'FormatError'
        ? `. ${cause.message}`
        : `: ${reasonOf(cause)}. Check that it is whole, and in a format such as WAV, FLAC, Ogg or MP3.`;
    const message = `The audio file "${this.src}" could not be decoded${reason}`;
    return { failure: { code: 'decode-failed', message, cause } };
  }

  #asCutShort(file: Playable): Playable {
    // The length of a stream may be the stated length, not the true one.
    const where = isStream(file.source) ? '' : ` after ${secondsOf(file.source).toFixed(2)} s`;
    const message = `The audio file "${this.src}" is cut short${where}, so the rest of its sound is missing. Check that it is whole on the server, or export it again.`;
    return { ...file, isIncomplete: true, warning: { code: 'decode-failed', message } };
  }

  #strayWarning({ strayBytes }: Pick<Stream, 'strayBytes'>): Warning | undefined {
    if (!strayBytes) return undefined;
    const message = `The audio file "${this.src}" has ${strayBytes} bytes outside the sound by its header, and they are not played. If the sound ends early, export it again.`;
    return { code: 'decode-failed', message };
  }

  #notStreamedWarning(source: PcmAudio | Stream, whole: 'fetched' | 'decoded'): Warning | undefined {
    if (this.#whyNotStreamed === undefined || secondsOf(source) <= this.#streamAbove) return undefined;
    const message = `The long audio file "${this.src}" was ${whole} whole before it could play, because ${this.#whyNotStreamed}. If that is fine, preload it, and set streamAbove to Infinity.`;
    return { code: 'not-streamed', message };
  }
}

/** Checks samples, and makes them what the renderer takes: mono or stereo, with no NaN that would spread through the mix. */
function toPlayable(data: Partial<PcmAudio> | undefined): PcmAudio {
  const { sampleRate, channels } = data ?? {};
  const first = channels?.[0];
  if (sampleRate === undefined || !first || channels.some((samples) => samples.length !== first.length)) {
    throw new TypeError(
      '"load" must resolve to the bytes of a file, or to { sampleRate, channels } with channels of one length',
    );
  }
  checkSampleRate(sampleRate);
  return { sampleRate, channels: playableChannels(channels) };
}

function lacksEnd(source: PcmAudio | Stream, head: FileHeader): boolean {
  return (isStream(source) && source.isCutShort === true) || head.statesMoreThan(secondsOf(source));
}

/** Makes a stream count as incomplete as soon as a part of it cannot be read. */
function trackStreamErrors(loaded: Playable): Playable {
  const { source } = loaded;
  if (!isStream(source)) return loaded;
  const feed: Stream['feed'] = (analyses, onError) =>
    source.feed(analyses, (reason) => {
      tracked.isIncomplete = true;
      onError(reason);
    });
  const tracked: Playable = { ...loaded, source: { ...source, feed } };
  return tracked;
}
