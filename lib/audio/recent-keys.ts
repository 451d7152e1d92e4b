const MOST_KEYS = 10_000;

/** Remembers the latest strings that it was given. */
export class RecentKeys {
  /** Oldest first. */
  readonly #keys = new Set<string>();

  /** Remembers a key, and returns whether it was known already. */
  note(key: string): boolean {
    const isKnown = this.#keys.delete(key);
    this.#keys.add(key);
    if (this.#keys.size > MOST_KEYS) this.#keys.delete(this.#keys.values().next().value!);
    return isKnown;
  }
}
