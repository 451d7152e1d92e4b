import { vi } from 'vitest';
import { Demuxer } from '../../lib/audio/streaming/demuxer.ts';
import { PageDecoder } from '../../lib/audio/streaming/page-decoder.ts';
import { PageFeed } from '../../lib/audio/streaming/page-feed.ts';
import { HOST } from '../../lib/audio/device/audio-host.ts';
import '../../lib/audio/streaming/worker-client.ts';
import { WorkerStreamer } from '../../lib/audio/streaming/worker-streamer.ts';

/** Does what lib/audio/streaming/worker-main.ts does, on this thread, so that its timers are the test's. In Node it decodes only WAV. */
class WorkerInProcess {
  #open = new Map();

  postMessage({ kind, id, file, stream, port, surveys }) {
    const fail = ({ message }) => this.onmessage({ data: { kind: 'failed', id, reason: message } });
    if (kind === 'open') {
      const demuxer = new Demuxer(file);
      this.#open.set(id, demuxer);
      demuxer.open().then((facts) => this.onmessage({ data: { kind: 'opened', id, ...facts } }), fail);
    } else if (kind === 'feed') {
      this.#open.set(id, new PageFeed(port, new PageDecoder(this.#open.get(stream), fail), surveys));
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
