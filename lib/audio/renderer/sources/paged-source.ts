import { copySamples, type PcmAudio, type Signal } from '../../../core/index.js';
import type { SourceInfo } from '../soundtrack.js';

/** The length of a page, which is the unit in which a file is stored and streamed: 0.68 s at 48 kHz. */
export const PAGE_FRAMES = 2 ** 15;

/** One array of samples for each channel. */
export type Page = readonly Float32Array[];

/** A whole file that is not in memory, but can be read synchronously. Only offline renders use these. */
export interface StoredFile extends SourceInfo {
  /** The returned page is valid until the next call. */
  page(index: number): Page;
}

/** The samples of one file, in pages. A page that is absent reads as silence. */
export class PagedSource implements Signal {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In frames. */
  readonly length: number;
  /** The pages of a stream are all undefined at first. */
  readonly pages: (Page | undefined)[];
  readonly #stored: StoredFile | undefined;

  constructor(file: PcmAudio | SourceInfo | StoredFile) {
    this.#stored = 'page' in file ? file : undefined;
    const channels = 'channels' in file ? file.channels : undefined;
    this.sampleRate = file.sampleRate;
    this.channelCount = 'channels' in file ? file.channels.length : file.channelCount;
    this.length = 'channels' in file ? (file.channels[0]?.length ?? 0) : file.length;
    this.pages = Array.from({ length: Math.ceil(this.length / PAGE_FRAMES) }, (_, index) =>
      channels?.map((samples) => samples.subarray(index * PAGE_FRAMES, (index + 1) * PAGE_FRAMES)),
    );
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    for (let done = 0; done < count;) {
      const index = Math.floor((start + done) / PAGE_FRAMES);
      const within = (start + done - index * PAGE_FRAMES) | 0;
      const frames = Math.min(count - done, PAGE_FRAMES - within);
      const page =
        index >= 0 && index < this.pages.length ? (this.pages[index] ?? this.#stored?.page(index)) : undefined;
      const present = page ? Math.max(0, Math.min(frames, page[0]!.length - within)) : 0;
      for (let channel = 0; channel < this.channelCount; channel++) {
        const target = out[channel]!;
        const to = (offset + done) | 0;
        if (page) copySamples(page[channel]!, within, target, to, present);
        if (present < frames) target.fill(0, to + present, to + frames);
      }
      done += frames;
    }
  }
}
