/** Lays out what a path shows: its tracks, animation clips and cuts. */
import {
  ALWAYS,
  type AnimationPlacement,
  type AnimationTrack,
  castName,
  type Cut,
  EPSILON,
  type Excerpt,
  type MouthTrack,
  placementEnd,
  placeRange,
  placeWindow,
  type PosedTrack,
  type PropertyTrack,
  startsIn,
} from '../../core/index.js';
import { itemsNear } from './items-near.js';
import type { KeyRules } from './key-rules.js';
import { KeysAlong } from './keys-along.js';
import type { Route } from './legs.js';

/** The first part of a path also covers the time before the start, and the last the time after the end. */
function widened<Part extends Excerpt>(parts: readonly Part[], { legs }: Route): Part[] {
  const last = legs.at(-1)!.fork ? undefined : parts.length - 1;
  return parts.map((part, index) => ({
    ...part,
    from: index === 0 ? -Infinity : part.from,
    to: index === last ? Infinity : part.to,
  }));
}

/** Cuts each track into one part for each leg. */
export function posedAlong(path: Route, rules: KeyRules): PosedTrack[] {
  const { story, answers } = path;
  const legs = widened(path.legs, path);
  const keys = story.posed.map(({ type, compiled, window }) =>
    type === 'property' && compiled ? new KeysAlong(compiled as PropertyTrack, window, rules) : undefined,
  );
  // Play cannot go back over a question without changing the path. Before the leg of the last question, only each
  // track's last part matters.
  const lastAsked = answers.map(({ isAsked }) => isAsked).lastIndexOf(true);
  const present = legs.filter(({ answered }) => answered <= lastAsked).length - 1;
  const covered = coveredByShots(story.posed);
  const parts: ((() => PosedTrack) | undefined)[] = [];
  const latest = new Map<PosedTrack, number>();
  // Nor does a shot's track matter there, if a later track has written the same properties since.
  const lastWriters = new Map<string, { readonly slot: number; readonly part: number; readonly end: number }>();

  const near = itemsNear(
    story.posed,
    ({ window }) => window.from,
    ({ window }) => window.to,
  );
  legs.forEach((leg, index) => {
    near(leg).forEach(([track, part]) => {
      const range = placeRange(track.window, leg);
      if (!range) return;
      const makeKeys = keys[part]?.next(leg);
      if (keys[part] && !makeKeys) return;
      if (index <= present && latest.has(track) && !covered.has(track)) parts[latest.get(track)!] = undefined;
      latest.set(track, parts.length);
      const written = index < present && track.window.to <= leg.to + EPSILON ? propertiesOf(track) : undefined;
      if (written !== undefined) {
        const before = lastWriters.get(written);
        if (before && before.part < part && before.end <= range.to) parts[before.slot] = undefined;
        lastWriters.set(written, { slot: parts.length, part, end: range.to });
      }
      parts.push(() => ({
        ...track,
        compiled: makeKeys?.() ?? track.compiled,
        window: placeWindow(track, range, leg, false),
        part,
      }));
    });
  });
  return parts.flatMap((make) => make?.() ?? []);
}

/**
 * The property tracks on an object that a shot further down the document also keys. Such a track gives way to the shot's
 * last pose until its own value changes, so all of its parts matter.
 */
function coveredByShots(posed: readonly PosedTrack[]): Set<PosedTrack> {
  const covered = new Set<PosedTrack>();
  /** For each object, the earliest end of the tracks so far. */
  const firstEnds = new Map<string, number>();
  for (const track of [...posed].reverse()) {
    if (track.type !== 'property' || !track.compiled) continue;
    // `Ada/Head` and `Head` may be one object, so only the last name in the path counts.
    const object = castName((track.compiled as PropertyTrack).target, track.casts).replace(/^.*\/|[.[].*$/g, '');
    const firstEnd = firstEnds.get(object) ?? Infinity;
    if (firstEnd < track.window.to) covered.add(track);
    else firstEnds.set(object, track.window.to);
  }
  return covered;
}

/** A text that is the same for tracks which write the same properties. Undefined if those are not known. */
function propertiesOf({ type, compiled, casts }: PosedTrack): string | undefined {
  if (!compiled || (type !== 'property' && type !== 'mouth')) return undefined;
  const { target, shapes = {}, valueType, width } = compiled as Partial<PropertyTrack & MouthTrack>;
  const targets = [target ?? '', ...Object.values(shapes)].map((name) => castName(name, casts));
  return JSON.stringify([targets, valueType, width]);
}

/** After a jump, the camera is that of the last cut that was played, leaving out cuts later in the story. */
export function cutsAlong(path: Route): Cut[] {
  const played: Cut[] = [];
  return widened(path.stretches, path).flatMap((stretch) => {
    const { from, shift } = stretch;
    const before = played.filter(({ at }) => at < from - EPSILON).at(-1);
    const again = played.length > 0 && before !== played.at(-1);
    const own = path.story.cuts.filter(({ at }) => startsIn(at, stretch));
    const opening = again
      ? [{ ...(before ?? { ...played[0]!, camera: null, lookAt: undefined }), at: from, blend: 0 }]
      : [];
    if (again && before) played.push(before);
    played.push(...own);
    return [...opening, ...own].map((cut) => ({ ...cut, at: cut.at + shift }));
  });
}

type Copy = { -readonly [Key in keyof AnimationPlacement]: AnimationPlacement[Key] };

/**
 * Makes one track of each animation track for each stretch. A clip plays in a stretch if it starts there, or if it
 * started earlier on the path. At a jump, each other clip holds the pose that it has reached.
 */
export function animationsAlong(path: Route): AnimationTrack[] {
  const stretches = widened(path.stretches, path);
  return path.story.animations.flatMap((track, part) => {
    const own = track.during ?? ALWAYS;
    /** The latest copy of each clip that has started. */
    const copies = new Map<AnimationPlacement, Copy>();
    return stretches.flatMap((stretch) => {
      const during = placeRange(own, stretch);
      if (!during) return [];
      const { from, to, shift } = stretch;
      const startsHere = ({ at }: AnimationPlacement): boolean => startsIn(Math.max(at, own.from), stretch);
      // After a jump back, a clip that holds its pose stays beneath the later clips that have played since.
      const hasLater = [...copies.keys()].some(({ at }) => at >= from - EPSILON);
      const goesOn = (clip: AnimationPlacement): boolean =>
        copies.has(clip) && clip.at < from && (!hasLater || (clip.loop && placementEnd(clip, 0) > from));

      const placements = track.placements.flatMap((clip, index): Copy[] => {
        if (!startsHere(clip) && !goesOn(clip)) return [];
        const before = copies.get(clip);
        const stopsAt = Math.min(clip.shown?.stopsAt ?? Infinity, to - 2 * EPSILON) + shift;
        const copy = { ...clip, part: index, at: clip.at + shift, shown: { from: during.from, to: Infinity, stopsAt } };
        // An idle clip keeps its phase over a jump.
        if (clip.idle && before && !startsHere(clip)) {
          copy.duration = clip.duration === undefined ? undefined : copy.at + clip.duration - before.at;
          copy.at = before.at;
        }
        if (before) before.shown = { ...before.shown!, to: during.from };
        copies.set(clip, copy);
        return [copy];
      });
      return { ...track, placements, during, part };
    });
  });
}
