import type { ObjectOrPoint } from '../../core/index.js';

const UNTURNED = [0, 0, 0, 0, 0, 1, 0, 1, 0];

/** The position and the direction of the listener, a sound source or a reverb zone. */
export class SpatialPose {
  /** False until a stage has found the object. */
  isKnown = false;
  /** The x, y and z of the position, then of the forward direction, then of the up direction. */
  readonly values = Float64Array.from(UNTURNED);

  /** What the document names as the place. It may change from shot to shot. Undefined for the listener, or for no place. */
  source: ObjectOrPoint | undefined;
  /** False for a reverb zone while its shot is not playing. */
  isPresent = true;

  constructor(source?: ObjectOrPoint) {
    this.setSource(source);
  }

  /** Changes the place. A point is known at once, and an object when the stage next poses it. */
  setSource(source: ObjectOrPoint | undefined): void {
    if (source === this.source) return;
    this.source = source;
    this.isKnown = typeof source === 'object';
    if (typeof source !== 'object') return;
    this.values.set(UNTURNED);
    this.values.set(source);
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
