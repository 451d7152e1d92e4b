import type { Stream, Streamer, StreamOptions } from './stream.js';
import type { WorkerClient } from './worker-client.js';

/** Streams files from the decoding worker. The worker's code and its client are loaded only when a file may be long. */
export class WorkerStreamer implements Streamer {
  #client: WorkerClient | undefined;

  constructor(private readonly options: StreamOptions) {}

  async open(file: string | Blob, signal: AbortSignal | undefined): Promise<Stream> {
    if (typeof Worker === 'undefined') throw new Error('there are no workers here');
    const { workerUrl } = this.options;
    const [{ WorkerClient }, code] = await Promise.all([
      import('./worker-client.js'),
      workerUrl === undefined ? import('virtual:worker-code').then((module) => module.default) : '',
    ]);
    this.#client ??= new WorkerClient(workerUrl, code);
    return this.#client.open(file, signal);
  }
}
