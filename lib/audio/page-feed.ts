import type { Delivery, Order } from '../mixer/page-demand.js';
import { PAGE_FRAMES } from '../mixer/paged-source.js';
import { surveyPage } from '../mixer/survey.js';
import type { PageDecoder } from './page-decoder.js';

/** Play waits for the first few pages of an order, so no survey goes before them. */
const URGENT_PAGES = 4;
const SPARES_KEPT = 16;

/** Fills the orders of one play of one stream, straight to the audio thread. */
export class PageFeed {
  #wanted: readonly number[] = [];
  /** How far each wanted page has got. */
  readonly #done = new Map<number, 'sent' | 'surveyed'>();
  readonly #spares: Float32Array[] = [];
  #isWorking = false;

  constructor(
    private readonly port: MessagePort,
    private readonly decoder: PageDecoder,
    private readonly surveys: boolean,
  ) {
    port.onmessage = ({ data }: MessageEvent<Order>) => this.#take(data);
  }

  close(): void {
    this.#wanted = [];
    this.port.close();
    this.decoder.close();
  }

  #take({ pages, spent }: Order): void {
    this.#wanted = pages;
    for (const index of this.#done.keys()) if (!pages.includes(index)) this.#done.delete(index);
    this.#spares.push(...spent.slice(0, Math.max(0, SPARES_KEPT - this.#spares.length)));
    if (!this.#isWorking) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    for (let index = this.#next(); index !== undefined; index = this.#next()) {
      await (this.#done.has(index) ? this.#survey(index) : this.#send(index));
    }
    this.#isWorking = false;
  }

  #next(): number | undefined {
    const urgent = this.#wanted.slice(0, URGENT_PAGES).find((index) => !this.#done.has(index));
    return urgent ?? this.#wanted.find((index) => this.#done.get(index) !== (this.surveys ? 'surveyed' : 'sent'));
  }

  async #send(index: number): Promise<void> {
    const decoded = await this.decoder.page(index);
    if (!this.#wanted.includes(index)) return;
    const page = decoded.map((samples) => {
      const copy = this.#spares.pop() ?? new Float32Array(PAGE_FRAMES);
      copy.set(samples);
      return copy;
    });
    this.#done.set(index, 'sent');
    this.port.postMessage(
      { index, page } satisfies Delivery,
      page.map((samples) => samples.buffer),
    );
  }

  async #survey(index: number): Promise<void> {
    const { decoder } = this;
    const before = decoder.recent(index - 1);
    const pages = [before, await decoder.page(index), await decoder.page(index + 1)] as const;
    if (!this.#done.has(index)) return;
    this.#done.set(index, 'surveyed');
    const survey = surveyPage(index, pages, decoder.shape.sampleRate);
    this.port.postMessage({ index, survey } satisfies Delivery);
  }
}
