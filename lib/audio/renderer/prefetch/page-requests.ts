import type { Analysis } from '../soundtrack.js';
import { type Page, PAGE_FRAMES } from '../sources/paged-source.js';

/** A message from the audio thread to the decoder of a stream. */
export interface PageRequest {
  /** All the pages that the audio thread wants, the most urgent first. It has dropped all others. */
  readonly pages: readonly number[];
  /** Buffers for the decoder to fill again, because the audio thread has no time to collect garbage. */
  readonly spent: readonly Float32Array[];
}

/** The decoder's answer. A page comes first, and its analysis later. */
export type PageResponse =
  { readonly index: number; readonly page: Page } | { readonly index: number; readonly analysis: Analysis };

interface PageStore {
  readonly pages: (Page | undefined)[];
  setAnalysis(index: number, analysis: Analysis | undefined): void;
}

/**
 * Tracks which pages (fixed-size blocks of samples) of one stream are needed soon. A round is some calls of `request`
 * followed by `endRound`, which drops every page that the round did not request.
 */
export class PageRequests {
  /** Called when the set of wanted pages has changed. */
  onRequest: ((request: PageRequest) => void) | undefined;

  /** The round in which each page was last requested. */
  readonly #requestedIn: Int32Array;
  #round = 1;
  /** The first `#count` entries are the pages of this round, in the order of their requests. */
  readonly #requested: Int32Array;
  #count = 0;
  /** The pages of the last message to the decoder. */
  #wanted: readonly number[] = [];
  readonly #recycled: Float32Array[] = [];

  constructor(private readonly store: PageStore) {
    this.#requestedIn = new Int32Array(store.pages.length).fill(-1);
    this.#requested = new Int32Array(store.pages.length);
  }

  /** Requests the frames [from, to). Returns whether they have all arrived. */
  request(from: number, to: number): boolean {
    const { pages } = this.store;
    let hasArrived = true;
    for (let index = Math.max(0, from / PAGE_FRAMES) | 0; index < pages.length && index * PAGE_FRAMES < to; index++) {
      hasArrived &&= pages[index] !== undefined;
      if (this.#requestedIn[index] === this.#round) continue;
      this.#requestedIn[index] = this.#round;
      this.#requested[this.#count++] = index;
    }
    return hasArrived;
  }

  /** Drops the pages that were not requested in this round, and tells the decoder if the set has changed. */
  endRound(): void {
    const count = this.#count;
    let hasChanged = count !== this.#wanted.length;
    for (let slot = 0; slot < this.#wanted.length; slot++) {
      const index = this.#wanted[slot]!;
      if (this.#requestedIn[index] === this.#round) continue;
      hasChanged = true;
      this.#recycled.push(...(this.store.pages[index] ?? []));
      this.store.pages[index] = undefined;
      this.store.setAnalysis(index, undefined);
    }
    this.#count = 0;
    this.#round++;
    if (!hasChanged) return;
    this.#wanted = Array.from(this.#requested.subarray(0, count));
    this.onRequest?.({ pages: this.#wanted, spent: this.#recycled.splice(0) });
  }

  /** Stores a page or an analysis, unless the page was dropped while the message was on its way. */
  receive(response: PageResponse): void {
    const { index } = response;
    const isWanted = this.#wanted.includes(index);
    if (!('page' in response)) {
      if (isWanted) this.store.setAnalysis(index, response.analysis);
    } else if (isWanted && !this.store.pages[index]) this.store.pages[index] = response.page;
    else this.#recycled.push(...response.page);
  }
}
