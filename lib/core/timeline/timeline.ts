import { checkFinite } from '../arguments.js';
import type { Warning } from '../diagnostics/warning.js';
import { TimeMap } from '../time/time-map.js';
import type { MouthLevels } from './dialogue-track.js';
import type { StoryRange } from './excerpt.js';
import type { PropertyTrack } from './scene-tracks.js';
import { TIMELINE_LAYOUT, type TimelineData } from './timeline-data.js';

/**
 * The private member makes `{ ...timeline }` a type error. Such a copy lacks the methods, so a director would reject it
 * at run time.
 */
declare class NotACopy {
  private readonly isNotACopy: true;
}

/**
 * A compiled document: its data, and methods to read that. No play changes it, so any number of directors can share
 * one. If `loadTimeline` had to guess the length of a file, the times are corrected when that file arrives.
 */
export interface Timeline extends TimelineData, NotACopy {
  /** How long play takes to reach a story time, under the authored dilation. */
  runningTime(storyTime: number): number;
  /** The story time that play reaches after a running time. */
  storyTime(runningTime: number): number;
  /** The authored dilation at a story time: 10 is ten times as slow. */
  dilationAt(storyTime: number): number;
  /** The game's own track types. */
  readonly trackTypes: readonly TrackBinder[];
  /** The time map behind the three methods, for twopop's own use. */
  readonly map: TimeMap;
  /** The levels of the `mouthFiles`, for twopop's own use. Whatever loads a file first adds its levels. */
  readonly levels: Map<string, MouthLevels>;
  /** Set if a length was guessed, for twopop's own use. */
  readonly retiming:
    | {
        /** The best compilation so far. A correction replaces it with another timeline. */
        readonly latest: Timeline;
      }
    | undefined;
}

/** A track that is attached to the things that it moves. */
export interface Binding {
  /** What to call the track in a warning. */
  readonly label?: string;
  /**
   * For a stage's own bindings: the range in which the binding is posed. It is posed once more when the range ends,
   * however far play has gone by then. By default, it is always posed.
   */
  readonly during?: StoryRange | undefined;
  /** Writes the pose at a story time. The result must not depend on earlier calls. */
  pose(storyTime: number): void;
  /**
   * Called when a play ends. With `revert`, it puts back the values that it found. It is also called with `revert`
   * before the timeline is bound again, which happens at a choice and at a seek back to an earlier shot.
   */
  release?(revert: boolean): void;
  /**
   * Remembers the values that the scene has now, for the crossfade out of a wait. The returned function is called
   * after each `pose` of the crossfade, and blends those values in with a weight that falls from 1 to 0.
   */
  holdPose?(): (weight: number) => void;
  /**
   * Remembers the values that the binding's targets have now, and returns a function that writes them back. A choice
   * binds the scene again, and with this it does not undo what the game has moved since a shot ended.
   */
  saveValues?(): () => void;
  /** For a camera: called just before `release`. The stage keeps showing the shot until the returned function is called. */
  holdShot?(): (() => void) | undefined;
}

/** What a track is bound with. A target that is not found is reported on `warning$`. */
export interface BindContext {
  /** The timeline that is being bound. */
  readonly timeline: Timeline;
  /** Whether the choices made so far lead through a time of the track. It is false for a time that is jumped over. */
  isPlayed(storyTime: number): boolean;
  /** The object with a name, in the scene or among the stage's other targets. */
  find(name: string): object | undefined;
  /** Makes a numeric property, named as in a property track, follow a function of story time. */
  bindNumber(target: string, valueAt: (storyTime: number) => number): Binding[];
  /** Makes a property follow keys. */
  bindKeys(track: PropertyTrack): Binding[];
  /** Reports a warning on `warning$`. */
  warn(warning: Warning): void;
}

/**
 * The half of a track type that is needed to play it.
 *
 * @typeParam Compiled - What the type's `compile` returns.
 */
export interface TrackBinder<Compiled = unknown> {
  /** The `type` of its tracks in a document. */
  readonly type: string;
  /** Attaches a track to what it moves, before the first pose of each play. */
  bind?(track: Compiled, context: BindContext): Binding | readonly Binding[] | undefined;
}

/**
 * Makes a timeline from the data of one, such as a `structuredClone` of it or a message from a worker. This needs none
 * of the compiler's code. Pass the game's own track types again, since functions are not copied with the data.
 */
export function timelineFrom(
  data: TimelineData,
  { trackTypes = [] }: { readonly trackTypes?: readonly TrackBinder[] } = {},
): Timeline {
  if ((data as Partial<TimelineData> | undefined)?.layout !== TIMELINE_LAYOUT || !(Symbol.iterator in data.mouthFiles))
    throw new TypeError(
      'timelineFrom needs a timeline that this release of twopop has compiled, copied by structuredClone or postMessage and not as JSON.',
    );
  const missing = data.ownTypeNames.find((name) => !trackTypes.some(({ type }) => type === name));
  if (missing !== undefined)
    throw new TypeError(
      `The timeline has a track of the type "${missing}". Pass that type in the option "trackTypes".`,
    );
  // A handler is given these objects, and must not be able to change the next play through them.
  for (const item of [...data.lines, ...data.waits])
    for (const key of Object.keys(item)) Object.defineProperty(item, key, { writable: false });
  return assemble(data, { trackTypes, map: new TimeMap(data.dilation), levels: new Map(), retiming: undefined });
}

/** A copy of a timeline with some members replaced. Spreading would leave out those that are not data. */
export function timelineWith(timeline: Timeline, changes: Partial<Omit<Timeline, 'dilation' | 'map'>>): Timeline {
  const { trackTypes = timeline.trackTypes, levels = timeline.levels, retiming = timeline.retiming, ...data } = changes;
  return assemble({ ...timeline, ...data }, { trackTypes, map: timeline.map, levels, retiming });
}

/** Adds the methods and `parts` to the data. Only the data is enumerable, so `structuredClone` copies nothing else. */
function assemble(data: TimelineData, parts: Pick<Timeline, 'trackTypes' | 'map' | 'levels' | 'retiming'>): Timeline {
  const { map } = parts;
  const hidden: Omit<Timeline, keyof TimelineData> = {
    ...parts,
    runningTime: (storyTime) => map.runningTime(checkFinite(storyTime, 'A story time')),
    storyTime: (runningTime) => map.storyTime(checkFinite(runningTime, 'A running time')),
    dilationAt: (storyTime) => map.dilationAt(checkFinite(storyTime, 'A story time')),
  };
  const timeline = { ...data };
  for (const [key, value] of Object.entries(hidden))
    Object.defineProperty(timeline, key, { value, configurable: true });
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- `NotACopy` exists only as a type.
  return timeline as Timeline;
}

/** Throws if the argument is not a timeline. The usual mistakes are to pass a document, a promise or a copy. */
export function checkTimeline(timeline: Timeline): void {
  const given = timeline as Partial<Timeline> | undefined;
  if (given?.map && given.runningTime) return;
  const fix = given?.layout ? 'timelineFrom(copy)' : 'compileTimeline(document) or await loadTimeline(url)';
  throw new TypeError(`Expected a timeline: pass the result of ${fix}.`);
}
