import type { ObjectOrPoint } from '../../core/index.js';

/** The position and the direction of the listener, a sound source or a reverb zone. */
export class SpatialPose {
  /** False until a stage has found the object. */
  isKnown = false;
  /** The x, y and z of the position, then of the forward direction, then of the up direction. */
  readonly values = Float64Array.of(0, 0, 0, 0, 0, 1, 0, 1, 0);

  /** A pose whose source is a point is known at once. */
  constructor(
    /** What the document names as the place. Undefined for the listener. */
    readonly source?: ObjectOrPoint,
  ) {
    if (typeof source !== 'object') return;
    this.values.set(source);
    this.isKnown = true;
  }
}

/** The positions for spatial sound in one play. A stage writes them at each pose, and a mixer reads them. */
export interface SpatialScene {
  /** Where the player hears from. */
  readonly listener: SpatialPose;
  /** One for each of the timeline's `audio` tracks. */
  readonly sources: readonly SpatialPose[];
  /** One for each of the timeline's reverb `zones`. */
  readonly zones: readonly SpatialPose[];
}
