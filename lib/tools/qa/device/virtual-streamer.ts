import {
  analysePage,
  type PageResponse,
  type Feed,
  type PageRequest,
  type Page,
  PAGE_FRAMES,
  type Stream,
  type Streamer,
} from '../../../audio/index.js';
import { createChannels, type PcmAudio } from '../../../core/index.js';
import { createChannel } from './virtual-port.js';

/**
 * Replaces the streaming worker and the network. Serves samples from memory, one page (a fixed-size chunk) at a time.
 */
export class VirtualStreamer implements Streamer {
  /** The responses that are waiting for the next call of `deliver`. */
  readonly #queue: (() => void)[] = [];

  open(): Promise<Stream> {
    return Promise.reject(new Error('a virtual device streams only samples'));
  }

  openSamples(data: PcmAudio): Stream {
    return {
      sampleRate: data.sampleRate,
      channelCount: data.channels.length,
      length: data.channels[0]!.length,
      isPadded: false,
      feed: (sendsAnalysis) => this.#feed(data, sendsAnalysis),
      close: () => undefined,
    };
  }

  deliver(): void {
    while (this.#queue.length > 0) this.#queue.shift()!();
  }

  #feed(data: PcmAudio, sendsAnalysis: boolean): Feed {
    const [port, own] = createChannel(this.#queue);
    let sent: readonly number[] = [];
    own.onmessage = ({ data: { pages } }: MessageEvent<PageRequest>) => {
      for (const index of pages.filter((index) => !sent.includes(index))) {
        const page = pageOf(data, index);
        own.postMessage({ index, page } satisfies PageResponse);
        if (!sendsAnalysis) continue;
        const analysis = analysePage(index, [pageOf(data, index - 1), page, pageOf(data, index + 1)], data.sampleRate);
        own.postMessage({ index, analysis } satisfies PageResponse);
      }
      sent = pages;
    };
    return { port, close: () => own.close() };
  }
}

function pageOf({ channels }: PcmAudio, index: number): Page {
  const page = createChannels(channels.length, PAGE_FRAMES);
  const start = index * PAGE_FRAMES;
  if (start >= 0)
    channels.forEach((samples, channel) => page[channel]!.set(samples.subarray(start, start + PAGE_FRAMES)));
  return page;
}
