import { copy, type Signal } from '../dsp/signal.js';
import type { AudioData } from './soundtrack.js';

const PAGE_FRAMES = 2 ** 15;

/** The samples of one file, in pages. A page that is absent reads as silence. */
export class PagedSource implements Signal {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In frames. */
  readonly length: number;
  readonly #pages: (readonly Float32Array[] | undefined)[] = [];

  constructor({ sampleRate, channels }: AudioData) {
    this.sampleRate = sampleRate;
    this.channelCount = channels.length;
    this.length = channels[0]?.length ?? 0;
    for (let start = 0; start < this.length; start += PAGE_FRAMES) {
      this.#pages.push(channels.map((samples) => samples.subarray(start, start + PAGE_FRAMES)));
    }
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    for (let done = 0; done < count;) {
      const index = Math.floor((start + done) / PAGE_FRAMES);
      const within = (start + done - index * PAGE_FRAMES) | 0;
      const frames = Math.min(count - done, PAGE_FRAMES - within);
      const page = index >= 0 && index < this.#pages.length ? this.#pages[index] : undefined;
      const present = page ? Math.max(0, Math.min(frames, page[0]!.length - within)) : 0;
      for (let channel = 0; channel < this.channelCount; channel++) {
        const target = out[channel]!;
        const to = (offset + done) | 0;
        if (page) copy(page[channel]!, within, target, to, present);
        if (present < frames) target.fill(0, to + present, to + frames);
      }
      done += frames;
    }
  }
}
