import { reasonOf } from '../../core/index.js';
import type { BatchDecoder } from '../../formats/index.js';
import { abortable } from '../loading/abortable.js';
import type { Feed, Stream, Streamer } from './stream.js';
import type { BatchResult, DecoderRequest, PacketBatch, WorkerReport, WorkerRequest } from './worker-protocol.js';

/** The main thread's client of the decoding worker. The worker runs only while a stream is open. */
export class WorkerClient implements Streamer {
  /** The listener for the reports on each open stream and feed, by id. */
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
    const reporting = new Promise<WorkerReport>((resolve) => this.#listeners.set(id, resolve));
    this.#post({ kind: 'open', id, file });
    const close = (): void => this.#close(id);
    try {
      const report = await abortable(reporting, signal);
      if (report.kind === 'failed') throw new Error(report.reason);
      return { ...report.info, feed: (analyses, onError) => this.#feed(id, analyses, onError), close };
    } catch (cause) {
      close();
      throw cause;
    }
  }

  #start(): Worker {
    const { workerUrl, code } = this;
    const url = workerUrl ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
    const worker = new Worker(url, { name: 'twopop' });
    if (workerUrl === undefined) URL.revokeObjectURL(String(url));
    worker.onmessage = ({ data }: MessageEvent<WorkerReport | DecoderRequest>) => {
      if (data.kind === 'decoder') serveDecoder(data);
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

  #feed(stream: number, analyses: boolean, onError: (reason: string) => void): Feed {
    const id = ++this.#lastId;
    const { port1, port2 } = new MessageChannel();
    this.#listeners.set(id, (report) => report.kind === 'failed' && onError(report.reason));
    this.#post({ kind: 'feed', id, stream, port: port2, analyses }, [port2]);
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

/** Decodes the batches of packets that the worker sends to a port. */
function serveDecoder({ format, port }: DecoderRequest): void {
  let decode: BatchDecoder | undefined;
  port.onmessage = async ({ data }: MessageEvent<PacketBatch>) => {
    if (data === 'close') {
      port.close();
      return;
    }
    try {
      decode ??= (await import('../../formats/audio/decoders/batch-decoder.js')).createBatchDecoder(format);
      port.postMessage({ blocks: await decode(data.packets, data.isLast) } satisfies BatchResult);
    } catch (cause) {
      port.postMessage({ reason: reasonOf(cause) } satisfies BatchResult);
    }
  };
}
