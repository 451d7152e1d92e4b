import { createChannels } from '../../../core/index.js';
import { type Page, PAGE_FRAMES } from '../../renderer/sources/paged-source.js';
import type { DecodedRun } from './mediabunny-track.js';
import { Interruption } from './remote-file.js';
import type { StreamedFile } from './streamed-file.js';

/** Play may read four places in one file at once: two clips, and the start of each one's loop. */
const CURSORS_KEPT = 4;
/** Recent pages are kept, because the analysis of a page also reads its neighbours. */
const PAGES_KEPT = 12;
/** A file whose sound ends more than this before its stated length has been cut. */
const MOST_PADDING_SECONDS = 0.25;
/** How long to wait before trying again after another play has interrupted the file. */
const INTERRUPTION_MS = 10;

/** A decoder that is part of the way through the file. */
interface Cursor {
  readonly runs: AsyncGenerator<DecodedRun, void>;
  /** The last decoded block, if some of its frames belong to the next page. */
  rest: DecodedRun | undefined;
}

/** Decodes the pages of a file, in any order. A page that follows a recently decoded page needs no seek. */
export class PageDecoder {
  /** Each cursor is stored under the page that it would read next. In both maps the oldest entry comes first. */
  readonly #cursors = new Map<number, Cursor>();
  readonly #pages = new Map<number, Page>();
  #isClosed = false;
  #work: Promise<Page> | undefined;

  constructor(
    readonly file: StreamedFile,
    private readonly onError: (cause: unknown) => void,
  ) {
    file.readers++;
  }

  /** A page, if it was decoded lately. */
  recent(index: number): Page | undefined {
    return this.#pages.get(index);
  }

  /** Decodes a page, or gives undefined after `abandon`. Frames that cannot be decoded are silent. Calls must not overlap. */
  async page(index: number): Promise<Page | undefined> {
    let page = this.#pages.get(index);
    while (!page) {
      const work = (this.#work = this.#decode(index));
      page = await work.catch(() => undefined);
      if (this.#work !== work) return undefined;
      if (!page) await new Promise((resolve) => setTimeout(resolve, INTERRUPTION_MS));
      if (this.#work !== work) return undefined;
    }
    this.#work = undefined;
    this.#pages.delete(index);
    this.#pages.set(index, page);
    for (const old of this.#pages.keys()) if (this.#pages.size > PAGES_KEPT) this.#pages.delete(old);
    return page;
  }

  /**
   * Gives up the page that is being decoded. That can save much time, because some formats must read all of the file
   * before a page to reach it.
   */
  abandon(): void {
    if (this.#work) this.file.interrupt(this.#work);
    this.#work = undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.file.readers--;
    this.abandon();
    this.#keepCursors(0);
  }

  /** Decodes one page, and reports errors to `onError`. Rejects only with an `Interruption`. */
  async #decode(index: number): Promise<Page> {
    const { channelCount, length, sampleRate } = this.file.track.info;
    const page = createChannels(channelCount, PAGE_FRAMES);
    const start = index * PAGE_FRAMES;
    const end = Math.min(length, start + PAGE_FRAMES);
    if (start >= length) return page;
    const cursor = this.#cursors.get(index) ?? { runs: this.file.track.decode(start), rest: undefined };
    this.#cursors.delete(index);
    try {
      const reached = await fill(page, start, end, cursor);
      if (reached < end && length - reached > MOST_PADDING_SECONDS * sampleRate)
        throw new Error('it ends sooner than it says');
      void this.#cursors.get(index + 1)?.runs.return();
      this.#cursors.set(index + 1, cursor);
    } catch (cause) {
      if (cause instanceof Interruption) throw cause;
      this.onError(cause);
    }
    this.#keepCursors(this.#isClosed ? 0 : CURSORS_KEPT);
    return page;
  }

  #keepCursors(count: number): void {
    for (const [index, { runs }] of this.#cursors) {
      if (this.#cursors.size <= count) return;
      this.#cursors.delete(index);
      void runs.return();
    }
  }
}

/** Reads the file's frames [start, end) into a page. Returns the frame that was reached. */
async function fill(page: Page, start: number, end: number, cursor: Cursor): Promise<number> {
  let reached = start;
  while (reached < end) {
    const run = cursor.rest ?? (await cursor.runs.next()).value;
    if (!run) break;
    const runEnd = run.start + run.channels[0]!.length;
    const from = Math.max(start, run.start);
    const to = Math.min(end, runEnd);
    page.forEach((samples, channel) => {
      const source = run.channels[channel] ?? run.channels[0]!;
      if (from < to) samples.set(source.subarray(from - run.start, to - run.start), from - start);
    });
    cursor.rest = runEnd > end ? run : undefined;
    reached = Math.max(reached, to);
  }
  return reached;
}
