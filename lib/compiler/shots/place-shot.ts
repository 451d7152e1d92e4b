/** Moves what a shot holds into its parent's time, trimmed and cast. */
import {
  ALWAYS,
  type AnimationTrack,
  type Cast,
  castName,
  type Cut,
  EPSILON,
  type Excerpt,
  INSTANT,
  type MouthTrack,
  type Place,
  placeRange,
  placeWindow,
  type PosedTrack,
  startsIn,
  type StoryRange,
} from '../../core/index.js';
import { ORDER, type PlacedWait } from '../branches/resolve-exits.js';
import type { Compilation } from '../compilation.js';
import type { Lists } from '../contents.js';
import { byTime } from '../times.js';
import type { ShotClip } from '../tracks/sequence.js';
import { castMouth, placeSound, soundExcerptOf } from './place-sound.js';
import { excerptOf } from './shot-dilation.js';

/** One use of a shot. */
interface ShotUse extends Excerpt {
  /** Whether the shot plays to its own end. What is at that very time then belongs to it. */
  readonly showsEnd: boolean;
  readonly casts: readonly Cast[];
}

export function placeShot(clip: ShotClip, compilation: Compilation): Lists {
  const shot = compilation.shot(clip.src);
  const excerpt = excerptOf(clip, compilation);
  const { from, to, shift } = excerpt;
  const use = { ...excerpt, showsEnd: to >= shot.duration - EPSILON, casts: clip.cast ? [clip.cast] : [] };
  const moved = <Item extends { readonly at: number; readonly end: number }>(item: Item): Item => ({
    ...item,
    at: clamp(item.at, use) + shift,
    end: clamp(item.end, use) + shift,
  });
  const overlaps = ({ at, end }: { readonly at: number; readonly end: number }): boolean =>
    isShown(at, use) || (at < from && end > from + EPSILON);
  const named = (name: string): string => (clip.id === undefined ? name : `${clip.id}/${name}`);
  // The clip's place in its document tells the uses of a shot apart, and does not depend on any recording.
  const key = `shot ${[clip.path.at(-3), clip.path.at(-1)].join('.')}`;
  const soundExcerpt = soundExcerptOf(clip, excerpt);

  return {
    ...placeSound(clip, excerpt, use.casts, compilation),
    posed: shot.posed.flatMap(
      (track) => placeTrack(track, track.followsSound ? { ...use, ...soundExcerpt } : use) ?? [],
    ),
    animations: shot.animations.flatMap((track) => placeAnimations(track, use) ?? []),
    cuts: placeCuts(shot.cuts, use),
    cues: shot.cues.map(({ cue, order, isTrimmed = false }) => {
      const place = placed({ at: cue.at, order }, use);
      return { cue: { ...cue, at: place.at }, order: place.order, isTrimmed: isTrimmed || !isShown(cue.at, use) };
    }),
    waits: shot.waits.map((entry): PlacedWait => ({
      ...entry,
      wait: moved(entry.wait),
      order: placed({ at: entry.wait.end, order: entry.order }, use).order,
      exits: entry.exits.map((exit) => exit && placed(exit, use)),
      isTrimmed: entry.isTrimmed === true || !overlaps(entry.wait),
      // The parent's times may move the shot, so a conflict with another shot's wait is not an error.
      times: [clip.id ?? clip.src],
    })),
    // A trimmed shot lands on its first moment, so it does not take a jump there.
    jumps: shot.jumps
      .filter(({ at }) => isShown(at, use) && (from === 0 || at > from + EPSILON))
      .map((jump) => ({ ...jump, ...placed(jump, use), exit: placed(jump.exit, use) })),
    markers: shot.markers.filter(overlaps).map((marker) => ({ ...moved(marker), name: named(marker.name) })),
    landmarks: [
      { kind: 'marker', key, at: clip.at, end: clip.end },
      ...shot.landmarks.map((landmark) => ({ ...moved(landmark), key: `${key} ${landmark.key}` })),
    ],
    notes: shot.notes.filter(({ at }) => startsIn(at, use)).map(moved),
    shots: [
      { id: clip.id, src: compilation.srcOf(clip.src), at: clip.at, end: clip.end },
      ...shot.shots.filter(overlaps).map((inner) => ({ ...moved(inner), id: inner.id && named(inner.id) })),
    ],
  };
}

function clamp(time: number, { from, to }: StoryRange): number {
  return Math.max(from, Math.min(to, time));
}

function isShown(time: number, use: ShotUse): boolean {
  return startsIn(time, use) || (use.showsEnd && Math.abs(time - use.to) <= EPSILON);
}

/** A place that the trim has cut off becomes the nearest end of the shot. */
function placed({ at, order }: Place, use: ShotUse): Place {
  const edge = Number(at <= use.from + EPSILON) - Number(at >= use.to - EPSILON);
  return { at: clamp(at, use) + use.shift, order: order + edge * ORDER.edgeOfShot };
}

/**
 * The range of the parent in which a track is posed. A track that is over before the shot's `offset` has left its last
 * pose behind, so it is posed for an instant at the start. Such tracks keep the order in which they ended.
 */
function rangeOf(own: StoryRange, use: ShotUse): StoryRange | undefined {
  const shown = placeRange(own, use);
  if (shown || own.from > use.to + EPSILON || (own.from >= use.to - EPSILON && !use.showsEnd)) return shown;
  const start = clamp(own.from, use) + use.shift;
  const share = own.to < use.from ? own.to / use.from : 1;
  return { from: start, to: start + INSTANT * (0.1 + 0.8 * share) };
}

function placeTrack(track: PosedTrack, use: ShotUse): PosedTrack | undefined {
  const range = rangeOf(track.window, use);
  // A mouth follows its speaker or its stem by name, and the cast renames those too.
  const compiled = track.followsSound ? castMouth(track.compiled as MouthTrack, use.casts) : track.compiled;
  const casts = [...track.casts, ...use.casts];
  return range && { ...track, compiled, casts, window: placeWindow(track, range, use, use.showsEnd) };
}

function placeAnimations(track: AnimationTrack, use: ShotUse): AnimationTrack | undefined {
  const { to, shift, casts } = use;
  const during = rangeOf(track.during ?? ALWAYS, use);
  if (!during) return undefined;
  // A clip that starts past the trim never shows, but it still says how the clip before it fades.
  const placements = track.placements.map((placement) => {
    const { at, shown } = placement;
    const stopsAt = Math.min(shown?.stopsAt ?? Infinity, to - (use.showsEnd ? 0 : 2 * EPSILON)) + shift;
    return { ...placement, at: at + shift, shown: { from: during.from, to: Infinity, stopsAt } };
  });
  return {
    target: track.target && castName(track.target, casts),
    placements,
    during,
    casts: [...(track.casts ?? []), ...casts],
  };
}

/** A trimmed shot starts with a cut to the camera that it has at its `offset`. */
function placeCuts(cuts: readonly Cut[], use: ShotUse): Cut[] {
  const { from, shift, casts } = use;
  const sorted = byTime([...cuts]);
  const before = sorted.filter(({ at }) => at < from - EPSILON).at(-1);
  const opening = before && use.to > from ? [{ ...before, at: from, blend: 0 }] : [];
  return [...opening, ...sorted.filter(({ at }) => isShown(at, use))].map(({ at, camera, lookAt, ...cut }) => ({
    ...cut,
    at: at + shift,
    camera: camera && castName(camera, casts),
    lookAt: typeof lookAt === 'string' ? castName(lookAt, casts) : lookAt,
  }));
}
