import { isWavAt } from '../../../core/index.js';
import { type ByteFile, openWavStream } from '../../../formats/index.js';
import { readPart, toByteFile } from '../../loading/detect-cut-file.js';
import type { StreamInfo } from '../stream.js';
import { type DecodedRun, openTrack, type SeekableTrack } from './mediabunny-track.js';
import { RemoteFile } from './remote-file.js';

/** A file in any format, on a server or in a Blob, that can be decoded from any frame on. */
export class StreamedFile {
  /** How many plays are reading the file. While any is, a failing network is tried again for as long as it takes. */
  readers = 0;
  /** Set by `open`. */
  track!: SeekableTrack;

  readonly #source: RemoteFile | Blob;
  readonly #closing = new AbortController();

  constructor(file: string | Blob) {
    this.#source = typeof file === 'string' ? new RemoteFile(file, () => this.readers > 0) : file;
  }

  async open(): Promise<StreamInfo> {
    const source = this.#source;
    const file =
      source instanceof Blob ? toByteFile(source) : { size: await source.size(), read: source.read.bind(source) };
    const head = await readPart(file, 0);
    this.track = await (isWavAt(head) ? openWavTrack(file) : openTrack(file, head, this.#closing.signal));
    return this.track.info;
  }

  /**
   * Makes `work` fail with an `Interruption` if it waits for the network. Until `work` has ended, all other network
   * reads of this file fail too.
   */
  interrupt(work: Promise<unknown>): void {
    if (this.#source instanceof RemoteFile) void this.#source.interrupt(work);
  }

  close(): void {
    this.#closing.abort();
    if (this.#source instanceof RemoteFile) this.#source.close();
  }
}

/**
 * Opens a WAV file with the reader that `readAudio` uses. Mediabunny supports neither channel masks nor several WAV
 * files joined into one.
 */
async function openWavTrack(file: ByteFile): Promise<SeekableTrack> {
  const { blocksFrom, ...info } = await openWavStream(file);
  async function* decode(start: number): AsyncGenerator<DecodedRun, void> {
    for await (const channels of blocksFrom(start)) {
      yield { start, channels };
      start += channels[0]!.length;
    }
  }
  return { info: { ...info, isPadded: false }, decode };
}
