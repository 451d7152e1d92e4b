import { type Diagnostic, toDiagnostic, type Warning, type WarningCode } from '../../core/index.js';
import { LatestValue } from './latest-value.js';

/**
 * Where warnings come from, in the order in which they are listed. Each origin's warnings end at a different time.
 * - `update`: the game has not called `update`.
 * - `missing-sound`: why there is no sound to follow.
 * - `followed-sound`: what is wrong with the sound that is being followed.
 * - `playback`: the files and settings of the present soundtrack.
 * - `timeline`: the compiler's warnings for the present timeline.
 * - `scene`: the targets, as they were last looked up.
 * - `play`: all others, which end with the play.
 */
const ORIGINS = ['update', 'missing-sound', 'followed-sound', 'playback', 'timeline', 'scene', 'play'] as const;
export type WarningOrigin = (typeof ORIGINS)[number];
type Entry = Warning | readonly Warning[] | undefined;

/** A warning with one of these codes stays true for as long as the file, the target or the setting is in use. */
const LASTING_CODES: readonly WarningCode[] = [
  'no-audio',
  'fetch-failed',
  'decode-failed',
  'not-streamed',
  'not-gapless',
  'too-many-voices',
  'missing-target',
  'ambiguous-target',
  'bad-target',
];

const NO_WARNINGS: readonly Diagnostic<WarningCode>[] = /* @__PURE__ */ Object.freeze([]);

/** The warnings that are true now. This class allocates only when they change. */
export class ActiveWarnings {
  readonly list = new LatestValue(NO_WARNINGS);

  readonly #entries = new Map<WarningOrigin, Entry>();
  #hasChanged = false;

  /** Replaces the warnings of one origin. Passing the same object again costs nothing. */
  set(origin: WarningOrigin, entry: Entry): void {
    if (this.#entries.get(origin) === entry) return;
    this.#entries.set(origin, entry);
    this.#hasChanged = true;
  }

  /** Adds a warning to an origin's list, unless it is there already or its code is not one of `LASTING_CODES`. */
  add(origin: WarningOrigin, warning: Warning): void {
    if (!LASTING_CODES.includes(warning.code)) return;
    const others = this.#listOf(origin);
    if (!others.some(({ message }) => message === warning.message)) this.set(origin, [...others, warning]);
  }

  clear(): void {
    for (const origin of ORIGINS) this.set(origin, undefined);
  }

  /** Tells the game of the changes since the last call. Call it when the director is in a consistent state. */
  publish(): void {
    if (!this.#hasChanged) return;
    this.#hasChanged = false;
    this.#rebuild();
  }

  /** Rebuilds `list`. This is not inside `publish`, because V8 allocates for a method's closures on every call. */
  #rebuild(): void {
    const before = this.list.value;
    const byMessage = new Map(ORIGINS.flatMap((origin) => this.#listOf(origin)).map((one) => [one.message, one]));
    // A warning keeps the same object while it is listed. The object is a copy, so a handler cannot change a constant.
    const list = Array.from(
      byMessage.values(),
      (warning) => before.find(({ message }) => message === warning.message) ?? toDiagnostic(warning),
    );
    if (list.length !== before.length || list.some((warning) => !before.includes(warning)))
      this.list.set(Object.freeze(list));
  }

  #listOf(origin: WarningOrigin): readonly Warning[] {
    return [this.#entries.get(origin) ?? []].flat();
  }
}
