/** The entry of the decoding worker. It is bundled on its own, and nothing on the page imports it. */
import { reasonOf } from '../../core/index.js';
import { Demuxer } from './demuxer.js';
import { PageDecoder } from './page-decoder.js';
import { PageFeed } from './page-feed.js';
import type { DecoderRequest, WorkerReport, WorkerRequest } from './worker-protocol.js';

const streams = new Map<number, Demuxer>();
const feeds = new Map<number, PageFeed>();

const report = (message: WorkerReport): void => postMessage(message);
const fail = (id: number, cause: unknown): void => report({ kind: 'failed', id, reason: reasonOf(cause) });

addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => {
  const { id } = data;
  if (data.kind === 'open') {
    const demuxer = new Demuxer(data.file, (format) => {
      const { port1, port2 } = new MessageChannel();
      postMessage({ kind: 'decoder', format, port: port2 } satisfies DecoderRequest, { transfer: [port2] });
      return port1;
    });
    streams.set(id, demuxer);
    demuxer.open().then(
      (facts) => report({ kind: 'opened', id, ...facts }),
      (cause: unknown) => fail(id, cause),
    );
  } else if (data.kind === 'feed') {
    const decoder = new PageDecoder(streams.get(data.stream)!, (cause) => fail(id, cause));
    feeds.set(id, new PageFeed(data.port, decoder, data.surveys));
  } else {
    (streams.get(id) ?? feeds.get(id))?.close();
    streams.delete(id);
    feeds.delete(id);
  }
});
