import type { PageResponse, PageRequest } from '../../renderer/prefetch/page-requests.js';
import { analysePage } from '../../renderer/sources/analyse-file.js';
import { PAGE_FRAMES } from '../../renderer/sources/paged-source.js';
import type { PageDecoder } from './page-decoder.js';

/** Play waits for the first few pages of a request, so they are sent before any analysis. */
const URGENT_PAGES = 4;
const SPARES_KEPT = 16;

/** Answers the page requests of one play of one stream, directly to the audio thread. */
export class PageFeed {
  #wanted: readonly number[] = [];
  /** How far each wanted page has got. */
  readonly #done = new Map<number, 'sent' | 'analysed'>();
  /** Arrays that the audio thread has sent back, to be filled again. */
  readonly #spares: Float32Array[] = [];
  /** The page that is being sent or analysed. */
  #current: number | undefined;

  constructor(
    private readonly port: MessagePort,
    private readonly decoder: PageDecoder,
    private readonly analyses: boolean,
  ) {
    port.onmessage = ({ data }: MessageEvent<PageRequest>) => this.#onRequest(data);
  }

  close(): void {
    this.#wanted = [];
    this.port.close();
    this.decoder.close();
  }

  #onRequest({ pages, spent }: PageRequest): void {
    this.#wanted = pages;
    for (const index of this.#done.keys()) if (!pages.includes(index)) this.#done.delete(index);
    this.#spares.push(...spent.slice(0, Math.max(0, SPARES_KEPT - this.#spares.length)));
    if (this.#current === undefined) void this.#work();
    else if (!pages.includes(this.#current)) this.decoder.abandon();
  }

  async #work(): Promise<void> {
    while ((this.#current = this.#next()) !== undefined) {
      await (this.#done.has(this.#current) ? this.#analyse(this.#current) : this.#send(this.#current));
    }
  }

  #next(): number | undefined {
    const urgent = this.#wanted.slice(0, URGENT_PAGES).find((index) => !this.#done.has(index));
    return urgent ?? this.#wanted.find((index) => this.#done.get(index) !== (this.analyses ? 'analysed' : 'sent'));
  }

  async #send(index: number): Promise<void> {
    const decoded = await this.decoder.page(index);
    if (!decoded || !this.#wanted.includes(index)) return;
    const page = decoded.map((samples) => {
      const copy = this.#spares.pop() ?? new Float32Array(PAGE_FRAMES);
      copy.set(samples);
      return copy;
    });
    this.#done.set(index, 'sent');
    const buffers = page.map(({ buffer }) => buffer);
    this.port.postMessage({ index, page } satisfies PageResponse, buffers);
  }

  async #analyse(index: number): Promise<void> {
    const { decoder } = this;
    const before = decoder.recent(index - 1);
    const page = await decoder.page(index);
    const after = page && this.#done.has(index) ? await decoder.page(index + 1) : undefined;
    if (!page || !after || !this.#done.has(index)) return;
    this.#done.set(index, 'analysed');
    const analysis = analysePage(index, [before, page, after], decoder.file.track.info.sampleRate);
    this.port.postMessage({ index, analysis } satisfies PageResponse);
  }
}
