import {
  checkFinite,
  type Diagnostic,
  type DocumentPath,
  EPSILON,
  errorAt,
  formatPath,
  frameRate,
  invalidValue,
  type Marker,
  TIME_FORMS,
  TimeMap,
  type WarningCode,
} from '../core/index.js';
import { ClipLengths } from './clip-lengths.js';
import { LanguageChoice } from './languages.js';
import { LONGEST_SECONDS, MOST_DIAGNOSTICS } from './limits.js';
import type { CompileOptions } from './options.js';
import { NamedTimes } from './relative-times.js';
import { isRelative, round } from './times.js';
import type { NamedTime, TrackContext } from './track-type.js';

/** The fields at the top of a document that its tracks depend on. */
interface DocumentHead {
  readonly fps?: number;
  readonly duration?: number | string;
  readonly language?: string;
  readonly speakers?: Readonly<Record<string, string | Record<string, string>>>;
  readonly metresPerUnit?: number;
}

/**
 * The state of one run of the compiler: the named times, the diagnostics, and the length so far. Every track type
 * receives it as its {@link TrackContext}. The methods are fields so that a track type can destructure them.
 */
export class Compilation implements TrackContext {
  /** Empty while something other than a track is being compiled. */
  trackPath: DocumentPath = [];
  /**
   * Converts between story time and running time. It has no slow motion until the dilation is compiled, which happens
   * before the tracks are.
   */
  map = new TimeMap([{ from: 0, dilation: 1, growth: 0 }]);
  readonly hasDuration: boolean;
  readonly metresPerUnit: number;
  readonly voice: LanguageChoice;
  readonly text: LanguageChoice;
  readonly speakerName: TrackContext['speakerName'];
  readonly audioLength: TrackContext['audioLength'];
  readonly animationLengths: TrackContext['animationLengths'];

  /**
   * Errors and warnings are keyed by message to drop repeats. A line's times are read twice: once to declare its name,
   * and once to compile its track.
   */
  readonly #errors = new Map<string, Diagnostic>();
  readonly #warnings = new Map<string, Diagnostic<WarningCode>>();
  readonly #names: NamedTimes;
  readonly #loops: { path: DocumentPath; name: string; at: number; firstPassEnd: number }[] = [];
  /** The story time at which the last item ends, and the track of that item. */
  #end = 0;
  #lastTrackPath: DocumentPath = [];

  constructor(
    private readonly head: DocumentHead,
    { language, subtitleLanguage = language, audioLengths = {}, animations = [] }: CompileOptions,
    readonly address: TrackContext['address'],
  ) {
    this.hasDuration = head.duration !== undefined;
    this.metresPerUnit = head.metresPerUnit ?? 1;
    this.text = new LanguageChoice('text', subtitleLanguage, head.language);
    this.voice = new LanguageChoice('audio', language, head.language);
    const speakers = Object.entries(head.speakers ?? {});
    const names = new Map(speakers.map(([id, name]) => [id.normalize(), this.text.pick<string>(name).value]));
    this.speakerName = (speaker) => names.get(speaker.normalize()) ?? speaker;
    const lengths = new Map(Object.entries(audioLengths));
    for (const [src, length] of lengths) checkFinite(length, `The length of "${src}"`);
    this.audioLength = (src) => lengths.get(src);
    const clipLengths = new ClipLengths(animations);
    this.animationLengths = (clip, target) => clipLengths.of(clip, target);
    const rate = head.fps === undefined ? undefined : frameRate(head.fps);
    this.#names = new NamedTimes(rate, (path, value, fix) => this.#addError(invalidValue(path, value, fix)));
  }

