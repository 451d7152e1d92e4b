import { EPSILON, suggest, type Wait } from '../../core/index.js';

/** Keeps track of which waits of a timeline will still hold the story. */
export class WaitCursor {
  /** The first wait that has been neither released nor jumped over. */
  next: Wait | undefined;

  #from = 0;
  /** The waits that the game has released before the story came to them. */
  #early = new Set<Wait>();

  constructor(private readonly waits: readonly Wait[]) {
    this.#find();
  }

  get hasEarly(): boolean {
    return this.#early.size > 0;
  }

  /** The waits that will not hold the story any more. */
  get passed(): Wait[] {
    return this.waits.filter((wait, index) => index < this.#from || this.#early.has(wait));
  }

  /**
   * Marks exactly the `passed` waits as released. Those that are still ahead of `storyTime` count as released early.
   */
  restore(passed: readonly Wait[], storyTime: number): void {
    this.#from = 0;
    this.#early = new Set(passed);
    this.#find();
    for (const wait of this.waits.slice(0, this.#from)) if (wait.at <= storyTime + EPSILON) this.#early.delete(wait);
  }

  /** Makes the waits from a story time on hold again, except those that were released early and are still to come. */
  seek(storyTime: number): void {
    const ahead = this.waits.findIndex(({ at, end }) => storyTime < end - EPSILON || storyTime <= at + EPSILON);
    this.#from = ahead < 0 ? this.waits.length : ahead;
    this.#find();
  }

  /** Forgets the early releases of the waits before a story time, since play has used them up. */
  forgetReleasesBefore(storyTime: number): void {
    for (const wait of this.#early) if (wait.end < storyTime - EPSILON) this.#early.delete(wait);
  }

  /** Releases `next`. */
  pass(): void {
    this.#from++;
    this.#find();
  }

  /**
   * Releases the next wait with this name. Between plays, if none is ahead, releases the first one, for the next play.
   */
  releaseEarly(name: string, isPlaying: boolean): void {
    const named = this.waits.filter((wait) => wait.name === name);
    const wait = named.find((wait) => this.waits.indexOf(wait) >= this.#from) ?? (isPlaying ? undefined : named[0]);
    if (wait) this.#early.add(wait);
    this.#find();
  }

  check(name: string): void {
    const names = this.waits.map((wait) => wait.name);
    if (!names.includes(name))
      throw new RangeError(`There is no wait "${name}" in the timeline.${suggest(name, names)}`);
  }

  #find(): void {
    while (this.#early.has(this.waits[this.#from]!)) this.#from++;
    this.next = this.waits[this.#from];
  }
}
