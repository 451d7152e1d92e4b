/** Something that could not be carried over, or that had to be assumed. */
export interface Remark {
  /** What happened and, where there is one, the fix. */
  readonly message: string;
  /** The first line at which it happened, from 1, in a text file. */
  readonly line?: number;
  /** How often it happened. */
  readonly count: number;
}

/** Collects remarks. One that is made again is counted, not repeated. */
export class Remarks {
  readonly #made = new Map<string, { message: string; line?: number; count: number }>();

  add(message: string, line?: number): void {
    const made = this.#made.get(message);
    if (made) made.count++;
    else this.#made.set(message, { message, ...(line === undefined ? {} : { line }), count: 1 });
  }

  /** For what holds of a whole file, however often it is met or the file is decoded. */
  addOnce(message: string, line?: number): void {
    if (!this.#made.has(message)) this.add(message, line);
  }

  get list(): Remark[] {
    return [...this.#made.values()];
  }
}
