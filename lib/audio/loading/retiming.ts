import { reasonOf, type Timeline, timelineWith, toDiagnostic, type Warning } from '../../core/index.js';

/** A timeline that was compiled without the length of some files, and is compiled again as they arrive. */
export class Retiming {
  /** The object that the game holds. Each correction overwrites its fields. */
  readonly timeline: Timeline;
  /** The latest correction. Directors play this, because a play needs a timeline that does not change. */
  latest: Timeline;

  constructor(
    first: Timeline,
    /** The warning about each file that has not arrived whole. */
    private readonly missing: ReadonlyMap<string, Warning>,
    /** Compiles the document with the lengths that are known at the time. */
    private readonly compile: () => Timeline,
  ) {
    this.latest = this.#withWarnings(first, first.levels);
    this.timeline = timelineWith(this.latest, {});
  }

  /** Recompiles the timeline because the file `src` has arrived. On failure, keeps the guessed times and warns. */
  correct(src: string): void {
    const { latest } = this;
    try {
      this.latest = this.#withWarnings(this.compile(), latest.levels);
    } catch (cause) {
      const message = `The audio file "${src}" has arrived, but the timeline keeps its guessed times, because the document is not valid with the true length: ${reasonOf(cause)}`;
      this.latest = timelineWith(latest, {
        warnings: [...latest.warnings, toDiagnostic({ code: 'unmeasured-line', message, cause })],
      });
    }
    Object.defineProperties(this.timeline, Object.getOwnPropertyDescriptors(this.latest));
  }

  #withWarnings(compiled: Timeline, levels: Timeline['levels']): Timeline {
    const warnings = [...[...this.missing.values()].map(toDiagnostic), ...compiled.warnings];
    return timelineWith(compiled, { levels, retiming: this, warnings });
  }
}
