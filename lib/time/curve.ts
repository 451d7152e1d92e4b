import { type BezierPoints, createEase, type Ease, type EaseName } from './ease.js';
import { EPSILON } from './epsilon.js';
import { lastAtOrBelow } from './search.js';

/** The shapes of an RTPC curve's segments, by the names that sound designers know. */
const SHAPES = {
  constant: 'step',
  linear: 'linear',
  log: 'cubic-out',
  exponential: 'cubic-in',
  s: 'sine-in-out',
  'inverted-s': (x) => (x < 0.5 ? Math.sin(Math.PI * x) / 2 : 1 - Math.sin(Math.PI * x) / 2),
} satisfies Record<string, EaseName | Ease>;

export type Shape = keyof typeof SHAPES;

export const SHAPE_NAMES = Object.keys(SHAPES) as Shape[];

/** Plain data, so that it can be posted to the audio thread. Its shape is that of the way to the next point. */
export interface CurvePoint {
  readonly x: number;
  readonly y: number;
  readonly shape: Shape | EaseName | BezierPoints;
}

/** A function through one or more points in order of x. Outside them, the first and the last value hold. */
export class Curve {
  /** Set this, call `evaluate`, and it is the result: a double that is passed or returned would be allocated. */
  value = 0.5;

  readonly #xs: Float64Array;
  readonly #ys: Float64Array;
  readonly #eases: readonly Ease[];
  #index = 0;

  constructor(points: readonly CurvePoint[]) {
    this.#xs = Float64Array.from(points, (point) => point.x);
    this.#ys = Float64Array.from(points, (point) => point.y);
    this.#eases = points.map(({ shape }) => {
      const ease =
        typeof shape === 'string' && shape in SHAPES ? SHAPES[shape as Shape] : (shape as EaseName | BezierPoints);
      return typeof ease === 'function' ? ease : createEase(ease);
    });
  }

  evaluate(): void {
    const xs = this.#xs;
    const ys = this.#ys;
    const x = this.value;
    const last = xs.length - 1;
    let index = this.#index;
    if ((index > 0 && x + EPSILON < xs[index]!) || (index < last && x + EPSILON >= xs[index + 1]!)) {
      index = this.#index = Math.max(0, lastAtOrBelow(xs, x + EPSILON));
    }
    this.value = ys[index]!;
    if (index === last || x <= xs[index]!) return;
    this.value += (ys[index + 1]! - ys[index]!) * this.#eases[index]!((x - xs[index]!) / (xs[index + 1]! - xs[index]!));
  }
}
