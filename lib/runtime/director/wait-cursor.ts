import { EPSILON, suggest, type Timeline, type Wait } from '../../core/index.js';
import type { Path } from '../paths/path.js';

/** Keeps track of which waits of a path will still hold the story. */
export class WaitCursor {
  /** The first wait that has been neither released nor jumped over. */
  next: Wait | undefined;

  #from = 0;
  /** The waits that the game has released before the story came to them. */
  #early = new Set<Wait>();

  /** The story's waits that the game has released, and that lie beyond the question at which the path ends. */
  releasedBeyond: readonly Wait[] = [];

  constructor(private path: Path) {
    this.#find();
  }

  private get waits(): readonly Wait[] {
    return this.path.timeline.waits;
  }

  get releasedEarly(): Wait[] {
    return [...this.#early];
  }

  /**
   * Changes to another path through the same story, on which the first `passed` waits are behind. The releases that
   * play has not used up yet stay valid.
   */
  setPath(path: Path, passed: number): void {
    const released = [...this.#early, ...this.releasedBeyond];
    this.path = path;
    this.#early = new Set();
    this.releasedBeyond = [];
    this.#from = passed;
    this.#find();
    for (const { name } of released) this.releaseEarly(name, true);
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
    this.releasedBeyond = [];
    this.#find();
    for (const wait of this.waits.slice(0, this.#from)) if (wait.at <= storyTime + EPSILON) this.#early.delete(wait);
  }

  /**
   * Makes the waits from a time on hold again, except those that were released early and are still to come. The waits
   * of the legs before `leg` are behind, even if they have that very time.
   */
  seek(time: number, leg = 0): void {
    const ahead = this.waits.findIndex(
      (wait) => (time < wait.end - EPSILON || time <= wait.at + EPSILON) && this.path.legOf(wait) >= leg,
    );
    this.#from = ahead < 0 ? this.waits.length : ahead;
    this.#find();
  }

  /** Forgets the early releases of the waits before a story time, since play has used them up. */
  forgetReleasesBefore(storyTime: number): void {
    for (const wait of this.#early) if (wait.end < storyTime - EPSILON) this.#early.delete(wait);
    if (storyTime === Infinity) this.releasedBeyond = [];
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
    const named = this.waits.filter((wait) => wait.name === name && !wait.choices);
    const wait = named.find((wait) => this.waits.indexOf(wait) >= this.#from) ?? (isPlaying ? undefined : named[0]);
    const beyond = this.path.question && this.path.story.waits.find((other) => other.name === name);
    if (wait) this.#early.add(wait);
    else if (beyond && !this.releasedBeyond.includes(beyond)) this.releasedBeyond = [...this.releasedBeyond, beyond];
    this.#find();
  }

  #find(): void {
    while (this.#early.has(this.waits[this.#from]!)) this.#from++;
    this.next = this.waits[this.#from];
  }
}

/** Throws unless `release` can be given this name. */
export function checkRelease({ waits }: Timeline, name: string): void {
  const named = waits.filter((wait) => wait.name === name);
  if (named.some(({ choices }) => !choices)) return;
  if (named.length > 0)
    throw new RangeError(
      `The wait "${name}" has choices. Answer it with choose(), or in advance with play({ choices }).`,
    );
  const names = waits.map((wait) => wait.name);
  throw new RangeError(`There is no wait "${name}" in the timeline.${suggest(name, names)}`);
}
