import { EPSILON } from '../../core/index.js';

/** The story seconds that idle clips have gone on for at each wait since the last seek. */
export class WaitedTime {
  readonly #waits: { readonly at: number; seconds: number }[] = [];

  /** `at` must not be before the time of the last call. */
  add(at: number, seconds: number): void {
    if (this.#waits.at(-1)?.at === at) this.#waits.at(-1)!.seconds += seconds;
    else this.#waits.push({ at, seconds });
  }

  /** The total for the waits in a range of story time, including both of its ends. */
  between(from: number, to: number): number {
    let total = 0;
    for (let index = this.#waits.length - 1; index >= 0 && this.#waits[index]!.at >= from - EPSILON; index--)
      if (this.#waits[index]!.at <= to + EPSILON) total += this.#waits[index]!.seconds;
    return total;
  }

  clear(): void {
    this.#waits.length = 0;
  }
}
