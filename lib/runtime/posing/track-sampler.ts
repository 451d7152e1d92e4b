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

  /** The key in force. Of several at one time it is the last. */
  keyAt(storyTime: number): number {
    return Math.max(0, lastAtOrBelow(this.track.times, storyTime + EPSILON));
  }

  /** The numbers of the value, until the next call. */
  sample(storyTime: number): Float64Array {
    this.#batch.pose(this.#time.load(storyTime));
    return this.#value;
  }
}
