import { EPSILON, suggest, type Wait } from '../../core/index.js';

/** Which of a timeline's waits are still to hold the story. */
export class WaitCursor {
  /** The first that has been neither released nor jumped over. */
  next: Wait | undefined;

  #from = 0;
  /** Those that the game has released before the story came to them. */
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

  /** Of the waits that were passed, those still ahead of the story had been released early. */
  restore(passed: readonly Wait[], storyTime: number): void {
    this.#from = 0;
    this.#early = new Set(passed);
    this.#find();
    for (const wait of this.waits.slice(0, this.#from)) if (wait.at <= storyTime + EPSILON) this.#early.delete(wait);
  }

  /** The waits from a story time on hold again, but for those that were released early and are still to come. */
  seek(storyTime: number): void {
    const ahead = this.waits.findIndex(({ at, end }) => storyTime < end - EPSILON || storyTime <= at + EPSILON);
    this.#from = ahead < 0 ? this.waits.length : ahead;
    this.#find();
  }

  /** The story has been played up to here, so an early release of anything before has been used. */
  spend(storyTime: number): void {
    for (const wait of this.#early) if (wait.end < storyTime - EPSILON) this.#early.delete(wait);
  }

  /** Lets the story through `next`. */
  pass(): void {
    this.#from++;
    this.#find();
  }

  /** Lets it through the first wait to come that has a name. Between plays, those behind it are to come too. */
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
