import { createChannels } from '../../core/index.js';
import type { StreamShape } from '../renderer/soundtrack.js';
import { type Page, PAGE_FRAMES } from '../renderer/sources/paged-source.js';
import type { Demuxer, Run } from './demuxer.js';
import { Interruption } from './remote-file.js';

/** For as many places in one file as play reads at once: a clip, its loop's start, and a second clip with its own. */
const CURSORS_KEPT = 4;
/** Surveys read the pages on either side of their own. */
const PAGES_KEPT = 12;
/** A decoder that starts in mid-file has settled on the same samples after this many seconds. */
const RUN_UP = 0.3;
/** A file that ends this many seconds before its stated length has been cut; less is its encoder's padding. */
const LEAST_CUT = 0.25;
/** Another play's interruption is over about as soon as it has begun. */
const INTERRUPTION_MS = 10;

/** A decoder that is part of the way through the file. */
interface Cursor {
  readonly runs: AsyncGenerator<Run, void>;
  /** The run that reaches past the last page read. */
  rest: Run | undefined;
}

/** The pages of a file, in any order. Reading on from an earlier page costs no seek. */
export class PageDecoder {
  readonly shape: StreamShape;
  /** By the page that each would read next. In both maps the oldest comes first. */
  readonly #cursors = new Map<number, Cursor>();
  readonly #pages = new Map<number, Page>();
  #isClosed = false;
  #work: Promise<Page> | undefined;

  constructor(
    private readonly demuxer: Demuxer,
    private readonly onFault: (cause: unknown) => void,
  ) {
    this.shape = demuxer.shape;
    demuxer.readers++;
  }

  /** A page, if it was decoded lately. */
  recent(index: number): Page | undefined {
    return this.#pages.get(index);
  }

  /** What cannot be decoded, or lies past the end, is silence. Undefined if it is abandoned. One call at a time. */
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

  /** Stops waiting for the page that is being decoded, which in some formats takes all of the file up to it. */
  abandon(): void {
    if (this.#work) void this.demuxer.interrupt(this.#work);
    this.#work = undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.demuxer.readers--;
    this.abandon();
    this.#keepCursors(0);
  }

  /** Rejects only if it is interrupted. */
  async #decode(index: number): Promise<Page> {
    const { channelCount, length, sampleRate } = this.shape;
    const page = createChannels(channelCount, PAGE_FRAMES);
    const start = index * PAGE_FRAMES;
    const end = Math.min(length, start + PAGE_FRAMES);
    if (start >= length) return page;
    const cursor = this.#cursors.get(index) ?? {
      runs: this.demuxer.decode(start - RUN_UP * sampleRate),
      rest: undefined,
    };
    this.#cursors.delete(index);
    try {
      const reached = await fill(page, start, end, cursor);
      if (reached < end && length - reached > LEAST_CUT * sampleRate) throw new Error('it ends sooner than it says');
      void this.#cursors.get(index + 1)?.runs.return();
      this.#cursors.set(index + 1, cursor);
    } catch (cause) {
      if (cause instanceof Interruption) throw cause;
      this.onFault(cause);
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

/** Reads the file's frames [start, end) into a page. Gives the frame that it reached. */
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
