import { searchFor } from './binary-search.js';
import { type BezierPoints, createEase, type Ease, type EaseName } from './ease.js';
import { EPSILON } from './epsilon.js';
import type { NumberBox } from './number-box.js';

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

/** One point of a curve. Its `shape` is that of the segment to the next point. */
export interface CurvePoint {
  readonly x: number;
  readonly y: number;
  readonly shape: Shape | EaseName | BezierPoints;
  /** For a key of an RTPC: whether its time is written as an end, as in a property track's `closingKeys`. */
  readonly isClosing?: boolean;
}

/** Each shape is sampled into a table with this many steps, because calling its function would allocate. */
const TABLE_STEPS = 1024;
const tables = new Map<string, Float64Array>();

function tableOf(shape: CurvePoint['shape']): Float64Array {
  const key = String(shape);
  if (!tables.has(key)) {
    const named = key in SHAPES ? SHAPES[key as Shape] : (shape as EaseName | BezierPoints);
    const ease = typeof named === 'function' ? named : createEase(named);
    tables.set(
      key,
      new Float64Array(TABLE_STEPS + 1).map((_, index) => (named === 'step' ? 0 : ease(index / TABLE_STEPS))),
    );
  }
  return tables.get(key)!;
}

/** A function through one or more points in order of x. Outside them, the first and the last value hold. */
export class Curve {
  readonly #xs: Float64Array;
  readonly #ys: Float64Array;
  readonly #tables: readonly Float64Array[];

  constructor(points: readonly CurvePoint[]) {
    this.#xs = Float64Array.from(points, (point) => point.x);
    this.#ys = Float64Array.from(points, (point) => point.y);
    this.#tables = points.map(({ shape }) => tableOf(shape));
  }

  /** Converts an x to the curve's y. */
  toValue(box: NumberBox): NumberBox {
    const xs = this.#xs;
    const ys = this.#ys;
    const x = box.value;
    box.value += EPSILON;
    const index = Math.max(0, searchFor(xs, box));
    box.value = ys[index]!;
    if (index === xs.length - 1 || x <= xs[index]!) return box;

    const table = this.#tables[index]!;
    const place = (TABLE_STEPS * (x - xs[index]!)) / (xs[index + 1]! - xs[index]!);
    const entry = Math.min(TABLE_STEPS - 1, place | 0);
    box.value +=
      (ys[index + 1]! - ys[index]!) * (table[entry]! + (table[entry + 1]! - table[entry]!) * (place - entry));
    return box;
  }
}
