import { vi } from 'vitest';
import { StreamedFile } from '../../lib/audio/streaming/worker/streamed-file.ts';
import { PageDecoder } from '../../lib/audio/streaming/worker/page-decoder.ts';
import { PageFeed } from '../../lib/audio/streaming/worker/page-feed.ts';
import { HOST } from '../../lib/audio/device/audio-host.ts';
import '../../lib/audio/streaming/worker-client.ts';
import { WorkerStreamer } from '../../lib/audio/streaming/worker-streamer.ts';

/** Does what lib/audio/streaming/worker/main.ts does, on this thread, so that its timers are the test's. In Node it decodes only WAV. */
class WorkerInProcess {
  #open = new Map();

  postMessage({ kind, id, file, stream, port, analyses }) {
    const fail = ({ message }) => this.onmessage({ data: { kind: 'failed', id, reason: message } });
    if (kind === 'open') {
      const opened = new StreamedFile(file);
      this.#open.set(id, opened);
      opened.open().then((info) => this.onmessage({ data: { kind: 'opened', id, info } }), fail);
    } else if (kind === 'feed') {
      this.#open.set(id, new PageFeed(port, new PageDecoder(this.#open.get(stream), fail), analyses));
    } else {
      this.#open.get(id)?.close();
      this.#open.delete(id);
    }
  }

  terminate() {}
}

/** Lets `loadTimeline`, and mixers on a virtual device, stream files over HTTP. Pass them the options that this returns. */
export function streamInProcess(device) {
  vi.stubGlobal('Worker', WorkerInProcess);
  if (device) device.context[HOST].createStreamer = (options) => new WorkerStreamer(options);
  return { workerUrl: 'unused' };
}
