import type { Clip } from './clip.js';

/**
 * The clips of a stem, sorted by start, with a fast search for the clips in a range. The ends are not sorted, as when a
 * long music bed lies under many short clips, so they are kept in a segment tree.
 */
export class ClipSchedule {
  readonly clips: readonly Clip[];

  /** A power of two. The clip at `index` is the node `#firstLeaf + index`. */
  readonly #firstLeaf: number;
  /** The latest end under each node. The root is 1, and the children of `n` are `2n` and `2n + 1`. */
  readonly #ends: Float64Array;

  constructor(clips: readonly Clip[]) {
    this.clips = [...clips].sort((a, b) => a.start - b.start);
    this.#firstLeaf = 1 << (32 - Math.clz32(clips.length));
    this.#ends = new Float64Array(2 * this.#firstLeaf).fill(-Infinity);
    // A sentinel after the last clip stops every search.
    this.#ends[this.#firstLeaf + clips.length] = Infinity;
    this.refresh();
  }

  /** Call this after clips have moved. They must have kept their order. */
  refresh(): void {
    const ends = this.#ends;
    for (let index = 0; index < this.clips.length; index++) ends[this.#firstLeaf + index] = this.clips[index]!.end;
    for (let node = this.#firstLeaf - 1; node > 0; node--) ends[node] = Math.max(ends[2 * node]!, ends[2 * node + 1]!);
  }

  /** The index of the first clip, from `index` on, that sounds in the frames [from, to), or -1. */
  next(index: number, from: number, to: number): number {
    const ends = this.#ends;
    let node = this.#firstLeaf + index;
    // Move right over the largest subtrees that have ended, and then descend into the first that has not.
    while (ends[node]! <= from) for (node++; node % 2 === 0;) node >>= 1;
    while (node < this.#firstLeaf) node = ends[2 * node]! > from ? 2 * node : 2 * node + 1;
    const found = node - this.#firstLeaf;
    return found < this.clips.length && this.clips[found]!.start < to ? found : -1;
  }
}
