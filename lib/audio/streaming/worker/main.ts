/** The entry of the decoding worker. It is bundled on its own, and nothing on the page imports it. */
import { reasonOf } from '../../../core/index.js';
import type { WorkerReport, WorkerRequest } from '../worker-protocol.js';
import { PageDecoder } from './page-decoder.js';
import { PageFeed } from './page-feed.js';
import { StreamedFile } from './streamed-file.js';

const opened = new Map<number, StreamedFile | PageFeed>();

addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => {
  const { id } = data;
  const fail = (cause: unknown): void =>
    postMessage({ kind: 'failed', id, reason: reasonOf(cause) } satisfies WorkerReport);
  if (data.kind === 'open') {
    const file = new StreamedFile(data.file);
    opened.set(id, file);
    file.open().then((info) => postMessage({ kind: 'opened', id, info } satisfies WorkerReport), fail);
  } else if (data.kind === 'feed') {
    const decoder = new PageDecoder(opened.get(data.stream) as StreamedFile, fail);
    opened.set(id, new PageFeed(data.port, decoder, data.analyses));
  } else {
    opened.get(id)?.close();
    opened.delete(id);
  }
});
