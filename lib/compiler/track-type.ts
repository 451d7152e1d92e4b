import type { DocumentPath, Warning } from '../core/index.js';
import type { PropertyTrack } from './tracks/property.js';
import type { Binding } from '../runtime/posing/stage.js';
import type { Timeline } from '../runtime/timeline/timeline.js';

/** A time as a document gives it: seconds, frames, timecode, or relative to a line or a marker. */
export type DocumentTime = number | string;

/** A [Standard Schema](https://standardschema.dev), as Valibot, Zod and ArkType make them. It must be synchronous. */
export interface TrackSchema<Checked, Stored = unknown> {
  /** The part that all of those libraries share. */
  readonly '~standard': {
    /** Checks a value. */
    readonly validate: (value: unknown) => unknown;
    /** What it takes and gives, for the type checker. */
    readonly types?: {
      /** The value as it is written. */
      readonly input: Stored;
      /** The checked value, with its defaults. */
      readonly output: Checked;
    };
  };
}

/** What a track is compiled with. A `path` leads from the track to a place in it, as `['bursts', 0, 'at']` does. */
export interface TrackContext {
  /** The story time that a field stands for. A faulty one is reported, and gives NaN. */
  time(time: DocumentTime, path: DocumentPath): number;
  /** The same for the `at` of each item of a list. It warns of items that a retiming has put out of order. */
  times(items: readonly { readonly at: DocumentTime }[], path: DocumentPath): number[];
  /** The seconds in a length, which cannot be relative. */
  length(length: DocumentTime, path: DocumentPath): number;
  /** Notes that the track lasts until a story time, for a document with no `duration`. */
  reach(storyTime: number): void;
  /** Reports a fault. Compiling goes on, and throws at the end with all of them. */
  refuse(path: DocumentPath, value: unknown, fix: string): void;
}

/** What a track is bound with. Whatever is not found is reported on `warning$`. */
export interface BindContext {
  /** The timeline that is being bound. */
  readonly timeline: Timeline;
  /** The object with a name, in the scene or among its other targets. */
  find(name: string): object | undefined;
  /** Has a numeric property, named as in a property track, follow a function of story time. */
  bindNumber(target: string, valueAt: (storyTime: number) => number): Binding[];
  /** Reports a fault on `warning$`. */
  warn(warning: Warning): void;
  /** @internal */
  bindKeys(track: PropertyTrack): Binding[];
}

/**
 * A kind of track: how it is stored, compiled and posed. The built-in ones are written to this too.
 *
 * @typeParam Checked - One track as its schema gives it.
 * @typeParam Compiled - What it becomes. Directors share that, so it must not change.
 * @typeParam Stored - One track as a document holds it.
 */
export interface TrackType<Checked = unknown, Compiled = unknown, Stored = Checked> {
  /** The `type` of its tracks in a document. */
  readonly type: string;
  /** Checks a whole track, with its `type`, before it is compiled. */
  readonly schema: TrackSchema<Checked, Stored>;
  /** Works out whatever does not depend on the scene. */
  compile(track: Checked, context: TrackContext): Compiled;
  /** Attaches a track to what it moves, before the first pose of each play. */
  bind?(track: Compiled, context: BindContext): Binding | readonly Binding[] | undefined;
}

/** How the tracks of some types are stored. */
export type StoredBy<Types extends readonly Pick<TrackType, 'schema'>[]> = NonNullable<
  Types[number]['schema']['~standard']['types']
>['input'];

/**
 * Gives a track type back as it is, with the types of its methods worked out from its schema.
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
