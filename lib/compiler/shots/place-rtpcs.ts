/** Moves a shot's RTPCs into its parent's time. */
import {
  castName,
  type CurvePoint,
  cutCurve,
  EPSILON,
  groupBy,
  overlayCurves,
  type ShotCurve,
  type StoryRange,
} from '../../core/index.js';
import type { Lists } from '../contents.js';
import { compareTimes } from '../times.js';
import { ownKeysOf } from '../tracks/rtpc.js';
import { clamp, isShown, type ShotUse } from './shot-use.js';

type RtpcLists = Pick<Lists, 'rtpcs' | 'rtpcKeys' | 'shotCurves'>;

/** `seen` and `heard` are the parts of the shot that are seen and heard. */
export function placeRtpcs(shot: RtpcLists, seen: ShotUse, heard: ShotUse): RtpcLists {
  const { casts, shift } = seen;
  // Only the RTPC that a stem brings with it is named after a role.
  const cast = (name: string): string => (name.endsWith('.occlusion') ? castName(name, casts) : name);
  const innerCurves = groupBy(shot.shotCurves, ({ rtpc }) => rtpc);
  return {
    rtpcs: shot.rtpcs.map(({ rtpc, path, shotStart = { heard: 0, seen: 0 } }) => {
      const controls = rtpc.controls?.map((control) => ({ ...control, target: castName(control.target, casts) }));
      const placed = { heard: clamp(shotStart.heard, heard) + shift, seen: clamp(shotStart.seen, seen) + shift };
      return { rtpc: { ...rtpc, controls }, path, shotStart: placed };
    }),
    rtpcKeys: shot.rtpcKeys.map((track) => ({ ...track, rtpc: cast(track.rtpc), isInShot: true })),
    shotCurves: [...groupBy(shot.rtpcKeys, ({ rtpc }) => rtpc)].flatMap(([name, tracks]) => {
      const curves = placeCurves(ownKeysOf(name, tracks), innerCurves.get(name) ?? [], seen, heard);
      return curves.map((curve) => ({ ...curve, rtpc: cast(name) }));
    }),
  };
}

/**
 * The curves of one RTPC: that of the shot's `own` keys, and those of its `inner` shots. The curves that start before the
 * trim become one, so that the shot starts with the value that it would have if it had played up to there.
 */
function placeCurves(
  own: readonly CurvePoint[],
  inner: readonly ShotCurve[],
  seen: ShotUse,
  heard: ShotUse,
): ShotCurve[] {
  const place = (points: readonly CurvePoint[], { from, to }: StoryRange, picture: StoryRange): ShotCurve => {
    const end = Math.max(from, Math.min(to, heard.to));
    // A key at the very end of a trim belongs to the part that is cut off.
    const isCut = to > heard.to + EPSILON && !heard.showsEnd;
    const part = cutCurve(points, from, isCut ? Math.max(from, end - 2 * EPSILON) : end, seen.shift);
    return {
      points: [...part.slice(0, -1), { ...part.at(-1)!, x: end + seen.shift }],
      picture: { from: clamp(picture.from, seen) + seen.shift, to: clamp(picture.to, seen) + seen.shift },
    };
  };
  const sorted = [...inner].sort((a, b) => compareTimes(a.points[0]!.x, b.points[0]!.x));
  const early = sorted.flatMap(({ points }) => (points[0]!.x < heard.from - EPSILON ? [points] : []));
  const later = sorted
    .filter(({ points }) => isShown(points[0]!.x, heard))
    .map(({ points, picture }) => place(points, { from: points[0]!.x, to: points.at(-1)!.x }, picture));
  const [base, ...others] = own.length > 0 ? [own, ...early] : early;
  if (!base) return later;
  const to = own.length > 0 ? Infinity : early.reduce((latest, points) => Math.max(latest, points.at(-1)!.x), 0);
  return [place(overlayCurves(base, others), { from: heard.from, to }, seen), ...later];
}
