import { type AnimationPlacement, EPSILON, placementEnd } from '../../core/index.js';

/** A clip on an animation track, once a stage has found out how long it is. */
export interface PlacedClip {
  /** One of the track's `placements`. */
  readonly placement: AnimationPlacement;
  /** The length of the animation clip in seconds. */
  readonly length: number;
}

/**
 * The time inside a clip at a story time. After the end it stays on the last pose, and never wraps to the first. Pass
 * the binding tools as `waits`, so that an `idle` clip goes on while the story stands still.
 */
export function clipTimeAt(
  { placement, length }: PlacedClip,
  storyTime: number,
  waits?: { waitedBetween(from: number, to: number): number },
): number {
  const { at, offset, speed, loop, idle, shown } = placement;
  const end = Math.min(placementEnd(placement, length), shown?.stopsAt ?? Infinity);
  const now = Math.min(storyTime, end);
  const time = offset + Math.max(0, now - at + (idle && waits ? waits.waitedBetween(at, now) : 0)) * speed;
  if (!loop || length <= 0) return Math.min(time, length);
  const passes = Math.floor((time + (storyTime + EPSILON >= end ? -EPSILON : EPSILON)) / length);
  return time - Math.max(0, passes) * length;
}

/**
 * A clip's blend weight at a story time, from 0 to 1: how much it replaces the pose under it. `previous` and `next` are
 * the clips beside it on its track, with which it crossfades.
 */
export function clipWeightAt(clip: PlacedClip, time: number, previous?: PlacedClip, next?: PlacedClip): number {
  const { at, weight, fadeOut, shown } = clip.placement;
  if (shown && (time + EPSILON < shown.from || time + EPSILON >= shown.to)) return 0;
  const storyTime = shown ? Math.min(time, shown.stopsAt) : time;
  const end = placementEnd(clip.placement, clip.length);
  if (storyTime + EPSILON < at || (fadeOut !== undefined && storyTime + EPSILON >= end)) return 0;
  const fadeIn = clip.placement.fadeIn ?? (previous ? overlapOf(previous, clip) : 0);
  // If the next clip fades in over this one, this one must not also fade out. Both fades would dip to the rest pose.
  const overlap = next ? overlapOf(clip, next) : 0;
  const isCrossfaded = overlap > EPSILON && (next!.placement.fadeIn ?? overlap) <= overlap + EPSILON;
  const rising = fadeIn > EPSILON ? (storyTime - at) / fadeIn : 1;
  const falling = fadeOut === undefined || isCrossfaded ? 1 : (end - storyTime) / fadeOut;
  return weight * Math.max(0, Math.min(1, rising, falling));
}

/** The seconds for which two clips overlap, if the earlier one ends within the later one. */
function overlapOf(earlier: PlacedClip, { placement, length }: PlacedClip): number {
  const earlierEnd = placementEnd(earlier.placement, earlier.length);
  const endsWithin = earlierEnd <= placementEnd(placement, length) && earlierEnd < Infinity;
  return !placement.additive && earlier.placement.at < placement.at && endsWithin ? earlierEnd - placement.at : 0;
}
