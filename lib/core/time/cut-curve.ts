import { Curve, type CurvePoint } from './curve.js';
import { NumberBox } from './number-box.js';

/** A part of an eased segment has no ease of its own, so it becomes this many straight segments. */
const CHORDS = 64;

/** The points of a curve's part from `from` to `to`, moved by `shift`. The part has a point at each finite end. */
export function cutCurve(points: readonly CurvePoint[], from: number, to: number, shift = 0): CurvePoint[] {
  const part: CurvePoint[] = [];
  const add = (x: number, y: number, shape: CurvePoint['shape']): void => {
    if (Number.isFinite(x)) part.push({ x: x + shift, y, shape });
  };
  for (let index = -1; index < points.length; index++) {
    const [first, next] = [points[index], points[index + 1]];
    const [start, end] = [Math.max(first?.x ?? -Infinity, from), Math.min(next?.x ?? Infinity, to)];
    if (start > end || (start === end && start !== first?.x && start === next?.x)) continue;
    if (!first || !next || first.y === next.y || first.shape === 'step') add(start, (first ?? next)!.y, 'step');
    else if (start === first.x && end === next.x) add(start, first.y, first.shape);
    else {
      const curve = new Curve([first, next]);
      const chords = first.shape === 'linear' ? 1 : CHORDS;
      for (let chord = 0; chord < chords + Number(end < next.x); chord++) {
        const x = start + ((end - start) * chord) / chords;
        add(x, curve.toValue(new NumberBox().load(x)).value, 'linear');
      }
    }
  }
  if (part.length > 0 && part.at(-1)!.x < to + shift) add(to, part.at(-1)!.y, 'step');
  return part;
}
