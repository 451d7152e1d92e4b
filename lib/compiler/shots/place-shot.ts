/** Moves what a shot holds into its parent's time, trimmed and cast. */
import { castName, type Cut, EPSILON, type Place, startsIn } from '../../core/index.js';
import { edgesIn, ORDER, placeBefore } from '../branches/resolve-exits.js';
import type { Compilation } from '../compilation.js';
import type { Lists, PlacedWait } from '../contents.js';
import { compareTimes } from '../times.js';
import type { ShotClip } from '../tracks/sequence.js';
import { checkCastLengths } from './cast-lengths.js';
import { placeRtpcs } from './place-rtpcs.js';
import { placeSound, soundExcerptOf } from './place-sound.js';
import { placeAnimations, placePosed } from './place-tracks.js';
import { clamp, isShown, type ShotUse, useOf } from './shot-use.js';

export function placeShot(clip: ShotClip, compilation: Compilation): Lists {
  const shot = compilation.shot(clip.src);
  const use = useOf(clip, compilation);
  checkCastLengths(clip, use, compilation);
  const { from, shift } = use;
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
  const sound = soundExcerptOf(clip, use);
  const heard = { ...use, ...sound, showsEnd: sound.to >= shot.duration - EPSILON };

  return {
    ...placeSound(clip, use, use.casts, compilation),
    ...placeRtpcs(shot, use, heard),
    posed: placePosed(shot.posed, use, heard),
    animations: placeAnimations(shot.animations, use),
    cuts: placeCuts(shot.cuts, use),
    cues: shot.cues.map(({ cue, order, isTrimmed = false }) => {
      const place = placed({ at: cue.at, order }, use);
      return {
        cue: { ...cue, at: place.at },
        order: place.order,
        isTrimmed: isTrimmed || !happensIn({ at: cue.at, order }, use),
      };
    }),
    waits: shot.waits.map((entry): PlacedWait => ({
      ...entry,
      wait: moved(entry.wait),
      fullName: clip.id === undefined ? undefined : entry.fullName && named(entry.fullName),
      order: placed({ at: entry.wait.end, order: entry.order }, use).order,
      exits: entry.exits.map((exit) => exit && placed(exit, use)),
      isTrimmed:
        entry.isTrimmed === true ||
        !(entry.wait.end > entry.wait.at
          ? overlaps(entry.wait)
          : happensIn({ at: entry.wait.at, order: entry.order }, use)),
      // The parent's times may move the shot, so a conflict with another shot's wait is not an error.
      times: [clip.id ?? clip.src],
    })),
    // A trimmed shot lands on its first moment, so it does not take a jump there.
    jumps: shot.jumps
      .filter((jump) => happensIn(jump, use) && (from === 0 || jump.at > from + EPSILON || edgesIn(jump.order) > 0))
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

/** Makes the function that finds the place before a wait inside one of some shots, by a name such as `s1/ask`. */
export function waitFinder(clips: readonly ShotClip[], compilation: Compilation): (name: string) => Place | undefined {
  let places: Map<string, Place> | undefined;
  const placesIn = (clip: ShotClip): [string, Place][] =>
    compilation.shot(clip.src).waits.flatMap(({ wait, order, fullName }): [string, Place][] => {
      if (clip.id === undefined || fullName === undefined) return [];
      return [[`${clip.id}/${fullName}`, placed(placeBefore(wait, order), useOf(clip, compilation))]];
    });
  return (name) => (places ??= new Map(clips.flatMap(placesIn))).get(name);
}

/** Whether a cue, a wait or a jump is played. One at the end of an inner shot goes with that shot when a trim is there. */
function happensIn({ at, order }: Place, use: ShotUse): boolean {
  if (edgesIn(order) >= 0) return isShown(at, use);
  return (use.from === 0 || at > use.from + EPSILON) && at <= use.to + EPSILON;
}

/** A place that the trim has cut off becomes the nearest end of the shot. */
function placed({ at, order }: Place, use: ShotUse): Place {
  const edge = Number(at <= use.from + EPSILON) - Number(at >= use.to - EPSILON);
  return { at: clamp(at, use) + use.shift, order: order + edge * ORDER.edgeOfShot };
}

/** A trimmed shot starts with a cut to the camera that it has at its `offset`. */
function placeCuts(cuts: readonly Cut[], use: ShotUse): Cut[] {
  const { from, shift, casts } = use;
  const sorted = [...cuts].sort((a, b) => compareTimes(a.at, b.at));
  const before = sorted.filter(({ at }) => at < from - EPSILON).at(-1);
  const opening =
    before && use.to > from && !sorted.some(({ at, blend }) => blend === 0 && compareTimes(at, from) === 0)
      ? [{ ...before, at: from, blend: 0 }]
      : [];
  return [...opening, ...sorted.filter(({ at }) => isShown(at, use))].map(({ at, camera, lookAt, ...cut }) => ({
    ...cut,
    // A cut at the very end of a shot must not replace the first cut of the next shot.
    at: (at < use.to - EPSILON ? at : Math.max(from, use.to - 2 * EPSILON)) + shift,
    camera: camera && castName(camera, casts),
    lookAt: typeof lookAt === 'string' ? castName(lookAt, casts) : lookAt,
  }));
}
