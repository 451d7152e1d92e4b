import type { Analysis } from '../soundtrack.js';
import type { Findings } from '../sources/file-analysis.js';
import { type Page, PAGE_FRAMES, type PagedSource } from '../sources/paged-source.js';

/** From the audio thread to whatever decodes a stream. */
export interface Order {
  /** Every page that it wants to have, the most urgent first. It has let go of all others. */
  readonly pages: readonly number[];
  /** Samples that it is done with, to be filled again: the audio thread has no time to collect garbage. */
  readonly spent: readonly Float32Array[];
}

/** The answer: a page and, later, its survey. */
export type Delivery =
  { readonly index: number; readonly page: Page } | { readonly index: number; readonly survey: Analysis };

/** The pages of one stream that play needs soon. They are wished for in rounds, and no others are kept. */
export class PageDemand {
  /** Called when the pages that it wants have changed. */
  onOrder: ((order: Order) => void) | undefined;

  /** The round in which each page was last wished for. */
  readonly #wishedIn: Int32Array;
  #round = 1;
  /** The pages of this round and of the last, in the order of their wishes. */
  #wished: Int32Array;
  #wanted: Int32Array;
  #wishedCount = 0;
  #wantedCount = 0;
  #hasGrown = false;
  #spent: Float32Array[] = [];

  constructor(
    private readonly source: PagedSource,
    private readonly findings: Findings,
  ) {
    this.#wishedIn = new Int32Array(source.pages.length).fill(-1);
    this.#wished = new Int32Array(source.pages.length);
    this.#wanted = new Int32Array(source.pages.length);
  }

  /** Asks for the frames [from, to). Gives whether they are all here. */
  wish(from: number, to: number): boolean {
    const { pages } = this.source;
    let isHere = true;
    for (let index = Math.max(0, from / PAGE_FRAMES) | 0; index < pages.length && index * PAGE_FRAMES < to; index++) {
      isHere &&= pages[index] !== undefined;
      if (this.#wishedIn[index] === this.#round) continue;
      this.#hasGrown ||= !this.#isWanted(index);
      this.#wishedIn[index] = this.#round;
      this.#wished[this.#wishedCount++] = index;
    }
    return isHere;
  }

  /** Ends a round: lets go of the pages that nothing wished for, and orders the new ones. */
  settle(): void {
    const hasChanged = this.#hasGrown || this.#wishedCount !== this.#wantedCount;
    const last = this.#wanted;
    for (let slot = 0; slot < this.#wantedCount; slot++) {
      if (this.#wishedIn[last[slot]!] !== this.#round) this.#drop(last[slot]!);
    }
    this.#wanted = this.#wished;
    this.#wantedCount = this.#wishedCount;
    this.#wished = last;
    this.#wishedCount = 0;
    this.#hasGrown = false;
    this.#round++;
    if (!hasChanged) return;
    const spent = this.#spent;
    this.#spent = [];
    this.onOrder?.({ pages: Array.from(this.#wanted.subarray(0, this.#wantedCount)), spent });
  }

  /** A delivery may cross an order that no longer wants it. */
  receive(delivery: Delivery): void {
    const { index } = delivery;
    const isWanted = this.#isWanted(index);
    if ('survey' in delivery) {
      if (isWanted) this.findings.set(index, delivery.survey);
    } else if (isWanted && !this.source.pages[index]) this.source.pages[index] = delivery.page;
    else this.#spent.push(...delivery.page);
  }

  #isWanted(index: number): boolean {
    return this.#wishedIn[index] === this.#round - 1;
  }

  #drop(index: number): void {
    this.#spent.push(...(this.source.pages[index] ?? []));
    this.source.pages[index] = undefined;
    this.findings.set(index, undefined);
  }
}
