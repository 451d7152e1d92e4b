import { PAGE_FRAMES, type StoredFile, type SourceInfo } from '../../../audio/index.js';

/** Writes `count` frames of a file, from the frame `start` on, to the start of each channel of `page`. */
export type FillPage = (start: number, count: number, page: readonly Float32Array[]) => void;

interface Entry {
  readonly page: Float32Array[];
  /** Whether the page has been read since the last sweep. */
  isUsed: boolean;
}

/**
 * Caches pages (fixed-size blocks of samples) of audio files. A page stays in memory only while it is being read, so
 * memory use depends on how many sounds play at once.
 */
export class PageCache {
  /** For each entry, the function that removes it from its file's index. */
  readonly #entries = new Map<Entry, () => void>();
  readonly #spares: Float32Array[] = [];

  store({ sampleRate, channelCount, length }: SourceInfo, fill: FillPage): StoredFile {
    const byIndex = new Map<number, Entry>();
    const load = (index: number): Entry => {
      const page = Array.from({ length: channelCount }, () => this.#spares.pop() ?? new Float32Array(PAGE_FRAMES));
      const count = Math.min(PAGE_FRAMES, length - index * PAGE_FRAMES);
      fill(index * PAGE_FRAMES, count, page);
      for (const samples of page) samples.fill(0, count);
      const entry = { page, isUsed: true };
      byIndex.set(index, entry);
      this.#entries.set(entry, () => byIndex.delete(index));
      return entry;
    };
    const page = (index: number): Float32Array[] => {
      const entry = byIndex.get(index) ?? load(index);
      entry.isUsed = true;
      return entry.page;
    };
    return { sampleRate, channelCount, length, page };
  }

  /** Frees the pages that have not been read since the last sweep. */
  sweep(): void {
    this.#entries.forEach((forget, entry) => {
      if (!entry.isUsed) {
        forget();
        this.#entries.delete(entry);
        this.#spares.push(...entry.page);
      }
      entry.isUsed = false;
    });
  }
}
