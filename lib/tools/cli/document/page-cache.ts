import { PAGE_FRAMES, type StoredFile, type StreamShape } from '../../../audio/index.js';

interface Entry {
  readonly page: Float32Array[];
  isUsed: boolean;
  readonly forget: () => void;
}

/** Overwrites the start of each array with that channel's frames [start, start + count). */
export type FillPage = (start: number, count: number, page: readonly Float32Array[]) => void;

/** Keeps the pages of files on disk for as long as they are being read, so memory goes by what sounds at once. */
export class PageCache {
  readonly #entries = new Set<Entry>();
  readonly #spares: Float32Array[] = [];

  store({ sampleRate, channelCount, length }: StreamShape, fill: FillPage): StoredFile {
    const entries = new Map<number, Entry>();
    const load = (index: number): Entry => {
      const page = Array.from({ length: channelCount }, () => this.#spares.pop() ?? new Float32Array(PAGE_FRAMES));
      const count = Math.min(PAGE_FRAMES, length - index * PAGE_FRAMES);
      fill(index * PAGE_FRAMES, count, page);
      for (const samples of page) samples.fill(0, count);
      const entry = { page, isUsed: true, forget: () => void entries.delete(index) };
      entries.set(index, entry);
      this.#entries.add(entry);
      return entry;
    };
    return {
      sampleRate,
      channelCount,
      length,
      page(index) {
        const entry = entries.get(index) ?? load(index);
        entry.isUsed = true;
        return entry.page;
      },
    };
  }

  /** Lets go of the pages that have not been read since the last sweep. */
  sweep(): void {
    for (const entry of this.#entries) {
      if (!entry.isUsed) {
        entry.forget();
        this.#entries.delete(entry);
        this.#spares.push(...entry.page);
      }
      entry.isUsed = false;
    }
  }
}
