import { createChannels, MOST_CHANNELS } from '../../../core/index.js';
import { sharedInstances } from '../shared-instances.js';
import type { GrainChain } from './grain-chain.js';

/** One sample in this many is compared. */
const STRIDE = 13;
/** Two sounds with this squared correlation differ only in gain, apart from an error at -50 dB. */
const COPY = 0.99999;

type Channels = readonly Float32Array[];

/** The buffers that `skipCopies` needs, for windows of up to `frames` frames. */
export const copyScratch = /* @__PURE__ */ sharedInstances((frames: number) => ({
  original: createChannels(MOST_CHANNELS, frames),
  other: createChannels(MOST_CHANNELS, frames),
}));

export type CopyScratch = ReturnType<typeof copyScratch>;

/**
 * Builds the `nextDistinct` list. It leaves out each chain whose samples in this window differ from the first chain's
 * only in gain. Such a copy would add nothing to the analysis, which is most of the cost of a grain.
 */
export function skipCopies(first: GrainChain, centre: number, size: number, { original, other }: CopyScratch): void {
  const { channelCount } = first.signal;
  let tail = first;
  if (first.next) first.signal.read(centre - (size >> 1), size, original, 0);
  for (let chain = first.next; chain; chain = chain.next) {
    if (chain.signal.channelCount === channelCount) {
      chain.signal.read(centre - (size >> 1), size, other, 0);
      if (isCopy(original, other, channelCount, size)) continue;
    }
    tail = tail.nextDistinct = chain;
  }
  tail.nextDistinct = undefined;
}

function isCopy(originals: Channels, others: Channels, channelCount: number, size: number): boolean {
  let product = 0;
  let originalPower = 0;
  let otherPower = 0;
  for (let channel = 0; channel < channelCount; channel++) {
    const original = originals[channel]!;
    const other = others[channel]!;
    for (let i = 0; i < size; i += STRIDE) {
      product += original[i]! * other[i]!;
      originalPower += original[i]! * original[i]!;
      otherPower += other[i]! * other[i]!;
    }
  }
  return product * product > COPY * originalPower * otherPower;
}
