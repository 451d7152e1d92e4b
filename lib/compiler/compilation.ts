import {
  type DocumentPath,
  EPSILON,
  errorAt,
  formatPath,
  frameRate,
  invalidValue,
  type Marker,
  pathOfFile,
  TIME_FORMS,
  TimeMap,
} from '../core/index.js';
import { type CompilerRun, warningAt } from './compiler-run.js';
import type { Contents } from './contents.js';
import type { LanguageChoice } from './languages.js';
import { LONGEST_SECONDS } from './limits.js';
import { NamedTimes, type ResolvedName } from './relative-times.js';
import { srcFrom } from './shots/shot-src.js';
import { isRelative, round } from './times.js';
import type { DocumentTime, NamedTime, TrackContext } from './track-type.js';

/** The main document or a shot, with the fields at its top that its tracks depend on. See `DocumentFile`. */
interface CompiledFile {
  readonly src: string | undefined;
  readonly name: string | undefined;
  readonly needsLength: boolean;
  readonly document: {
    readonly fps?: number;
    readonly duration?: number | string;
    readonly language?: string;
    readonly speakers?: Readonly<Record<string, string | Record<string, string>>>;
    readonly metresPerUnit?: number;
  };
}

/**
 * The state of the compiler in one document: the named times, and the length so far. Every track type
 * receives it as its {@link TrackContext}. The methods are fields so that a track type can destructure them.
 */
export class Compilation implements TrackContext {
  /** The path to the top of this document. It is empty for the main document. */
  readonly filePath: DocumentPath;
  /** The same as `filePath` while something other than a track is being compiled. */
  trackPath: DocumentPath;
  /**
   * Converts between story time and running time. It has no slow motion until the dilation is compiled, which happens
   * before the tracks are.
   */
  map = new TimeMap([{ from: 0, dilation: 1, growth: 0 }]);
  readonly hasDuration: boolean;
  readonly metresPerUnit: number;
  readonly voice: LanguageChoice;
  readonly text: LanguageChoice;
  readonly #speakerNames: ReadonlyMap<string, string | undefined>;
  readonly #names: NamedTimes;
  readonly #loops: { path: DocumentPath; name: string; at: number; firstPassEnd: number }[] = [];
  /** The story time at which the last item ends, and the track of that item. */
  #end = 0;
  #lastTrackPath: DocumentPath = [];

  constructor(
    private readonly file: CompiledFile,
    private readonly run: CompilerRun,
    /** Gives the contents of one of this document's shots, by its `src` as the document writes it. */
    readonly shot: (src: string) => Contents,
  ) {
    const { duration, metresPerUnit = run.main.metresPerUnit ?? 1, language, speakers = {}, fps } = file.document;
    this.trackPath = this.filePath = pathOfFile(file.name);
    this.hasDuration = duration !== undefined || !file.needsLength;
    this.metresPerUnit = metresPerUnit;
    ({ text: this.text, voice: this.voice } = run.languagesFor(file.name, language));
    this.#speakerNames = new Map(
      Object.entries(speakers).map(([id, name]) => [id.normalize(), this.text.pick<string>(name).value]),
    );
    const rate = fps === undefined ? undefined : frameRate(fps);
    this.#names = new NamedTimes(rate, (path, value, fix) => run.addError(invalidValue(path, value, fix)));
  }

  /** Whether any document of this run has an error so far. */
  get hasErrors(): boolean {
    return this.run.hasErrors;
  }

  /** Makes a `src` of this document relative to the main document. */
  srcOf(src: string): string {
    return srcFrom(this.file.src, src);
  }

  /** Whether a line, a marker or a shot has this name. */
  isNamed(name: DocumentTime): boolean {
    return this.#names.ownerOf(name) !== undefined;
  }

  /** The line, marker or shot that a time is relative to. */
  anchorOf(time: DocumentTime): ResolvedName | undefined {
    return isRelative(time) ? this.#names.anchorOf(time) : undefined;
  }

  /** Every name in this document with its times. `others` are added where their name is free. */
  resolvedNames(
    others: readonly { readonly name: string; readonly at: number; readonly end?: number }[],
  ): ResolvedName[] {
    const free = others.filter(({ name }) => !this.isNamed(name));
    return [...this.#names.all(), ...free.map(({ name, at, end = at }) => ({ name, at, end, language: undefined }))];
  }

  /** The name to show for a speaker is `otherwise` if the document's `speakers` has none. */
  readonly speakerName = (speaker: string, otherwise = speaker): string =>
    this.#speakerNames.get(speaker.normalize()) ?? otherwise;

  readonly address: TrackContext['address'] = (src) => this.run.address(this.srcOf(src));

  readonly audioLength: TrackContext['audioLength'] = (src) =>
    this.run.audioLengths.get(this.srcOf(src)) ?? this.run.audioLengths.get(src);

  readonly animationLengths: TrackContext['animationLengths'] = (clip, target) => this.run.clipLengths.of(clip, target);

  readonly spoken: TrackContext['spoken'] = (value, itemName) => this.voice.pick(value, itemName);
  readonly written: TrackContext['written'] = (value, itemName) => this.text.pick(value, itemName);
  readonly languageAt: TrackContext['languageAt'] = (time) => this.#names.ownerOf(time)?.language;
  readonly runningTime: TrackContext['runningTime'] = (storyTime) => this.map.runningTime(storyTime);
  readonly storyTime: TrackContext['storyTime'] = (runningTime) => this.map.storyTime(runningTime);

  readonly refuse: TrackContext['refuse'] = (path, value, fix) =>
    this.run.addError(invalidValue([...this.trackPath, ...path], value, fix));

  readonly warn: TrackContext['warn'] = (code, message, path) =>
    this.run.addWarning(warningAt([...this.trackPath, ...path], code, message));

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
    else this.run.addError(error);
  }

  declare(named: NamedTime): void {
    this.#names.declare({ ...named, path: [...this.trackPath, ...named.path] });
  }

  /** Turns a named time of the current track into a marker, with its start and end in seconds. */
  markerOf({ name, path, at, delay = 0, to, length }: NamedTime): Marker {
    const start = this.time(at, [...path, 'at']) + delay;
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
    const written = this.file.document.duration;
    if (!this.hasDuration) this.#fitLoops();
    const duration = written === undefined ? this.#end : this.time(written, ['duration']);
    if (!(duration > LONGEST_SECONDS)) return duration;
    const fix = `The limit for a timeline is ${LONGEST_SECONDS / 3600} hours. Times are in seconds, not milliseconds or samples.`;
    const path =
      this.#lastTrackPath.length > this.filePath.length ? this.#lastTrackPath : [...this.filePath, 'dilation'];
    if (written !== undefined) this.refuse(['duration'], written, fix);
    else this.run.addError(errorAt(path, `${formatPath(path)} lasts until ${round(duration)} s. ${fix}`));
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
}
