import type { BezierPoints, EaseName } from '../time/ease.js';
import type { ObjectOrPoint } from './audio-track.js';
import type { Cast, StoryRange } from './excerpt.js';

/** The keys of one property, in order of time. */
export interface PropertyTrack {
  /** An object's name and the path to its property, such as `Door.position.y`. */
  readonly target: string;
  /** What the keys hold. */
  readonly valueType: 'number' | 'vector' | 'color' | 'quaternion' | 'boolean' | 'string';
  /** The story time of each key. */
  readonly times: Float64Array;
  /** How many numbers make one value; 0 for booleans and strings. */
  readonly width: number;
  /** `width` numbers for each key. Colours are in linear light, and quaternions have unit length. */
  readonly numbers: Float64Array;
  /** The value of each key, for booleans and strings. */
  readonly states: readonly (boolean | string)[];
  /** The ease from each key to the next. The list is empty if all are linear. */
  readonly eases: readonly (EaseName | BezierPoints)[];
  /** The indices of the keys whose time is written as an end, such as `line.end`. Such a key belongs to the branch before. */
  readonly closingKeys?: readonly number[] | undefined;
  /** Computes the value instead of keys. Only the tracks that `bindNumber` makes have it. */
  readonly valueAt?: (storyTime: number) => number;
}

/** Matches a target that would write to a prototype, and so change every object in the program. */
export const FORBIDDEN_STEP = /(^|[.[])(__proto__|constructor|prototype)($|[.[\]])/;

/** One use of an animation clip on a track. Its fields are those of the document, with all times in seconds. */
export interface AnimationPlacement {
  /** The name of the clip. */
  readonly clip: string;
  /** The story time at which the clip starts. */
  readonly at: number;
  /** Undefined to play to the end of the clip or, for a loop, for ever. */
  readonly duration: number | undefined;
  /** The seconds of the clip to skip. */
  readonly offset: number;
  /** 2 is twice as fast. */
  readonly speed: number;
  /** The full weight, from 0 to 1. */
  readonly weight: number;
  /** Undefined to fade in over the overlap with the previous clip. */
  readonly fadeIn: number | undefined;
  /** Undefined to hold the last pose. */
  readonly fadeOut: number | undefined;
  /** Whether the clip repeats. */
  readonly loop: boolean;
  /** Whether the clip adds its change since its first frame to the pose beneath, instead of replacing that pose. */
  readonly additive: boolean;
  /** Whether the clip goes on looping while the story stands still at a wait. */
  readonly idle?: boolean;
  /** Set for a clip in a shot, or in a timeline with jumps. `clipTimeAt` and `clipWeightAt` allow for it. */
  readonly shown?: StoryRange & {
    /** The story time at which the clip stops moving, and holds its pose. Outside `from` and `to`, it has no weight. */
    readonly stopsAt: number;
  };
  /** In the timeline of a path: the index, in the story's track, of the clip that this is a copy of. */
  readonly part?: number;
}

/** The clips that animate one object. */
export interface AnimationTrack {
  /** The object's name; undefined for the root of the scene. */
  readonly target: string | undefined;
  /** In order of time. Each is blended over those before it. */
  readonly placements: readonly AnimationPlacement[];
  /** Set for a track in a shot, or in a timeline with jumps: the range in which the track moves the scene. */
  readonly during?: StoryRange;
  /** For a track in a shot: the casts that rename the objects in its clips. They have been applied to `target`. */
  readonly casts?: readonly Cast[];
  /** In the timeline of a path: the index of the story's track that this is a part of. */
  readonly part?: number;
}

/** The story time at which a clip of `length` seconds stops moving. It is infinite for a loop with no duration. */
export function placementEnd({ at, duration, loop, offset, speed }: AnimationPlacement, length: number): number {
  return at + (duration ?? (loop ? Infinity : Math.max(0, length - offset) / speed));
}

/** The start of a shot. */
export interface Cut {
  /** Its story time. */
  readonly at: number;
  /** The name of a camera, or null for the gameplay camera. */
  readonly camera: string | null;
  /** The object or the point in the world that the camera faces. */
  readonly lookAt: ObjectOrPoint | undefined;
  /** The story seconds that the shot takes to blend in. */
  readonly blend: number;
  /** The ease of the blend. */
  readonly ease: EaseName | BezierPoints;
}
