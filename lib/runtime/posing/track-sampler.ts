import { EPSILON, lastAtOrBelow, NumberBox, type PropertyTrack } from '../../core/index.js';
import { KeyBatch, type KeyedProperty } from './key-batch.js';

/** Reads one property track at any story time, as play would pose it. */
export class TrackSampler {
  readonly #batch: KeyBatch;
  readonly #time = new NumberBox();
  #value: Float64Array = new Float64Array();

  constructor(private readonly track: PropertyTrack) {
    this.#batch = new KeyBatch<KeyedProperty>([{ track, holder: this, write: (_, value) => (this.#value = value) }]);
  }

  /** The index of the last key at or before a story time, or 0 before the first key. */
  keyAt(storyTime: number): number {
    return Math.max(0, lastAtOrBelow(this.track.times, storyTime + EPSILON));
  }

  /** The numbers of the value at a story time. The array is reused by the next call. */
  sample(storyTime: number): Float64Array {
    this.#batch.pose(this.#time.load(storyTime));
    return this.#value;
  }
}
