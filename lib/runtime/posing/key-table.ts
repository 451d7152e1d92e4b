import type { NumberBox, PropertyTrack } from '../../core/index.js';

/** A time that is past any story time, but small enough that dividing by it stays fast. */
const FAR = 1e30;

/**
 * The keys of many tracks in one array, so that reading a track's next key is one memory access. A row is a time
 * followed by its value. Each track has an extra row at each end, at a very distant time, so every time lies between
 * two rows.
 */
export class KeyTable {
  readonly numbers: Float64Array;

  /** Where each track's rows start, and where the last one's end. */
  readonly #starts: Int32Array;
  /** For each track, the row that `find` returned last. */
  readonly #rows: Int32Array;

  constructor(tracks: readonly PropertyTrack[]) {
    let size = 0;
    const ends = tracks.map(({ times, width }) => (size += (times.length + 2) * (1 + (width || 1))));
    this.#starts = Int32Array.from([0, ...ends]);
    this.#rows = this.#starts.slice();
    this.numbers = new Float64Array(size);
    tracks.forEach((track, index) => writeRows(track, this.numbers, this.#starts[index]!));
  }

  /**
   * Returns the index in `numbers` of a track's last row at or before a time. If several keys have the same time, the
   * last one wins, so the value jumps there.
   */
  find(track: number, rowLength: number, { value: time }: NumberBox): number {
    const { numbers } = this;
    let row = this.#rows[track]! + rowLength;
    if (!(numbers[row]! <= time && time < numbers[row + rowLength]!)) {
      row = this.#starts[track]!;
      for (let count = ((this.#starts[track + 1]! - row) / rowLength) | 0; count > 1;) {
        const half = count >> 1;
        if (numbers[row + half * rowLength]! <= time) row += half * rowLength;
        count -= half;
      }
    }
    return (this.#rows[track] = row);
  }

  /** The index of the key in the row that `find` returned last. It is -1 for the extra row before the first key. */
  keyOf(track: number, rowLength: number): number {
    return (((this.#rows[track]! - this.#starts[track]!) / rowLength) | 0) - 1;
  }
}

function writeRows({ times, numbers, width }: PropertyTrack, table: Float64Array, start: number): void {
  let at = start;
  for (let row = -1; row <= times.length; row++) {
    const key = Math.max(0, Math.min(times.length - 1, row));
    table[at++] = row === key ? times[key]! : Math.sign(row) * FAR;
    for (let part = 0; part < width; part++) table[at++] = numbers[key * width + part]!;
    if (width === 0) table[at++] = key;
  }
}
