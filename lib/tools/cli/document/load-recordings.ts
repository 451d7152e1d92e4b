import { closeSync, openSync, readSync } from 'node:fs';
import type { StoredFile } from '../../../audio/index.js';
import type { Diagnostic, PcmAudio } from '../../../core/index.js';
import { type ByteFile, fileOf, FormatError, openAudio, type OpenAudio, Remarks } from '../../../formats/index.js';
import { Failure, systemReason } from '../failure.js';
import { isFile, withFile } from '../files/input-file.js';
import { displayPath, type SourcePaths } from '../files/resolve-src.js';
import type { Progress } from '../progress.js';
import type { Code } from '../report.js';
import { type FillPage, PageCache } from './audio-page-cache.js';
import { DecodedAudioFile } from './decoded-audio-file.js';
import type { Source } from './find-references.js';

/** How many steps of a scan run between two sweeps of the cache. */
const STEPS_PER_SWEEP = 16;
const STRAY_PERCENT = /%(?![\da-f]{2})/i;

/** An audio file and its diagnostics. There is no `file` if one of the diagnostics is an error. */
interface Recording {
  readonly file?: StoredFile;
  readonly diagnostics: readonly Omit<Diagnostic<Code>, 'path'>[];
}

/** The audio files of a document. None stays in memory: WAV is read in place, and other formats are decoded to disk. */
export class Recordings {
  readonly cache = new PageCache();
  readonly #decoded = new DecodedAudioFile();
  readonly #loaded = new Map<string, Recording>();

  constructor(
    readonly paths: SourcePaths,
    readonly progress: Progress,
  ) {}

  get loadedSources(): Iterable<string> {
    return this.#loaded.keys();
  }

  /** Loads a file once, and gives its diagnostics. Calls must not overlap. `share` is the progress to show, from 0 to 1. */
  async load({ name: src, written }: Source, share: number): Promise<Recording['diagnostics']> {
    if (!this.#loaded.has(src)) this.#loaded.set(src, await this.#read(src, written, share));
    return this.#loaded.get(src)!.diagnostics;
  }

  /** Undefined for a file that is not loaded, or that could not be loaded. */
  fileOf(src: string): StoredFile | undefined {
    return this.#loaded.get(src)?.file;
  }

  /** The length of a file, or 0 if it is not loaded. */
  secondsOf(src: string): number {
    const file = this.fileOf(src);
    return file ? file.length / file.sampleRate : 0;
  }

  /** Moves samples from memory to the disk. */
  async store({ sampleRate, channels }: PcmAudio): Promise<StoredFile> {
    const { length, fill } = await this.#decoded.append([channels], channels.length);
    return this.cache.store({ sampleRate, channelCount: channels.length, length }, fill);
  }

  /** Runs a generator that reads audio files to its end. Meanwhile, shows progress and frees the unused pages. */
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
    this.#decoded.close();
  }

  async #read(src: string, written: string, share: number): Promise<Recording> {
    const fail = (code: Code, message: string): Recording => ({ diagnostics: [{ severity: 'error', code, message }] });
    const path = this.paths.pathOf(src);
    if (path === undefined && !/^data:/i.test(src))
      return fail('remote-audio', 'The command reads only files on this disk. Give a path to a copy.');
    if (path !== undefined && !isFile(path))
      return fail('missing-audio', this.paths.explainAbsence(src, path, 'audio file', written));
    const remarks = new Remarks();
    const misspelling = path && this.paths.explainSpelling(written, path);
    if (misspelling) remarks.add(misspelling);
    try {
      const file = await (path === undefined
        ? this.#decode(fileOf(new Uint8Array(await (await fetch(src)).arrayBuffer())), remarks, share)
        : withFile(path, (bytes) => this.#decode(bytes, remarks, share)));
      const diagnostics = remarks.list.map(({ code, message }): Recording['diagnostics'][number] => {
        return { severity: code === 'mixed-down' ? 'note' : 'warning', code: 'audio-file', message };
      });
      const message = 'A "src" is a URL, and many servers refuse this one. Write %25 for the %.';
      if (STRAY_PERCENT.test(written)) diagnostics.unshift({ severity: 'warning', code: 'bad-address', message });
      return { file, diagnostics };
    } catch (cause) {
      if (cause instanceof Failure) throw cause;
      const reason = cause instanceof FormatError ? `decoded. ${cause.reason}` : `read: ${systemReason(cause)}.`;
      return fail('decode-failed', `The audio file cannot be ${reason}`);
    }
  }

  async #decode(file: ByteFile, remarks: Remarks, share: number): Promise<StoredFile> {
    const audio = await openAudio(file, remarks);
    const { sampleRate, channelCount, pcm } = audio;
    const label = `Decoding ${displayPath(file.path ?? 'audio')}`;
    const showProgress = (frames: number): void =>
      this.progress.show(`${label}, at ${Math.floor(frames / sampleRate)} s`, share);
    const { length, fill } =
      pcm && file.path !== undefined
        ? { length: audio.length!, fill: readInPlace(file.path, pcm) }
        : await this.#decoded.append(audio.blocks(), channelCount, showProgress);
    return this.cache.store({ sampleRate, channelCount, length }, fill);
  }
}

/** Every page is read into this one buffer. */
let bytes = new Uint8Array();

/**
 * Returns a function that reads pages straight from an uncompressed file. It opens the file again for each page,
 * because a document may name more files than a process may have open.
 */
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
      throw new Failure(`${displayPath(path)} cannot be read any more: ${systemReason(cause)}.`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
    pcm.decode(bytes.subarray(0, size)).forEach((samples, channel) => page[channel]!.set(samples));
  };
}
