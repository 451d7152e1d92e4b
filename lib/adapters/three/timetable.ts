import { INSTANT } from '../../core/index.js';
import type { StoryRange } from '../../index.js';

interface Entry<Item> extends StoryRange {
  readonly item: Item;
}

/**
 * Items that each matter in a range of time, so that a frame costs only as much as the shots that it shows. Time never
 * goes back over the start or the end of a range, because a director then binds the scene again.
 */
export class Timetable<Item> {
  /** The entries whose range includes the present time, or has ended since the time before. */
  readonly current: Entry<Item>[] = [];
  /** The entries that have not started, the latest first. */
  readonly #waiting: Entry<Item>[] = [];
  #isSorted = true;
  #reached = -Infinity;

  add(item: Item, { from, to }: StoryRange): void {
    const hasStarted = from <= this.#reached;
    (hasStarted ? this.current : this.#waiting).push({ item, from, to });
    this.#isSorted &&= hasStarted;
  }

  advance(storyTime: number): void {
    const { current } = this;
    const waiting = this.#waiting;
    let kept = 0;
    for (let i = 0; i < current.length; i++) if (current[i]!.to > this.#reached) current[kept++] = current[i]!;
    if (kept < current.length) current.length = kept;

    if (!this.#isSorted) waiting.sort((a, b) => b.from - a.from);
    this.#isSorted = true;
    // A wait at 0 is posed just before 0, and a director shows the first shot there.
    this.#reached = Math.max(0, storyTime) + INSTANT;
    while (waiting.length > 0 && waiting[waiting.length - 1]!.from <= this.#reached) current.push(waiting.pop()!);
  }
}
