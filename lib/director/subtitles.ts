import { EPSILON } from '../time/epsilon.js';
import { lastAtOrBelow } from '../time/search.js';
import type { Line } from '../timeline/dialogue-track.js';
import type { Timeline } from '../timeline/timeline.js';

/** A word is said faster than it is noticed and read, so its text stays this long, in running time. */
const SHORTEST_SHOWING = 1;

export const NO_LINES: readonly Line[] = /* @__PURE__ */ Object.freeze([]);

/** The lines on screen at any story time. */
export class Subtitles {
  readonly #showings: readonly { readonly line: Line; readonly until: number }[];
  /** Every time at which the screen changes. */
  readonly #changes: Float64Array;
  #change = -1;
  #lines = NO_LINES;

  constructor({ speeches, map }: Timeline) {
    const written = speeches.filter(({ line }) => line.text.trim() !== '');
    this.#showings = written.map(({ line, isTimed }, index) => {
      let next = index + 1;
      while (next < written.length && written[next]!.line.at < line.end - EPSILON) next++;
      const read = Math.min(
        map.storyTime(map.runningTime(line.at) + SHORTEST_SHOWING),
        written[next]?.line.at ?? Infinity,
      );
      return { line, until: isTimed ? line.end : Math.max(line.end, read) };
    });
    this.#changes = Float64Array.from(this.#showings.flatMap(({ line, until }) => [line.at, until])).sort();
  }

  /** In the order in which they started. It is the same list for as long as they are the same lines. */
  at(storyTime: number): readonly Line[] {
    const time = storyTime + EPSILON;
    const change = lastAtOrBelow(this.#changes, time);
    if (change !== this.#change) this.#find(time);
    this.#change = change;
    return this.#lines;
  }

  #find(time: number): void {
    const lines = this.#showings.filter(({ line, until }) => line.at <= time && time < until).map(({ line }) => line);
    const isSame = lines.length === this.#lines.length && lines.every((line, index) => line === this.#lines[index]);
    if (!isSame) this.#lines = lines.length > 0 ? lines : NO_LINES;
  }
}
