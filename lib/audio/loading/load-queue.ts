import type { CachedFile } from './cached-file.js';
import type { FileNeeds } from './file-needs.js';

/** At most this many later files load at a time. A browser has six connections to an HTTP/1.1 server. */
const MOST_AT_ONCE = 4;
/** A file that is due within this many story seconds does not wait for its turn, because other loads may have stalled. */
export const DUE_SECONDS = 2;

/**
 * Starts the loads of a timeline's files in order of need. The files of the present shot start at once. The later ones
 * start when those have arrived, a few at a time, so that they take no bandwidth from what is needed sooner.
 */
export class LoadQueue {
  /** The files that `onStart` has not been called for. */
  readonly #waiting: Set<string>;

  constructor(
    /** The queue ends when this is emptied, as the files of a `Hold` are on its release. */
    private readonly files: ReadonlyMap<string, CachedFile>,
    private readonly needs: () => FileNeeds,
    /** Is called once for each file, when it is loading or loaded, whoever has started it. */
    private readonly onStart: (src: string, file: CachedFile) => void,
  ) {
    this.#waiting = new Set(files.keys());
  }

  /** Whether every file has been started, or the queue has ended. */
  get isDone(): boolean {
    return this.#waiting.size === 0 || this.files.size === 0;
  }

  /**
   * Starts the files whose turn has come. The queue calls this whenever a file has arrived. Call it too when the needs
   * have changed. With `isPlaying`, the files that are due start even if it is not their turn.
   */
  update(isPlaying = false): void {
    if (this.isDone) return;
    const { files } = this;
    const { first, secondsUntil } = this.needs();
    for (const src of first) files.get(src)?.start();
    const isLoading = (file: CachedFile | undefined): boolean => file?.isStarted === true && !file.loaded;
    let free = [...first].some((src) => isLoading(files.get(src)))
      ? 0
      : MOST_AT_ONCE - [...files.values()].filter(isLoading).length;
    for (const [src, seconds] of secondsUntil) {
      const file = files.get(src);
      if (file && !file.isStarted && (free-- > 0 || (isPlaying && seconds < DUE_SECONDS))) file.start();
      if (!file?.isStarted || !this.#waiting.delete(src)) continue;
      this.onStart(src, file);
      if (!file.loaded) void file.loading.then(() => this.update());
    }
  }
}