  get errors(): Diagnostic[] {
    return [...this.#errors.values()];
  }

  get warnings(): Diagnostic<WarningCode>[] {
    return [...this.#warnings.values()];
  }

  readonly spoken: TrackContext['spoken'] = (value, itemName) => this.voice.pick(value, itemName);
  readonly written: TrackContext['written'] = (value, itemName) => this.text.pick(value, itemName);
  readonly languageAt: TrackContext['languageAt'] = (time) => this.#names.ownerOf(time)?.language;
  readonly runningTime: TrackContext['runningTime'] = (storyTime) => this.map.runningTime(storyTime);
  readonly storyTime: TrackContext['storyTime'] = (runningTime) => this.map.storyTime(runningTime);

  readonly refuse: TrackContext['refuse'] = (path, value, fix) =>
    this.#addError(invalidValue([...this.trackPath, ...path], value, fix));

  readonly warn: TrackContext['warn'] = (code, message, path) => {
    if (this.#warnings.size < MOST_DIAGNOSTICS)
      this.#warnings.set(message, { severity: 'warning', code, message, path: [...this.trackPath, ...path] });
  };

  /**
   * Reports times that contradict each other. If all of `times` are absolute, that is an error. If one is relative, a new
   * recording or a missing file can be the cause, so it is a warning that ends with `remedy`, and the scene still plays.
   */
  conflict(
    times: readonly unknown[],
    path: DocumentPath,
    value: unknown,
    fix: string,
    remedy: string,
    fileHint = '',
  ): void {
    const error = invalidValue([...this.trackPath, ...path], value, fix, fileHint);
    if (times.some(isRelative)) this.warn('out-of-order', `${error.message} ${remedy}`, path);
    else this.#addError(error);
  }

  declare(named: NamedTime): void {
    this.#names.declare({ ...named, path: [...this.trackPath, ...named.path] });
  }

  /** Turns a named time of the current track into a marker, with its start and end in seconds. */
  markerOf({ name, path, at, to, length }: NamedTime): Marker {
    const start = this.time(at, [...path, 'at']);
    const end = start + (this.extent({ at, to }, path, start) ?? length);
    this.reach(end);
    return { name, at: start, end };
  }

  readonly time: TrackContext['time'] = (time, path) => {
    if (typeof time === 'number' && time >= 0 && time < Infinity) return time;
    // A game's own schema may have let any value through.
    if (typeof time !== 'string') {
      this.refuse(path, time, `Write a time of 0 or more as ${TIME_FORMS}.`);
      return NaN;
    }
    const seconds = this.#names.resolve(time, [...this.trackPath, ...path]);
    if (seconds < -EPSILON)
      this.conflict([time], path, time, `That is ${round(-seconds)} s before the start.`, 'It is taken as 0.');
    return Math.max(0, seconds);
  };

  /** Resolves each item's `at`. An undefined item gives NaN, and is ignored when the order is checked. */
  readonly times: TrackContext['times'] = (items, path, trackLabel) => {
    const times = items.map((item, index) => {
      if (!item) return NaN;
      // Most keys are plain numbers, and building a path for each would be slow.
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
        const where = formatPath([...this.trackPath, ...path, place]);
        return `${where} at ${JSON.stringify(items[place]!.at)} (${round(times[place]!)} s)`;
      });
      const track = trackLabel === undefined ? '' : ` in "${trackLabel}"`;
      const message = `Out of order${track}: ${later!} comes before ${earlier!}. They play in order of time; tie both to the same line, or leave more room.`;
      this.warn('out-of-order', message, [...path, index, 'at']);
    }
    return times;
  };

  readonly length: TrackContext['length'] = (length, path) => {
    if (!isRelative(length)) return this.time(length, path);
    const instead = path.at(-1) === 'duration' ? ' To end at such a time, write "to" for "duration".' : '';
    const fix = `Write a length as ${TIME_FORMS}; it cannot be relative to a line or a marker.${instead}`;
    this.refuse(path, length, fix);
    return NaN;
  };

  readonly extent: TrackContext['extent'] = ({ at, duration, to }, path, start, convertEnd = (time) => time) => {
    if (to === undefined) return duration === undefined ? undefined : this.length(duration, [...path, 'duration']);
    if (duration !== undefined) this.refuse([...path, 'to'], to, 'Give either "to" or "duration".');
    const end = convertEnd(this.time(to, [...path, 'to']));
    if (end < start - EPSILON) {
      const fix = `That is before its start, ${JSON.stringify(at)}.`;
      this.conflict([at, to], [...path, 'to'], to, fix, 'It is given no length.');
    }
    return Math.max(0, end - start);
  };

  readonly reach: TrackContext['reach'] = (storyTime) => {
    if (!(storyTime > this.#end)) return;
    this.#end = storyTime;
    this.#lastTrackPath = this.trackPath;
  };

  readonly reachLoop: TrackContext['reachLoop'] = (path, name, at, firstPassEnd) => {
    this.reach(at);
    this.#loops.push({ path: [...this.trackPath, ...path], name, at, firstPassEnd });
  };

  /** The timeline's length: the document's `duration`, or else the end of its last item. Call it after all tracks. */
  duration(): number {
    const written = this.head.duration;
    if (written === undefined) this.#fitLoops();
    const duration = written === undefined ? this.#end : this.time(written, ['duration']);
    if (!(duration > LONGEST_SECONDS)) return duration;
    const fix = `The limit for a timeline is ${LONGEST_SECONDS / 3600} hours. Times are in seconds, not milliseconds or samples.`;
    const path = this.#lastTrackPath.length > 0 ? this.#lastTrackPath : ['dilation'];
    if (written !== undefined) this.refuse(['duration'], written, fix);
    else this.#addError(errorAt(path, `${formatPath(path)} lasts until ${round(duration)} s. ${fix}`));
    return duration;
  }

  /** If the timeline has no length yet, extends it so that each loop plays once. Warns of loops that never play. */
  #fitLoops(): void {
    if (this.#end === 0) for (const { firstPassEnd } of this.#loops) this.reach(firstPassEnd);
    for (const { path, name, at } of this.#loops) {
      if (at < this.#end - EPSILON) continue;
      const message = `The loop of "${name}" never plays, because the timeline ends where it starts, at ${round(at)} s. Give the clip or the document a "duration".`;
      this.warn('unreachable-clip', message, path);
    }
  }

  #addError(error: Diagnostic): void {
    if (this.#errors.size < MOST_DIAGNOSTICS) this.#errors.set(error.message, error);
  }
}
