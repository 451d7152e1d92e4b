/** Interpolates between two keyframes as Theatre.js does. */
import { type BezierPoints, decodeChannel, encodeChannel } from '../../core/index.js';

/** Gives the first value at 0 and the second at 1, and goes beyond them for a curve that overshoots. */
export type Blend = (share: number) => number[];

/** Theatre.js's solver stops within this distance in x, or after this many steps of Newton's method. */
const SOLVED = 1e-6;
const NEWTON_STEPS = 8;
const HALVINGS = 60;

/**
 * Solves a curve as Theatre.js does. If a handle's x is outside 0 to 1, the curve may double back, and the solver's
 * steps then decide which of several values a time has.
 */
export function solveAsTheatre([x1, y1, x2, y2]: BezierPoints, x: number): number {
  let t = x;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const miss = cubic(t, x1, x2) - x;
    if (Math.abs(miss) < SOLVED) return cubic(t, y1, y2);
    const slope = 3 * ((1 - t) ** 2 * x1 + 2 * (1 - t) * t * (x2 - x1) + t * t * (1 - x2));
    if (Math.abs(slope) < SOLVED) break;
    t -= miss / slope;
  }
  let [low, high] = [0, 1];
  t = x;
  for (let step = 0; step < HALVINGS; step++) {
    const miss = cubic(t, x1, x2) - x;
    if (Math.abs(miss) < SOLVED) break;
    if (miss < 0) low = t;
    else high = t;
    t = (low + high) / 2;
  }
  return cubic(t, y1, y2);
}

/** One coordinate of a Bezier curve from 0 to 1. */
export function cubic(t: number, first: number, second: number): number {
  return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

export function blendStraight(from: readonly number[], to: readonly number[]): Blend {
  return (share) => from.map((start, index) => start + (to[index]! - start) * share);
}

/** Oklab's matrices between linear sRGB and the responses of the eye's cones. */
const TO_CONES = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const FROM_CONES = [
  [4.0767416621, -3.3077115913, 0.2309699292],
  [-1.2684380046, 2.6097574011, -0.3413193965],
  [-0.0041960863, -0.7034186147, 1.707614701],
];

/**
 * Blends two sRGB colours in the Oklab colour space. Oklab is a linear transform of the cube roots of the cone
 * responses, so blending those roots gives the same result without converting to L, a and b.
 */
export function blendInOklab(from: readonly number[], to: readonly number[]): Blend {
  const rootsOf = (color: readonly number[]): number[] => multiply(TO_CONES, color.map(decodeChannel)).map(Math.cbrt);
  const roots = blendStraight(rootsOf(from), rootsOf(to));
  return (share) => {
    const cones = roots(share).map((root) => root * root * root);
    return multiply(FROM_CONES, cones).map(encodeChannel);
  };
}

function multiply(matrix: readonly (readonly number[])[], vector: readonly number[]): number[] {
  return matrix.map((row) => row[0]! * vector[0]! + row[1]! * vector[1]! + row[2]! * vector[2]!);
}
