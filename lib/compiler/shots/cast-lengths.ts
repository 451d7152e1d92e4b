import { castName, EPSILON, placementEnd } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import { round } from '../times.js';
import type { ShotClip } from '../tracks/sequence.js';
import type { ShotUse } from './shot-use.js';

/**
 * A shot is compiled once for all its uses, so its length counts the animation clips of its roles and not those of its
 * actors. This warns if the clip of an actor would have given the shot another length.
 */
export function checkCastLengths(
  { src, path }: ShotClip,
  { casts, showsEnd }: ShotUse,
  compilation: Compilation,
): void {
  const shot = compilation.shot(src);
  if (shot.hasDuration || !showsEnd) return;
  for (const { target, placements } of shot.animations) {
    const actor = target && castName(target, casts);
    if (actor === target) continue;
    for (const placement of placements) {
      // If the role's own clip is ambiguous, the shot has a warning already.
      const [counted, ...others] = compilation.animationLengths(placement.clip, target);
      const [played] = compilation.animationLengths(placement.clip, actor);
      if (counted === undefined || played === undefined || others.length > 0) continue;
      const [countedEnd, playedEnd] = [placementEnd(placement, counted), placementEnd(placement, played)];
      const lastEnd = Math.min(Math.max(countedEnd, playedEnd), placement.shown?.stopsAt ?? Infinity);
      if (countedEnd === playedEnd || lastEnd < shot.duration - EPSILON) continue;
      const message = `The animation clip "${placement.clip}" lasts ${round(played)} s for "${actor!}", but the length of "${src}" counts the ${round(counted)} s that it lasts for "${target!}". A shot has one length for every cast, so give the clip or the shot's document a "duration".`;
      compilation.warn('ambiguous-target', message, [...path.slice(-2), 'cast']);
    }
  }
}
