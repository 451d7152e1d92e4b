import {
  type DocumentPath,
  EPSILON,
  formatPath,
  frameRate,
  isAbsolute,
  problem,
  type Problem,
  TIME_FORMS,
  TimeMap,
  type Warning,
  type WarningCode,
} from '../core/index.js';
import type { ClipLengths } from './clip-lengths.js';
import type { LanguageChoice } from './languages.js';
import { LONGEST_SECONDS, MOST_PROBLEMS } from './limits.js';
import { type NamedTime, NamedTimes } from './relative-times.js';
import type { Landmark } from '../runtime/timeline/places.js';
import type { DocumentTime, TrackContext, TrackType } from './track-type.js';

/** What compiling needs besides the parts themselves. */
export interface Setting {
  readonly fps: number | undefined;
  readonly hasDuration: boolean;
  readonly metresPerUnit: number;
  readonly voice: LanguageChoice;
  readonly text: LanguageChoice;
  /** What to show for each speaker. */
  readonly speakerNames: ReadonlyMap<string, string | undefined>;
  readonly audioLengths: ReadonlyMap<string, number>;
  readonly animationLengths: ClipLengths;
  /** What a `src` is loaded by. */
  readonly address: (src: string) => string;
}

/** A track type that sees all of the compilation, and may give names to times. */
export interface BuiltInTrack<Stored, Compiled> extends TrackType<Stored, Compiled> {
  compile(track: Stored, compilation: Compilation): Compiled;
  /** A list that can be very long. The schema is slow, and does not look at one all of whose items `fit`. */
  readonly bulk?: { readonly field: string; readonly fits: (item: unknown) => boolean };
  /** Called for every track before any is compiled. */
  declare?(track: Stored, compilation: Compilation): void;
}

interface Extent {
  readonly at: DocumentTime;
  readonly duration?: DocumentTime;
  readonly to?: DocumentTime;
}

/** A looped clip with no end of its own. Its times are story times. */
interface EndlessLoop {
  readonly path: DocumentPath;
  readonly name: string;
  readonly at: number;
  /** When it has played through once. That is `at` if the length of the clip is unknown. */
  readonly firstPassEnd: number;
}

/** What the compilers of a document's parts share: the reading of times, the faults found, and the extent so far. */
export class Compilation implements TrackContext {
  /** The part that is being compiled. Every other path is under it. */
  place: DocumentPath = [];
  /** Flat until the dilation is compiled, which is before the tracks are. */
  map = new TimeMap([{ from: 0, dilation: 1, growth: 0 }]);
  /** The end of the last thing on the timeline, in story time. */
  end = 0;
  stemCount = 0;
  /** The markers and the dilation spans that follow the dialogue. */
  readonly landmarks: Landmark[] = [];

  /** By message, because a line's times are read both for its name and for its track. */
  readonly #problems = new Map<string, Problem>();
  readonly #warnings = new Map<string, readonly [Warning, DocumentPath]>();
  readonly #names: NamedTimes;
  readonly #loops: EndlessLoop[] = [];
  /** The part that reaches the `end`. */
  #lastPlace: DocumentPath = [];

  constructor(readonly setting: Setting) {
    const rate = setting.fps === undefined ? undefined : frameRate(setting.fps);
    this.#names = new NamedTimes(rate, (path, value, fix) => this.#note(problem(path, value, fix)));
  }

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  get hasProblems(): boolean {
    return this.#problems.size > 0;
  }

