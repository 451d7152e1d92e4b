/**
 * Moves the tracks that a shot poses into its parent's time.
 *
 * A trimmed shot starts with the pose that it would have if it had played up to its `offset`. A track that is over by
 * then is therefore posed for an instant at the start, to leave its last pose behind.
 */
import {
  ALWAYS,
  type AnimationTrack,
  castName,
  EPSILON,
  groupBy,
  INSTANT,
  type MouthTrack,
  nextChangeIn,
  placementEnd,
  placeRange,
  placeWindow,
  type PosedTrack,
  type PropertyTrack,
  type StoryRange,
} from '../../core/index.js';
import { compareTimes } from '../times.js';
import { castMouth } from './place-sound.js';
import { clamp, type ShotUse } from './shot-use.js';

/** The largest share of an `INSTANT` for which a track is posed. */
const LONGEST_SHARE = 0.9;

/**
 * A mouth that follows the shot's sound is posed while that sound is `heard`. All instants are equally long here, so
 * that the order of the tracks decides whose pose stays, also between different shots.
 */
export function placePosed(tracks: readonly PosedTrack[], seen: ShotUse, heard: ShotUse): PosedTrack[] {
  return (seen.from > 0 ? playedUpTo(tracks, seen) : tracks).flatMap((track) => {
    const use = track.followsSound ? heard : seen;
    const range = rangeOf(track.window, use, LONGEST_SHARE);
    if (!range) return [];
    // A mouth follows its speaker or its stem by name, and the cast renames those too.
    const compiled = track.followsSound ? castMouth(track.compiled as MouthTrack, use.casts) : track.compiled;
    const casts = [...track.casts, ...use.casts];
    return { ...track, compiled, casts, window: placeWindow(track, range, use, use.showsEnd) };
  });
}

export function placeAnimations(tracks: readonly AnimationTrack[], use: ShotUse): AnimationTrack[] {
  const { to, shift, casts } = use;
  return (use.from > 0 ? withOvertakenFirst(tracks, use) : tracks).flatMap((track) => {
    const during = rangeOf(track.during ?? ALWAYS, use);
    if (!during) return [];
    const isCut = (track.during?.to ?? Infinity) > to + EPSILON && !use.showsEnd;
    // A clip that starts past the trim never shows, but it still says how the clip before it fades.
    const placements = track.placements.map((placement) => {
      const { at, shown } = placement;
      const stopsAt = Math.min(shown?.stopsAt ?? Infinity, to - (isCut ? 2 * EPSILON : 0)) + shift;
      return { ...placement, at: at + shift, shown: { from: during.from, to: Infinity, stopsAt } };
    });
    const target = track.target && castName(track.target, casts);
    return { target, placements, during, casts: [...(track.casts ?? []), ...casts] };
  });
}

function isOver({ to }: StoryRange, { from }: ShotUse): boolean {
  return to <= from + 2 * EPSILON;
}

/**
 * The range of the parent in which a track is posed. Tracks that are posed for an instant keep the order of their ends,
 * unless each is given the same `fixedShare` of an instant.
 */
function rangeOf(own: StoryRange, use: ShotUse, fixedShare?: number): StoryRange | undefined {
  const { from, to, shift, showsEnd } = use;
  const start = clamp(own.from, use) + shift;
  const instant = (share: number): StoryRange => ({ from: start, to: start + (fixedShare ?? share) * INSTANT });
  if (isOver(own, use)) return instant(0.1 + (0.4 * own.to) / from);
  if (own.from > to + EPSILON || (own.from >= to - EPSILON && !showsEnd)) return undefined;
  if (from > 0 && own.to < from + INSTANT) return instant(0.5 + (0.4 * (own.to - from)) / INSTANT);
  return placeRange(own, use) ?? instant(LONGEST_SHARE);
}

/**
 * Applies `yieldToShots` to the part before the trim. A track that the last pose of an inner shot has covered starts
 * only when it next moves. The tracks that are over then go beneath all others, in the order of their ends.
 */
function playedUpTo(tracks: readonly PosedTrack[], use: ShotUse): PosedTrack[] {
  const changed = new Map<PosedTrack, PosedTrack | undefined>();
  const byTarget = groupBy(tracks, ({ type, compiled, casts }) =>
    type === 'property' && compiled ? castName((compiled as PropertyTrack).target, casts) : undefined,
  );
  for (const sharing of byTarget.values()) {
    /** When the tracks above have left a pose behind. */
    const ends: number[] = [];
    for (const track of sharing.reverse()) {
      const { window } = track;
      const covered = ends.reduce(
        (latest, end) => (end < window.to - EPSILON ? Math.max(latest, end) : latest),
        -Infinity,
      );
      const isCovered = covered > window.from + EPSILON;
      const resumes = isCovered ? nextChangeIn(track.compiled as PropertyTrack, window, covered) : -Infinity;
      if (resumes === Infinity) changed.set(track, undefined);
      else if (isOver(window, use)) ends.push(window.to);
      else if (resumes > use.from) changed.set(track, { ...track, window: { ...window, from: resumes } });
    }
  }
  const kept = tracks.flatMap((track) => (changed.has(track) ? (changed.get(track) ?? []) : track));
  const over = kept.filter(({ window }) => isOver(window, use)).sort((a, b) => compareTimes(a.window.to, b.window.to));
  return [...over, ...kept.filter(({ window }) => !isOver(window, use))];
}

/**
 * An inner shot that ends covers the clips beneath it that have stopped. It must not cover one that has moved between that
 * end and the trim, so it then goes beneath all the other tracks, together with those that it does cover.
 */
function withOvertakenFirst(tracks: readonly AnimationTrack[], use: ShotUse): AnimationTrack[] {
  /** When each track that is moved was last shown. */
  const moved = new Map<AnimationTrack, number>();
  for (const sharing of groupBy(tracks, ({ target }) => target ?? '').values()) {
    const stops = sharing.map((track) => lastMovement(track, Infinity));
    let movesUntil = -Infinity;
    sharing.forEach((track, index) => {
      const { during = ALWAYS } = track;
      if (isOver(during, use) && movesUntil > during.to + EPSILON && lastMovement(track, use.from) > -Infinity) {
        moved.set(track, during.to);
        for (const [lower, other] of sharing.slice(0, index).entries())
          if (!moved.has(other) && stops[lower]! < during.to + EPSILON) moved.set(other, -Infinity);
      }
      movesUntil = Math.max(movesUntil, lastMovement(track, use.from));
    });
  }
  const first = tracks.filter((track) => moved.has(track)).sort((a, b) => compareTimes(moved.get(a)!, moved.get(b)!));
  return [...first, ...tracks.filter((track) => !moved.has(track))];
}

/** When the clips of a track that have started by a time stop. A clip of unknown length counts only with its start. */
function lastMovement({ placements, during = ALWAYS }: AnimationTrack, time: number): number {
  return placements.reduce((latest, placement) => {
    const { at, shown } = placement;
    const [startsAt, stopsAt] = [Math.max(at, during.from), shown?.stopsAt ?? Infinity];
    if (startsAt > time + EPSILON || at > stopsAt + EPSILON) return latest;
    const movesUntil = Math.max(startsAt + 2 * EPSILON, Math.min(placementEnd(placement, 0), stopsAt));
    return Math.max(latest, Math.min(movesUntil, during.to));
  }, -Infinity);
}
