import { createChannels, MOST_CHANNELS } from '../../../core/index.js';
import type { GrainChain } from './grain-chain.js';

/** One sample in this many is compared. */
const STRIDE = 13;
/** With this squared correlation, two sounds differ in gain alone, but for -50 dB. */
const COPY = 0.99999;

const shared = new Map<number, CopyFinder>();

/**
 * Finds the chains of a step whose sound is the first chain's at another gain. They would add nothing to the analysis,
 * which is most of the cost of a grain. There is one finder on a thread, as there is one `Spectra`.
 */
export class CopyFinder {
  readonly #original: Float32Array[];
  readonly #other: Float32Array[];

  static of(longestWindow: number): CopyFinder {
    if (!shared.has(longestWindow)) shared.set(longestWindow, new CopyFinder(longestWindow));
    return shared.get(longestWindow)!;
  }

  private constructor(longestWindow: number) {
    this.#original = createChannels(MOST_CHANNELS, longestWindow);
    this.#other = createChannels(MOST_CHANNELS, longestWindow);
  }

  /** Sets `nextDistinct` of the chains from `first` on, for a window of `size` frames. */
  skipCopies(first: GrainChain, centre: number, size: number): void {
    const { channelCount } = first.material;
    let tail = first;
    if (first.next) first.material.read(centre - (size >> 1), size, this.#original, 0);
    for (let chain = first.next; chain; chain = chain.next) {
      if (chain.material.channelCount === channelCount) {
        chain.material.read(centre - (size >> 1), size, this.#other, 0);
        if (this.#isCopy(channelCount, size)) continue;
      }
      tail = tail.nextDistinct = chain;
    }
    tail.nextDistinct = undefined;
  }

  #isCopy(channelCount: number, size: number): boolean {
    let product = 0;
    let originalPower = 0;
    let otherPower = 0;
    for (let channel = 0; channel < channelCount; channel++) {
      const original = this.#original[channel]!;
      const other = this.#other[channel]!;
      for (let i = 0; i < size; i += STRIDE) {
        product += original[i]! * other[i]!;
        originalPower += original[i]! * original[i]!;
        otherPower += other[i]! * other[i]!;
      }
    }
    return product * product > COPY * originalPower * otherPower;
  }
}