  /** Each with the place that it is about. */
  get warnings(): Map<Warning, DocumentPath> {
    return new Map(this.#warnings.values());
  }

  refuse(path: DocumentPath, value: unknown, fix: string): void {
    this.#note(problem([...this.place, ...path], value, fix));
  }

  warn(code: WarningCode, message: string, path: DocumentPath = []): void {
    if (this.#warnings.size < MOST_PROBLEMS) this.#warnings.set(message, [{ code, message }, [...this.place, ...path]]);
  }

  /**
   * Reports times that do not go together. Among fixed times that is a mistake. Where one of `times` follows the
   * dialogue, a new take or a missing file can cause it, so the scene plays as `remedy` says, with a warning.
   */
  clash(times: readonly unknown[], path: DocumentPath, value: unknown, fix: string, remedy: string): void {
    if (!times.some(isRelative)) this.refuse(path, value, fix);
    else this.warn('out-of-order', `${problem([...this.place, ...path], value, fix).message} ${remedy}`, path);
  }

  declare(named: NamedTime): void {
    this.#names.declare({ ...named, path: [...this.place, ...named.path] });
  }

  /** The language of the recording that a time is relative to, if that has one. */
  languageAt(time: DocumentTime): string | undefined {
    return this.#names.ownerOf(time)?.language;
  }

  time(time: DocumentTime, path: DocumentPath): number {
    if (typeof time === 'number' && time >= 0 && time < Infinity) return time;
    // A game's own schema may have let anything through.
    if (typeof time !== 'string') {
      this.refuse(path, time, `Write a time of 0 or more as ${TIME_FORMS}.`);
      return NaN;
    }
    const seconds = this.#names.resolve(time, [...this.place, ...path]);
    if (seconds < -EPSILON)
      this.clash([time], path, time, `That is ${round(-seconds)} s before the start.`, 'It is taken as 0.');
    return Math.max(0, seconds);
  }

  /** Items that are undefined have no time, and no place in the order. `label` names the track in a warning. */
  times(items: readonly ({ readonly at: DocumentTime } | undefined)[], path: DocumentPath, label?: string): number[] {
    const times = items.map((item, index) => {
      if (!item) return NaN;
      // Most keys are plain numbers, and need no path.
      return typeof item.at === 'number' && item.at >= 0 ? item.at : this.time(item.at, [...path, index, 'at']);
    });
    for (let index = 0, last = 0; index < times.length; index++) {
      if (!items[index]) continue;
      const before = last;
      last = index;
      if (!(times[index]! < times[before]! - EPSILON)) continue;
      const pair = [index, before];
      if (!pair.some((place) => isRelative(items[place]!.at))) continue;
      const [later, earlier] = pair.map((place) => {
        const where = formatPath([...this.place, ...path, place]);
        return `${where} at ${JSON.stringify(items[place]!.at)} (${round(times[place]!)} s)`;
      });
      const track = label === undefined ? '' : ` in "${label}"`;
      const message = `Out of order${track}: ${later!} comes before ${earlier!}. They play in order of time; tie both to the same line, or leave more room.`;
      this.warn('out-of-order', message, [...path, index, 'at']);
    }
    return times;
  }

  length(length: DocumentTime, path: DocumentPath): number;
  length(length: DocumentTime | undefined, path: DocumentPath): number | undefined;
  length(length: DocumentTime | undefined, path: DocumentPath): number | undefined {
    if (length === undefined) return undefined;
    if (!isRelative(length)) return this.time(length, path);
    const instead = path.at(-1) === 'duration' ? ' To end at such a time, write "to" for "duration".' : '';
    this.refuse(
      path,
      length,
      `Write a length as ${TIME_FORMS}; it cannot be relative to a line or a marker.${instead}`,
    );
    return NaN;
  }

  /** The length of something that starts at `start`, by its `duration` or its `to`; undefined if it has neither. */
  extent(
    { at, duration, to }: Extent,
    path: DocumentPath,
    start: number,
    toClock = (time: number) => time,
  ): number | undefined {
    if (to === undefined) return this.length(duration, [...path, 'duration']);
    if (duration !== undefined) this.refuse([...path, 'to'], to, 'Give either "to" or "duration".');
    const end = toClock(this.time(to, [...path, 'to']));
    if (end < start - EPSILON)
      this.clash(
        [at, to],
        [...path, 'to'],
        to,
        `That is before its start, ${JSON.stringify(at)}.`,
        'It is given no length.',
      );
    return Math.max(0, end - start);
  }

  reach(storyTime: number): void {
    if (!(storyTime > this.end)) return;
    this.end = storyTime;
    this.#lastPlace = this.place;
  }

  /** Notes a loop that plays to the end of the timeline. Only its start counts towards that end. */
  reachLoop(loop: EndlessLoop): void {
    this.reach(loop.at);
    this.#loops.push({ ...loop, path: [...this.place, ...loop.path] });
  }

  /** The timeline's length: as it is written, or else the `end`. */
  duration(written: DocumentTime | undefined): number {
    if (written === undefined) this.#fitLoops();
    const duration = written === undefined ? this.end : this.time(written, ['duration']);
    if (!(duration > LONGEST_SECONDS)) return duration;
    const fix = `The limit for a timeline is ${LONGEST_SECONDS / 3600} hours. Times are in seconds, not milliseconds or samples.`;
    const path = this.#lastPlace.length > 0 ? this.#lastPlace : ['dilation'];
    if (written !== undefined) this.refuse(['duration'], written, fix);
    else this.#note({ path, message: `${formatPath(path)} lasts until ${round(duration)} s. ${fix}` });
    return duration;
  }

  /** Notes a clip of unknown length, which is a fault only if the timeline's own length depends on it. */
  reachUnknown(path: DocumentPath, clip: string, option: string): void {
    if (this.setting.hasDuration) return;
    const fix = `The timeline's length depends on this clip's, which is unknown. Give the clip or the document a "duration", or ${option}.`;
    this.refuse(path, clip, fix);
  }

  /** What a game's own track type sees of it. The functions can be taken off it. */
  get context(): TrackContext {
    return {
      time: (time, path) => this.time(time, path),
      times: (items, path) => this.times(items, path),
      length: (length, path) => this.length(length, path),
      reach: (storyTime) => this.reach(storyTime),
      refuse: (path, value, fix) => this.refuse(path, value, fix),
    };
  }

  /** A timeline that would have no length plays its loops through once. A loop that still never plays is a warning. */
  #fitLoops(): void {
    if (this.end === 0) for (const { firstPassEnd } of this.#loops) this.reach(firstPassEnd);
    for (const { path, name, at } of this.#loops) {
      if (at < this.end - EPSILON) continue;
      const message = `The loop of "${name}" never plays, because the timeline ends where it starts, at ${round(at)} s. Give the clip or the document a "duration".`;
      this.warn('unreachable-clip', message, path);
    }
  }

  #note(found: Problem): void {
    if (this.#problems.size < MOST_PROBLEMS) this.#problems.set(found.message, found);
  }
}

export function isRelative(time: unknown): time is string {
  return typeof time === 'string' && !isAbsolute(time);
}

/** To the millisecond, for messages. */
export function round(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/** Sorts by time. The sort is stable, so equal times keep their authored order. */
export function byTime<Item extends { readonly at: number }>(items: Item[]): Item[] {
  return items.sort((a, b) => a.at - b.at);
}
