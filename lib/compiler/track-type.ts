import type { DocumentPath, TrackBinder, WarningCode } from '../core/index.js';
import type { LanguagePick, Localized } from './languages.js';

/** A time as a document gives it: seconds, frames, timecode, or relative to a line or a marker. */
export type DocumentTime = number | string;

/** A [Standard Schema](https://standardschema.dev), as Valibot, Zod and ArkType make them. It must be synchronous. */
export interface TrackSchema<Checked, Stored = unknown> {
  /** The part that all of those libraries share. */
  readonly '~standard': {
    /** Checks a value. */
    readonly validate: (value: unknown) => unknown;
    /** What the schema takes and gives, for the type checker. */
    readonly types?:
      | {
          /** The value as it is written. */
          readonly input: Stored;
          /** The checked value, with its defaults. */
          readonly output: Checked;
        }
      | undefined;
  };
}

/** An item that starts at a time, and may have a length or an end. */
export interface Extent {
  /** The start. */
  readonly at: DocumentTime;
  /** The length. */
  readonly duration?: DocumentTime | undefined;
  /** The end, instead of a length. */
  readonly to?: DocumentTime | undefined;
}

/** An item that other times can be relative to, as they can to a line or a marker. */
export interface NamedTime {
  /** The name that other times use, as in `"name.end+0.5"`. */
  readonly name: string;
  /** The path to the item. */
  readonly path: DocumentPath;
  /** The start. */
  readonly at: DocumentTime;
  /** The seconds after `at` at which the item starts. By default, 0. */
  readonly delay?: number;
  /** The end, if the document gives one. */
  readonly to?: DocumentTime | undefined;
  /** The length in seconds, which is used if there is no `to`. */
  readonly length: number;
  /** The language of the recording that a line plays, if the line has several. */
  readonly language?: string | undefined;
}

/** What a track is compiled with. A `path` leads from the track to a place in it, as `['bursts', 0, 'at']` does. */
export interface TrackContext {
  /** The path from the top of the document to the track. */
  readonly trackPath: DocumentPath;
  /** The story time that a field stands for. An invalid time is reported, and gives NaN. */
  time(time: DocumentTime, path: DocumentPath): number;
  /**
   * Resolves the `at` of each item of a list, as `time` does. Warns if relative times put the items out of order, as
   * can happen after a new recording.
   */
  times(items: readonly (Pick<Extent, 'at'> | undefined)[], path: DocumentPath, trackLabel?: string): number[];
  /** Converts a length to seconds. A length cannot be relative to a line or a marker. */
  length(length: DocumentTime, path: DocumentPath): number;
  /**
   * The length of an item that starts at `start`, from its `duration` or its `to`; undefined if it has neither.
   * `convertEnd` converts the story time of `to`, for an item whose `start` is another kind of time.
   */
  extent(
    item: Extent,
    path: DocumentPath,
    start: number,
    convertEnd?: (storyTime: number) => number,
  ): number | undefined;
  /** The running time of a story time, under the document's dilation. It cannot be used in `namedTimes`. */
  runningTime(storyTime: number): number;
  /** The story time of a running time. It cannot be used in `namedTimes`. */
  storyTime(runningTime: number): number;

  /** Notes that the track lasts until a story time, for a document with no `duration`. */
  reach(storyTime: number): void;
  /**
   * Notes a clip that loops from `at` to the end of the timeline. If nothing else gives the timeline a length, it ends
   * at `firstPassEnd`, when the clip has played once.
   */
  reachLoop(path: DocumentPath, name: string, at: number, firstPassEnd: number): void;
  /** Whether the document's length is given, by its `duration` or by the clips that use it as a shot. If not, a clip of unknown length is an error. */
  readonly hasDuration: boolean;

  /** Reports an error. Compiling goes on, and throws at the end with all errors. */
  refuse(path: DocumentPath, value: unknown, fix: string): void;
  /** Adds to the timeline's `warnings`. */
  warn(code: WarningCode, message: string, path: DocumentPath): void;

  /** Picks the value in the spoken language. With an `itemName`, falling back to another language is a warning. */
  spoken<Value>(value: Localized<Value> | undefined, itemName?: string): LanguagePick<Value>;
  /** Works as `spoken` does, but picks the value in the language of the subtitles. */
  written<Value>(value: Localized<Value> | undefined, itemName?: string): LanguagePick<Value>;
  /** For a time that is relative to a line with recordings in several languages, the language that is played. */
  languageAt(time: DocumentTime): string | undefined;
  /** The name to show for a speaker. */
  speakerName(speaker: string): string;

  /** The address by which a `src` of the document is loaded. */
  address(src: string): string;
  /** The length of an audio file in seconds, from the option `audioLengths`. */
  audioLength(src: string): number | undefined;
  /** The lengths that an animation clip may have on a target, longest first, from the option `animations`. */
  animationLengths(clip: string, target: string | undefined): readonly number[];
  /** The length of one unit of the scene, in metres. */
  readonly metresPerUnit: number;
}

/**
 * A kind of track: how it is stored, compiled and posed. The built-in tracks are written to this interface too.
 *
 * @typeParam Checked - One track as its schema gives it.
 * @typeParam Compiled - What a track becomes. Directors share that value, so it must not change.
 * @typeParam Stored - One track as a document holds it.
 */
export interface TrackType<Checked = unknown, Compiled = unknown, Stored = Checked> extends TrackBinder<Compiled> {
  /** Checks a whole track, including its `type`, before it is compiled. */
  readonly schema: TrackSchema<Checked, Stored>;
  /** Lists the items that other times can be relative to. It is called before any time is resolved. */
  namedTimes?(track: Checked, context: TrackContext): readonly NamedTime[];
  /** Works out whatever does not depend on the scene. */
  compile(track: Checked, context: TrackContext): Compiled;
}

/** The type that tracks of the given track types have in a document. */
export type StoredBy<Types extends readonly Pick<TrackType, 'schema'>[]> = NonNullable<
  Types[number]['schema']['~standard']['types']
>['input'];

/**
 * Returns a track type unchanged, with the types of its methods inferred from its schema.
 *
 * @example
 * ```ts
 * const spin = defineTrack({
 *   type: 'spin',
 *   schema: v.object({ type: v.literal('spin'), target: v.string(), at: v.union([v.number(), v.string()]) }),
 *   compile: ({ target, at }, context) => ({ target, at: context.time(at, ['at']) }),
 *   bind: ({ target, at }, context) => context.bindNumber(target, (time) => Math.max(0, time - at)),
 * });
 * ```
 */
export function defineTrack<Checked, Compiled, Stored>(
  type: TrackType<Checked, Compiled, Stored>,
): TrackType<Checked, Compiled, Stored> {
  return type;
}
