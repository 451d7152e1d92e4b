import { serveDecoder } from './fallback-server.js';
import type { Feed, Stream, Streamer } from './stream.js';
import type { DecoderRequest, WorkerReport, WorkerRequest } from './worker-protocol.js';

/** The page's end of the decoding worker, which runs only while a stream is open. */
export class WorkerClient implements Streamer {
  /** Who hears the reports on each open stream and feed. */
  readonly #listeners = new Map<number, (report: WorkerReport) => void>();
  #worker: Worker | undefined;
  #lastId = 0;

  /** With no `workerUrl`, the worker is made of `code`. */
  constructor(
    private readonly workerUrl: string | URL | undefined,
    private readonly code: string,
  ) {}

  async open(file: string | Blob, signal: AbortSignal | undefined): Promise<Stream> {
    signal?.throwIfAborted();
    this.#worker ??= this.#start();

    const id = ++this.#lastId;
    let abort!: () => void;
    const report = await new Promise<WorkerReport>((resolve) => {
      abort = () => resolve({ kind: 'failed', id, reason: 'it was aborted' });
      signal?.addEventListener('abort', abort);
      this.#listeners.set(id, resolve);
      this.#post({ kind: 'open', id, file });
    });
    signal?.removeEventListener('abort', abort);
    if (report.kind === 'failed') {
      this.#close(id);
      throw new Error(report.reason);
    }
    return {
      ...report.shape,
      ...report.flaws,
      feed: (surveys, onFault) => this.#feed(id, surveys, onFault),
      close: () => this.#close(id),
    };
  }

  #start(): Worker {
    const { workerUrl, code } = this;
    const url = workerUrl ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
    const worker = new Worker(url, { name: 'twopop' });
    if (workerUrl === undefined) URL.revokeObjectURL(String(url));
    worker.onmessage = ({ data }: MessageEvent<WorkerReport | DecoderRequest>) => {
      if (data.kind === 'decoder') serveDecoder(data.format, data.port);
      else this.#listeners.get(data.id)?.(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const fix = workerUrl
        ? `Check that ${String(workerUrl)} serves the file twopop/worker.js`
        : 'If a Content-Security-Policy forbids blob: workers, serve the file twopop/worker.js and pass its address as workerUrl';
      for (const [id, listener] of this.#listeners) {
        listener({ kind: 'failed', id, reason: `the worker failed. ${fix}` });
      }
    };
    return worker;
  }

  #feed(stream: number, surveys: boolean, onFault: (reason: string) => void): Feed {
    const id = ++this.#lastId;
    const { port1, port2 } = new MessageChannel();
    this.#listeners.set(id, (report) => report.kind === 'failed' && onFault(report.reason));
    this.#post({ kind: 'feed', id, stream, port: port2, surveys }, [port2]);
    return { port: port1, close: () => this.#close(id) };
  }

  #close(id: number): void {
    this.#listeners.delete(id);
    this.#post({ kind: 'close', id });
    if (this.#listeners.size > 0) return;
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #post(request: WorkerRequest, transfer: Transferable[] = []): void {
    this.#worker?.postMessage(request, transfer);
  }
}
