import { Curve, type CurvePoint } from './curve.js';
import { EPSILON } from './epsilon.js';
import { NumberBox } from './number-box.js';

/** A part of an eased segment has no ease of its own, so it becomes this many straight segments. */
const CHORDS = 64;
/** A trim reads a curve slightly before the cut, so a step that is less than this share of the value is not a real one. */
const LEAST_STEP = 1e-6;

/**
 * The points of a curve's part from `from` to `to`, moved by `shift`. The part has a point at each finite end, unless
 * the curve has no points at all.
 */
export function cutCurve(points: readonly CurvePoint[], from: number, to: number, shift = 0): CurvePoint[] {
  if (points.length === 0) return [];
  const part: CurvePoint[] = [];
  const add = (x: number, y: number, shape: CurvePoint['shape']): void => {
    if (Number.isFinite(x)) part.push({ x: x + shift, y, shape });
  };
  // A point that misses an end by a rounding error is at that end.
  const xOf = ({ x }: CurvePoint): number => {
    if (Math.abs(x - from) <= EPSILON / 2) return from;
    return Math.abs(x - to) <= EPSILON / 2 ? to : x;
  };
  for (let index = -1; index < points.length; index++) {
    const [first, next] = [points[index], points[index + 1]];
    const [firstX, nextX] = [first ? xOf(first) : -Infinity, next ? xOf(next) : Infinity];
    if (firstX > to) break;
    if (nextX <= from && firstX < from) continue;
    const [start, end] = [Math.max(firstX, from), Math.min(nextX, to)];
    if (!first || !next) add(start, (first ?? next)!.y, 'step');
    else if (first.y === next.y || first.shape === 'step') add(start, first.y, first.shape);
    else if (start === firstX && (end === nextX || end === start)) add(start, first.y, first.shape);
    else {
      const curve = new Curve([first, next]);
      const chords = first.shape === 'linear' ? 1 : CHORDS;
      for (let chord = 0; chord < chords + Number(end < nextX); chord++) {
        const x = chord === chords ? end : start + ((end - start) * chord) / chords;
        add(x, curve.toValue(new NumberBox().load(x)).value, 'linear');
      }
    }
  }
  const last = part.at(-1);
  if (!last || last.x < to + shift) add(to, (last ?? points[0]!).y, 'step');
  return part;
}

/**
 * Lays the curves of shots over another curve. Each of `shots` has a point at its start and one at its end. A shot covers
 * those that have started before it. After it, its last value holds until the curve beneath it next changes.
 */
export function overlayCurves(base: readonly CurvePoint[], shots: readonly (readonly CurvePoint[])[]): CurvePoint[] {
  const done: CurvePoint[] = [];
  let rest = base;
  /** Where a held value gives way to the curve beneath it. That is a change even if the two have the same value. */
  let handovers: number[] = [];
  const byStart = [...shots].sort(([a], [b]) => (Math.abs(a!.x - b!.x) > EPSILON ? a!.x - b!.x : 0));
  for (const shot of byStart) {
    const end = shot.at(-1)!;
    for (const point of cutCurve(rest, -Infinity, shot[0]!.x)) done.push(point);
    const beneath = curveFrom(rest, end.x);
    const stepsAtEnd = end.x > shot[0]!.x && isStep(valueBefore(rest, end.x), beneath[0]!.y);
    const changed = stepsAtEnd ? beneath : fromFirstChange(beneath);
    handovers = handovers.filter((x) => x > end.x - EPSILON && x > shot[0]!.x + EPSILON);
    const [handover = Infinity] = handovers;
    const resumed = handover < (changed[0]?.x ?? Infinity) ? curveFrom(rest, Math.max(handover, end.x)) : changed;
    if (resumed[0] && resumed[0].x < handover) handovers.unshift(resumed[0].x);
    rest = [...shot.slice(0, -1), { ...end, shape: 'step' }, ...resumed];
  }
  return [...done, ...rest];
}

function isStep(before: number, after: number): boolean {
  return Math.abs(after - before) > LEAST_STEP * Math.max(1, Math.abs(before));
}

/** The part of a curve from an x on, after any step there. */
function curveFrom(points: readonly CurvePoint[], x: number): CurvePoint[] {
  return cutCurve(points, x, Infinity).filter((point, index, all) => point.x > x || all[index + 1]?.x !== x);
}

/** The value that a curve comes to at an x, before any step there. */
function valueBefore(points: readonly CurvePoint[], x: number): number {
  const near = cutCurve(points, x - EPSILON, x);
  return near.find((point) => point.shape === 'step' || point.x === x)!.y;
}

function fromFirstChange(points: readonly CurvePoint[]): CurvePoint[] {
  const change = points.findIndex(({ y }) => y !== points[0]!.y);
  if (change < 0) return [];
  const before = points[change - 1]!;
  return points.slice(before.shape === 'step' ? change : change - 1);
}
