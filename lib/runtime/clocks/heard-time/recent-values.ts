/** The last few numbers of a series, with their quantiles. It allocates nothing after it is made. */
export class RecentValues {
  readonly #values: Float64Array;
  readonly #sorted: Float64Array;
  #added = 0;

  constructor(capacity: number) {
    this.#values = new Float64Array(capacity);
    this.#sorted = new Float64Array(capacity);
  }

  get count(): number {
    return Math.min(this.#added, this.#values.length);
  }

  get isFull(): boolean {
    return this.#added >= this.#values.length;
  }

  add(value: number): void {
    this.#values[this.#added++ % this.#values.length] = value;
  }

  clear(): void {
    this.#added = 0;
  }

  /** Forgets all but the newest few. */
  keepNewest(count: number): void {
    for (let age = 0; age < count; age++) this.#sorted[count - 1 - age] = this.at(age);
    this.clear();
    for (let i = 0; i < count; i++) this.add(this.#sorted[i]!);
  }

  /** The value added `age` values ago; 0 is the newest. */
  at(age: number): number {
    return this.#values[(this.#added - 1 - age) % this.#values.length]!;
  }

  /** The value below which `share` of the values lie, or 0 if there are none. */
  quantile(share: number): number {
    const { count } = this;
    const sorted = this.#sorted;
    for (let i = 0; i < count; i++) {
      const value = this.#values[i]!;
      let slot = i;
      for (; slot > 0 && sorted[slot - 1]! > value; slot--) sorted[slot] = sorted[slot - 1]!;
      sorted[slot] = value;
    }
    return count === 0 ? 0 : sorted[Math.min(count - 1, Math.floor(share * count))]!;
  }
}

/** Closes half of the gap to `target` every `halfLife` seconds, so that the frame rate does not matter. */
export function approach(value: number, target: number, seconds: number, halfLife: number): number {
  return target + (value - target) * 2 ** (-seconds / halfLife);
}
