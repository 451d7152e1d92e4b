import type { Stream, Streamer, StreamOptions } from './stream.js';
import type { WorkerClient } from './worker-client.js';

/** Streams files from the decoding worker. Neither end of that is loaded until a file may be long. */
export class WorkerStreamer implements Streamer {
  #link: WorkerClient | undefined;

  constructor(private readonly options: StreamOptions) {}

  async open(file: string | Blob, signal: AbortSignal | undefined): Promise<Stream> {
    if (typeof Worker === 'undefined') throw new Error('there are no workers here');
    const { workerUrl } = this.options;
    const [{ WorkerClient }, code] = await Promise.all([
      import('./worker-client.js'),
      workerUrl === undefined ? import('virtual:worker-code').then((module) => module.default) : '',
    ]);
    this.#link ??= new WorkerClient(workerUrl, code);
    return this.#link.open(file, signal);
  }
}
