import { closeSync, openSync, readSync } from 'node:fs';
import type { StoredFile } from '../../../audio/index.js';
import type { PcmAudio } from '../../../core/index.js';
import {
  type ByteFile,
  fileOf,
  FormatError,
  openAudio,
  type OpenAudio,
  type Remark,
  Remarks,
} from '../../../formats/index.js';
import { Failure, systemReason } from '../failure.js';
import { isFile, withFile } from '../files/input-file.js';
import { shown, type SourcePaths } from '../files/source-path.js';
import type { Progress } from '../progress.js';
import { type FillPage, PageCache } from './page-cache.js';
import { ScratchFile } from './scratch-file.js';

/** The steps of some work between two looks at the cache and the clock. */
const STEPS_PER_SWEEP = 16;

/** An audio file, or why there is none. */
export type Recording =
  | { readonly file: StoredFile; readonly remarks: readonly Remark[] }
  | { readonly fault: 'missing-audio' | 'decode-failed' | 'remote-audio'; readonly reason: string };

/** The audio files of a document. None is held in memory: WAV is read in place, and all else is decoded to disk once. */
export class Recordings {
  readonly cache = new PageCache();
  readonly #scratch = new ScratchFile();
  readonly #loaded = new Map<string, Recording>();

  constructor(
    private readonly paths: SourcePaths,
    private readonly progress: Progress,
  ) {}

  /** One call at a time. `share` is how many of the files came before it. */
  async load(src: string, share: number): Promise<Recording> {
    if (!this.#loaded.has(src)) this.#loaded.set(src, await this.#read(src, share));
    return this.#loaded.get(src)!;
  }

  /** The file, if it has been loaded and is sound. */
  fileOf(src: string): StoredFile | undefined {
    const recording = this.#loaded.get(src);
    return recording && 'file' in recording ? recording.file : undefined;
  }

  /** 0 for a file that is not loaded, or is no sound. */
  secondsOf(src: string): number {
    const file = this.fileOf(src);
    return file ? file.length / file.sampleRate : 0;
  }

  /** Moves samples out of memory. */
  async keep({ sampleRate, channels }: PcmAudio): Promise<StoredFile> {
    const { length, fill } = await this.#scratch.keep([channels], channels.length);
    return this.cache.store({ sampleRate, channelCount: channels.length, length }, fill);
  }

  /** Runs work that reads through files, and lets go of their pages behind it. */
  scan<Result>(work: Generator<void, Result>, label: string, share?: number): Result {
    for (let steps = 0; ; steps++) {
      if (steps % STEPS_PER_SWEEP === 0) {
        this.cache.sweep();
        this.progress.show(label, share);
      }
      const step = work.next();
      if (step.done) return step.value;
    }
  }

  close(): void {
    this.#scratch.close();
  }

  async #read(src: string, share: number): Promise<Recording> {
    const path = this.paths.pathOf(src);
    if (path === undefined && !/^data:/i.test(src))
      return { fault: 'remote-audio', reason: 'The command reads only files on this disk. Give a path to a copy.' };
    if (path !== undefined && !isFile(path))
      return { fault: 'missing-audio', reason: this.paths.explainAbsence(src, path) };
    const remarks = new Remarks();
    const misspelling = path && this.paths.explainSpelling(src, path);
    if (misspelling) remarks.add(misspelling);
    try {
      if (path !== undefined) return await withFile(path, (file) => this.#decode(file, remarks, share));
      return await this.#decode(fileOf(new Uint8Array(await (await fetch(src)).arrayBuffer())), remarks, share);
    } catch (cause) {
      if (cause instanceof Failure) throw cause;
      const reason = cause instanceof FormatError ? `decoded. ${cause.reason}` : `read: ${systemReason(cause)}.`;
      return { fault: 'decode-failed', reason: `The audio file cannot be ${reason}` };
    }
  }

  async #decode(file: ByteFile, remarks: Remarks, share: number): Promise<Recording> {
    const audio = await openAudio(file, remarks);
    const { sampleRate, channelCount, pcm } = audio;
    const { length, fill } =
      pcm && file.path !== undefined
        ? { length: audio.length!, fill: readInPlace(file.path, pcm) }
        : await this.#scratch.keep(this.#watch(audio, `Decoding ${shown(file.path ?? 'audio')}`, share), channelCount);
    return { file: this.cache.store({ sampleRate, channelCount, length }, fill), remarks: remarks.list };
  }

  async *#watch(audio: OpenAudio, label: string, share: number): AsyncGenerator<Float32Array[], void> {
    let frames = 0;
    for await (const block of audio.blocks()) {
      frames += block[0]!.length;
      this.progress.show(`${label}, at ${Math.floor(frames / audio.sampleRate)} s`, share);
      yield block;
    }
  }
}

/** Every page is read into this one buffer. */
let bytes = new Uint8Array();

/** The file is opened for each page, since a script may have more lines than a process may have open files. */
function readInPlace(path: string, pcm: NonNullable<OpenAudio['pcm']>): FillPage {
  return (start, count, page) => {
    const size = count * pcm.frameBytes;
    if (bytes.length < size) bytes = new Uint8Array(size);
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, 'r');
      if (readSync(descriptor, bytes, 0, size, pcm.offset + start * pcm.frameBytes) < size)
        throw new Error('it has become shorter. Try again when it has been saved');
    } catch (cause) {
      throw new Failure(`${shown(path)} cannot be read any more: ${systemReason(cause)}.`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
    pcm.decode(bytes.subarray(0, size)).forEach((samples, channel) => page[channel]!.set(samples));
  };
}
