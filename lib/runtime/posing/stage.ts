import type { Warning } from '../../core/index.js';
import type { AnimationSource } from './clip-choice.js';
import type { PropertyTrack } from '../../compiler/tracks/property.js';
import type { Soundscape } from '../../compiler/spatial.js';
import type { Timeline } from '../timeline/timeline.js';

/** A track, attached to the things that it moves. */
export interface Binding {
  /** What to call it in a warning. */
  readonly label?: string;
  /** Writes the pose at a story time. The result must not depend on earlier calls. */
  pose(storyTime: number): void;
  /** Lets go, when a play ends. With `revert`, it first puts back what it found. */
  release?(revert: boolean): void;
  /** Called just before `release`. The stage goes on showing the present shot until the returned function is called. @internal */
  holdShot?(): (() => void) | undefined;
}

/** How a stage finds what tracks name. Both warn of what they do not find. @internal */
export interface Targets {
  find(name: string): object | undefined;
  bindKeys(track: PropertyTrack): Binding[];
}

/** What a director lends to a stage while it binds. @internal */
export interface BindingTools {
  /** Where to say where things are, if any sound has a place. */
  readonly soundscape: Soundscape | undefined;
  /** Reports a fault on `warning$`. */
  warn(warning: Warning): void;
  /** ` Did you mean "Door"?` for the nearest of `candidates`, or nothing. */
  suggest(name: string, candidates: Iterable<string>): string;
  /** Binds a track to the property that `steps` lead to from `owner`; or warns, and gives undefined. */
  bindProperty(track: PropertyTrack, owner: object, steps: readonly string[]): Binding | undefined;
  /** Binds every track whose type can bind it, in the document's order. */
  bindTracks(targets: Targets): Binding[];
  /** Splits `a.b[0].c` into its steps. */
  splitPath(path: string): string[];
}

/** The part of the tools that it takes to look a name up. @internal */
export type LookupTools = Pick<BindingTools, 'warn' | 'suggest' | 'splitPath'>;

/** The object that the path to a property starts at, and the steps of that path. @internal */
export type PropertyPath = readonly [owner: object, steps: readonly string[]];

/** Finds what tracks name, as a play would, and changes nothing. It warns as a play would, too. @internal */
export interface SceneLookup {
  findObject(name: string): object | undefined;
  /** A name may stand for several meshes, so there may be several properties. */
  findProperties(target: string): PropertyPath[];
  /** The properties that a clip moves from their rest pose, each with the indices of the numbers that it moves. */
  findAnimated(clip: string, target: string | undefined): { path: PropertyPath; indices: number[] }[];
}

/** Finds a timeline's targets in one renderer's scene. `bindScene` makes one for three.js. @internal */
export interface Stage {
  /** What there is to animate, for an editor. */
  readonly contents?: {
    readonly root: object;
    readonly targets: Readonly<Record<string, object>>;
    readonly animations: readonly AnimationSource[];
    lookUp(tools: LookupTools): SceneLookup;
  };
  /** Called once for each play, before the first pose. The bindings are posed in order. */
  bindTimeline(timeline: Timeline, tools: BindingTools): Binding[];
}
