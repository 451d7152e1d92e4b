import type { DocumentPath, RtpcPlan, TimeMap, Warning } from '../../core/index.js';
import type { AnimationTrack } from '../../compiler/tracks/animation.js';
import type { AudioTrack } from '../../compiler/tracks/audio.js';
import type { Cut } from '../../compiler/tracks/camera.js';
import type { Cue } from '../../compiler/tracks/cue.js';
import type { Line, Speech } from '../../compiler/tracks/dialogue.js';
import type { Marker } from '../../compiler/tracks/marker.js';
import type { Levels } from '../posing/mouth.js';
import type { Note } from '../../compiler/tracks/note.js';
import type { Landmark } from './places.js';
import type { ReverbZone } from '../../compiler/spatial.js';
import type { TrackType } from '../../compiler/track-type.js';
import type { Wait } from '../../compiler/tracks/wait.js';

export interface CompiledTrack {
  readonly type: Pick<TrackType, 'type' | 'bind'>;
  readonly compiled: unknown;
}

/**
 * A compiled document. No play changes it, so any number of directors can share one. If `loadTimeline` had to guess the
 * length of a file, the times are corrected when that file arrives.
 */
export interface Timeline {
  /** The document's. */
  readonly name: string | undefined;
  /** The document's frame rate, if it has one. */
  readonly fps: number | undefined;
  /** Its length in story seconds. */
  readonly duration: number;
  /** How long play takes to reach a story time, under the authored dilation. */
  runningTime(storyTime: number): number;
  /** The story time that play reaches after a running time. */
  storyTime(runningTime: number): number;
  /** The authored length factor at a story time: 10 is ten times as slow. */
  dilationAt(storyTime: number): number;
  /** Every cue, in order of time. */
  readonly cues: readonly Cue[];
  /** Every line of dialogue, in order of time. */
  readonly lines: readonly Line[];
  /** Every marker, in order of time. */
  readonly markers: readonly Marker[];
  /** Every wait, in order of time. */
  readonly waits: readonly Wait[];
  /** What was wrong but left it playable. A director repeats these on `warning$`. */
  readonly warnings: readonly Warning[];
  /** Where in the document each is about, for those that have one place. @internal */
  readonly warningPaths: ReadonlyMap<Warning, DocumentPath>;
  /** @internal */
  readonly map: TimeMap;
  /** @internal */
  readonly audio: readonly AudioTrack[];
  /** @internal */
  readonly rtpcs: readonly RtpcPlan[];
  /** @internal */
  readonly zones: readonly ReverbZone[];
  /** In the document's order. @internal */
  readonly tracks: readonly CompiledTrack[];
  /** In the order of `lines`. @internal */
  readonly speeches: readonly Speech[];
  /** The files that move a mouth. @internal */
  readonly mouthFiles: ReadonlySet<string>;
  /** Their levels, put here by whatever loads them first. @internal */
  readonly levels: Map<string, Levels>;
  /** In an order that no retiming changes, with those that play does not reach. @internal */
  readonly authored: {
    readonly cues: readonly Cue[];
    readonly lines: readonly Line[];
    readonly waits: readonly Wait[];
    readonly landmarks: readonly Landmark[];
  };
  /** @internal */
  readonly notes: readonly Note[];
  /** @internal */
  readonly animations: readonly AnimationTrack[];
  /** @internal */
  readonly cuts: readonly Cut[];
  /** Whether it was compiled with the option `animations`. @internal */
  readonly knowsAnimations: boolean;
  /** Set if a length was guessed. `latest` is the best compilation so far, and is replaced, never changed. @internal */
  readonly retiming?: { readonly latest: Timeline };
}

/** Refuses NaN, the infinities and anything that is not a number, where a time comes in from the game. */
export function checkFinite(value: number, name: string): number {
  if (!Number.isFinite(value)) throw new RangeError(`${name} must be a finite number, but it is ${String(value)}.`);
  return value;
}

/** Catches the commonest slip: a document, or a promise of a timeline, where a timeline belongs. */
export function checkTimeline(timeline: Timeline): void {
  if (typeof (timeline as Partial<Timeline> | undefined)?.runningTime !== 'function') {
    throw new TypeError(
      'Expected a timeline: pass the result of compileTimeline(document) or await loadTimeline(url).',
    );
  }
}
