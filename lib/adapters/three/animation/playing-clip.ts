import type { Interpolant } from 'three';
import { EPSILON, placementEnd } from '../../../core/index.js';
import {
  type AnimationPlacement,
  type BindingTools,
  clipTimeAt,
  clipWeightAt,
  type PlacedClip,
} from '../../../index.js';

/** The keys that one track of a clip has for its property. */
export interface Curve {
  readonly interpolant: Interpolant;
  /** The clip's first frame, which an additive clip is measured from. */
  readonly reference: readonly number[];
}

/** One use of a clip, with its time and its weight at the story time being posed. */
export class PlayingClip implements PlacedClip {
  readonly additive: boolean;
  time = 0;
  weight = 0;
  /** The clips beside this one on its track, with which it crossfades. */
  previous: PlayingClip | undefined;
  next: PlayingClip | undefined;
  /** On a path: the copy of this clip in an earlier stretch, which this one replaces. */
  replaces: PlayingClip | undefined;

  constructor(
    readonly placement: AnimationPlacement,
    readonly length: number,
    /** The place of the clip's track among all animation tracks. A later track is blended over an earlier one. */
    readonly order: number,
  ) {
    this.additive = placement.additive;
  }

  /** Whether no later copy on the path replaces this clip. */
  get isFinal(): boolean {
    return (this.placement.shown?.to ?? Infinity) === Infinity;
  }

  update(storyTime: number, tools: BindingTools): void {
    this.time = clipTimeAt(this, storyTime, tools);
    this.weight = clipWeightAt(this, storyTime, this.previous, this.next);
  }

  /** Whether the clip has stopped by a story time, in the same pose as the copy that it replaces. */
  onlyHoldsOn(storyTime: number): boolean {
    return this.hasStopped(storyTime) && Math.abs(this.time - (this.replaces?.time ?? Infinity)) <= EPSILON;
  }

  /** Whether the clip only holds its last pose from a story time on. */
  hasStopped(storyTime: number): boolean {
    const { at, loop, fadeIn = 0, fadeOut, offset, speed, shown } = this.placement;
    let end = placementEnd(this.placement, this.length);
    if (!loop && fadeOut === undefined) end = Math.min(end, at + Math.max(fadeIn, (this.length - offset) / speed));
    // A clip that a jump interrupts has stopped, unless a later copy takes it up at once.
    if (shown && shown.to > shown.stopsAt + 4 * EPSILON) end = Math.min(end, shown.stopsAt);
    return end <= storyTime + EPSILON;
  }
}
