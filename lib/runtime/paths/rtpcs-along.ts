/** Lays out the RTPCs along a path. Keys apply as a property's do, and ducking follows the lines of the path. */
import {
  ALWAYS,
  type CompiledRtpc,
  type CurvePoint,
  cutCurve,
  duckKeys,
  EPSILON,
  type Excerpt,
  overlayCurves,
  placeRange,
  type PropertyTrack,
  startsIn,
  type StoryRange,
  type TimeMap,
} from '../../core/index.js';
import { controlsAlong } from './controls-along.js';
import type { KeyRules } from './key-rules.js';
import { KeysAlong } from './keys-along.js';
import type { Leg, Route } from './legs.js';
import type { LineAlong } from './sound-along.js';

export function rtpcsAlong(path: Route, map: TimeMap, rules: KeyRules, lines: readonly LineAlong[]): CompiledRtpc[] {
  function keysOf({ keys, duck, layers, default: initial }: CompiledRtpc): CurvePoint[] {
    if (duck) {
      const over = new Set(duck.lines);
      const heard = lines.flatMap(({ placed, original }) => (over.has(original) ? placed : []));
      return duckKeys(duck, heard, map);
    }
    if (keys.length === 0) return [];
    const keyed = partsAlong(layers?.own ?? keys, ALWAYS, path.legs, rules).flat();
    // The RTPC has its default in the legs before its keys apply.
    const own: CurvePoint[] = keyed[0]?.x === 0 ? keyed : [{ x: 0, y: initial, shape: 'step' }, ...keyed];
    const shots = (layers?.shots ?? []).flatMap(({ points, picture }) => {
      const window = { from: points[0]!.x, to: points.at(-1)!.x, shift: 0 };
      const legs = path.legs.filter((leg) => shows(leg, picture));
      // The last point may only hold the last key's value to the end of the shot, and is then not a key.
      const isHeld = points.at(-1)!.y === points.at(-2)?.y;
      return partsAlong(isHeld ? points.slice(0, -1) : points, window, legs, rules);
    });
    return overlayCurves(own, shots);
  }
  return path.story.rtpcs.map((rtpc) => ({
    ...rtpc,
    keys: keysOf(rtpc),
    controls: controlsAlong(rtpc.controls, path),
    duck: undefined,
    layers: undefined,
  }));
}

function shows(leg: Leg, picture: StoryRange): boolean {
  return startsIn(picture.from, leg) || placeRange(picture, leg) !== undefined;
}

/** The part of a curve's `window` that each of some legs plays, in the path's time. */
function partsAlong(
  points: readonly CurvePoint[],
  window: Excerpt,
  legs: readonly Leg[],
  rules: KeyRules,
): CurvePoint[][] {
  let along: KeysAlong | undefined;
  return legs.flatMap((leg) => {
    const [from, to] = [Math.max(window.from, leg.from), Math.min(window.to, leg.to)];
    // A jump back to a question makes a leg of no length, which plays no key.
    if (from > to + EPSILON || (along && leg.fork && leg.to - leg.from <= EPSILON)) return [];
    // The curve starts afresh in the first of the legs, whatever was jumped over before it.
    const start = along ? leg.from : Math.min(leg.from, window.from);
    along ??= new KeysAlong(trackOf(points), window, rules);
    const makeKeys = along.next({ ...leg, from: start });
    if (!makeKeys) return [];
    const { times, numbers, eases } = makeKeys();
    const keys = Array.from(times, (x, key): CurvePoint => ({ x, y: numbers[key]!, shape: eases[key]! }));
    // A key at a fork's own time belongs to the branch that starts there.
    const end = leg.fork && window.to > leg.to + EPSILON ? to - 2 * EPSILON : to;
    return [cutCurve(keys, from, Math.max(from, end), leg.shift)];
  });
}

function trackOf(points: readonly CurvePoint[]): PropertyTrack {
  return {
    target: '',
    valueType: 'number',
    width: 1,
    times: Float64Array.from(points, ({ x }) => x),
    numbers: Float64Array.from(points, ({ y }) => y),
    states: [],
    closingKeys: points.flatMap(({ isClosing }, key) => (isClosing ? key : [])),
    // Only ducking has keys whose shapes are not eases.
    eases: points.map(({ shape }) => shape) as PropertyTrack['eases'],
  };
}
