import { EPSILON, type Line, type NumberBox, searchFor, type SubtitleSpan, subtitleSpansOf } from '../../core/index.js';
import type { Path } from '../paths/path.js';

export const NO_LINES: readonly Line[] = /* @__PURE__ */ Object.freeze([]);

/** The lines on screen at any time of a path. They are the story's own lines. */
export class Subtitles {
  readonly #spans: readonly SubtitleSpan[];
  /** The story times at which the lines on screen change. */
  readonly #changes: Float64Array;
  #change = -1;
  #lines = NO_LINES;

  constructor(private readonly path: Path) {
    this.#spans = subtitleSpansOf(path.timeline);
    this.#changes = Float64Array.from(this.#spans.flatMap(({ line, until }) => [line.at, until])).sort();
  }

  /** The lines in the order in which they started. The same array is returned for as long as the lines are the same. */
  at(storyTime: NumberBox): readonly Line[] {
    storyTime.value += EPSILON;
    const change = searchFor(this.#changes, storyTime);
    if (change !== this.#change) this.#find(storyTime.value);
    this.#change = change;
    return this.#lines;
  }

  /** Forgets the last list, which a handler may have changed. */
  reset(): void {
    this.#change = -1;
    this.#lines = NO_LINES;
  }

  #find(time: number): void {
    const lines = this.#spans
      .filter(({ line, until }) => line.at <= time && time < until)
      .map(({ line }) => this.path.original(line));
    const isSame = lines.length === this.#lines.length && lines.every((line, index) => line === this.#lines[index]);
    if (!isSame) this.#lines = lines.length > 0 ? lines : NO_LINES;
  }
}
