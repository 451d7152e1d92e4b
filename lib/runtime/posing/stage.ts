import type {
  AnimationSource,
  BindContext,
  Binding,
  PropertyTrack,
  StoryRange,
  Timeline,
  Warning,
} from '../../core/index.js';
import type { SpatialScene } from './spatial-scene.js';

/** Finds a timeline's targets in one renderer's scene. Pass one as a director's `bind`. `bindScene` makes one for three.js. */
export interface Stage {
  /**
   * Called before the first pose of each play, and again after a choice or a seek back to an earlier shot. The bindings
   * are posed in the order in which they are returned. If the story has branches, `timeline` is the path that the choices
   * have made, laid out with no jumps.
   */
  bindTimeline(timeline: Timeline, tools: BindingTools): Binding[];
  /** What the scene holds. The studio needs it, and so does showing the first shot before the first update. */
  readonly contents?: StageContents;
}

/** What a director provides to a stage while the stage binds a timeline. */
export interface BindingTools {
  /** The timeline as it was compiled, with all of its branches. */
  readonly story: Timeline;
  /** If any sound has a position, the stage writes the positions of the listener and the sources here at each pose. */
  readonly spatialScene: SpatialScene | undefined;
  /** Calls `lookUp` when a play first binds the stage, and gives that result again for the same `key` in that play. */
  oncePerPlay<Result>(key: object, lookUp: () => Result): Result;
  /** Reports a warning on `warning$`. */
  warn(warning: Warning): void;
  /** Gives ` Did you mean "Door"?` for the nearest of `candidates`, or an empty string. */
  suggest(name: string, candidates: Iterable<string>): string;
  /** Binds a track to the property that `steps` lead to from `owner`. If there is none, it warns and gives undefined. */
  bindProperty(track: PropertyTrack, owner: object, steps: readonly string[]): Binding | undefined;
  /**
   * Binds the property tracks, the mouths and the game's own tracks, in the document's order. Return these very objects
   * from `bindTimeline`.
   */
  bindTracks(targets: TrackTargets): Binding[];
  /** The story seconds for which the waits in a range have held the story so far. `clipTimeAt` adds them to idle clips. */
  waitedBetween(from: number, to: number): number;
  /** Splits `a.b[0].c` into its steps. */
  splitPath(path: string): string[];
}

/** How a stage finds what tracks move. */
export interface TrackTargets extends Pick<BindContext, 'find'> {
  /** Makes a property follow keys. `during` is the range from the track's first pose to its last. */
  bindKeys(track: PropertyTrack, during: StoryRange): Binding[];
  /** Is posed before each of the game's own tracks that follows clips or keys, to update world positions. */
  readonly refresh?: Binding;
}

/** The tools that are needed to look up a name. */
export type LookupTools = Pick<BindingTools, 'warn' | 'suggest' | 'splitPath'>;

/** The object at which the path to a property starts, and the steps of that path. */
export type PropertyPath = readonly [owner: object, steps: readonly string[]];

/** What a stage has that can be animated. */
export interface StageContents {
  /** The root of the scene. */
  readonly root: object;
  /** The targets outside the scene, by name. */
  readonly targets: Readonly<Record<string, object>>;
  /** The animation clips and models. */
  readonly animations: readonly AnimationSource[];
  /** Makes a lookup for the scene as it is now. */
  lookUp(tools: LookupTools): SceneLookup;
}

/** Finds what tracks name, by the same rules and with the same warnings as a play, but changes nothing. */
export interface SceneLookup {
  /** The object with a name. */
  findObject(name: string): object | undefined;
  /** The properties that a target means. A name may stand for several meshes, so there may be several. */
  findProperties(target: string): PropertyPath[];
  /**
   * Where an editor reads the value for a new key of a property in `story`. A stage needs this only if it transforms
   * what keys hold, as an origin does. The result may lead into a copy, so it is valid only until the next pose.
   */
  findKeyValue?(path: PropertyPath, story: Timeline): PropertyPath;
  /** The properties that a clip moves from their rest pose. */
  findAnimated(
    clip: string,
    target: string | undefined,
  ): {
    /** A property that the clip animates. */
    path: PropertyPath;
    /** Which of its numbers move. */
    indices: number[];
  }[];
}
