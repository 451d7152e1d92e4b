import { NumberBox } from './number-box.js';

/** Maps progress from 0 to 1 onto a blend from 0 to 1. Some overshoot on the way. */
export type Ease = (progress: number) => number;

/** The control points of a cubic Bezier ease, as in CSS: x1, y1, x2, y2. */
export type BezierPoints = readonly [number, number, number, number];

/** An ease for the frame loop, which must not allocate. */
export type EaseInPlace = (progress: NumberBox) => void;

/** With this constant, the ease `back` overshoots by a tenth. */
const BACK_PULL = 1.70158;

// Powers are written as multiplications, because `**` is many times slower.
const FAMILIES = {
  sine: (x) => void (x.value = 1 - Math.cos((x.value * Math.PI) / 2)),
  quad: (x) => void (x.value *= x.value),
  cubic: (x) => void (x.value *= x.value * x.value),
  quart: (x) => void (x.value *= x.value * x.value * x.value),
  quint: (x) => void (x.value *= x.value * x.value * x.value * x.value),
  expo: (x) => void (x.value = (2 ** (10 * x.value) - 1) / 1023),
  circ: (x) => void (x.value = 1 - Math.sqrt(1 - x.value * x.value)),
  back: (x) => void (x.value *= x.value * ((BACK_PULL + 1) * x.value - BACK_PULL)),
  elastic: elasticIn,
  bounce: bounceIn,
} satisfies Record<string, EaseInPlace>;

const CSS_EASES = {
  ease: [0.25, 0.1, 0.25, 1],
  'ease-in': [0.42, 0, 1, 1],
  'ease-out': [0, 0, 0.58, 1],
  'ease-in-out': [0.42, 0, 0.58, 1],
} satisfies Record<string, BezierPoints>;

const DIRECTIONS = ['in', 'out', 'in-out'] as const;

/** The name of an ease: `step`, `linear`, one of CSS's four, or a family and a direction such as `cubic-in-out`. */
export type EaseName =
  'step' | 'linear' | keyof typeof CSS_EASES | `${keyof typeof FAMILIES}-${(typeof DIRECTIONS)[number]}`;

/** Every ease that has a name. */
export const EASE_NAMES = [
  'step',
  'linear',
  ...Object.keys(CSS_EASES),
  ...Object.keys(FAMILIES).flatMap((family) => DIRECTIONS.map((direction) => `${family}-${direction}`)),
] as EaseName[];

export const linear: Ease = (x) => x;

/** Holds the first value until the very end. */
export const step: Ease = (x) => (x < 1 ? 0 : 1);

const named = new Map<EaseName, EaseInPlace>([
  ['linear', () => undefined],
  ['step', (x) => void (x.value = x.value < 1 ? 0 : 1)],
]);

/** The function for a named or Bezier ease. */
export function createEase(ease: EaseName | BezierPoints): Ease {
  if (ease === 'linear') return linear;
  if (ease === 'step') return step;
  const apply = easeInPlace(ease);
  const box = new NumberBox();
  return (progress) => {
    apply(box.load(progress));
    return box.value;
  };
}

export function easeInPlace(ease: EaseName | BezierPoints): EaseInPlace {
  if (typeof ease !== 'string') return cubicBezier(ease);
  if (!named.has(ease))
    named.set(ease, ease in CSS_EASES ? cubicBezier(CSS_EASES[ease as keyof typeof CSS_EASES]) : ofFamily(ease));
  return named.get(ease)!;
}

/**
 * Builds an ease from its family's `in` curve. `out` is that curve rotated about its middle, and `in-out` joins both.
 */
function ofFamily(name: EaseName): EaseInPlace {
  const easeIn = FAMILIES[name.slice(0, name.indexOf('-')) as keyof typeof FAMILIES];
  if (name.endsWith('-in')) return easeIn;
  const halves = name.endsWith('-in-out') ? 2 : 1;
  return (x) => {
    const isOut = halves === 1 || x.value >= 0.5;
    x.value = halves * (isOut ? 1 - x.value : x.value);
    easeIn(x);
    x.value = isOut ? 1 - x.value / halves : x.value / halves;
  };
}

/** An oscillation with a period of 0.3, whose amplitude grows as `expo` does. */
function elasticIn(x: NumberBox): void {
  const swing = Math.cos(((1 - x.value) * 2 * Math.PI) / 0.3);
  FAMILIES.expo(x);
  x.value *= swing;
}

/** A ball dropped from height 1 that keeps half its speed at each of three bounces, run backwards. */
function bounceIn(x: NumberBox): void {
  let time = (1 - x.value) * 2.75; // in units of the first fall; the bounces add 1, 1/2 and 1/4
  let speed = 1;
  while (time > speed && speed > 1 / 8) {
    time -= speed * 1.5;
    speed /= 2;
  }
  x.value = speed * speed - time * time;
}

function bezierAt(t: number, first: number, second: number): number {
  return t * (3 * first + t * (3 * second - 6 * first + t * (1 + 3 * first - 3 * second)));
}

/**
 * Makes an ease that solves the curve for x by Newton's method, and gives the y there. The curve may be vertical, so a
 * step that leaves the range [low, high] is replaced by bisection.
 */
function cubicBezier([x1, y1, x2, y2]: BezierPoints): EaseInPlace {
  return (x) => {
    let low = 0;
    let high = 1;
    let t = x.value;
    for (let round = 0; round < 60; round++) {
      const error = bezierAt(t, x1, x2) - x.value;
      if (Math.abs(error) < 1e-13) break;
      if (error > 0) high = t;
      else low = t;
      t -= error / (3 * x1 + t * (6 * x2 - 12 * x1 + t * (3 + 9 * x1 - 9 * x2)));
      if (!(t > low && t < high)) t = (low + high) / 2;
    }
    x.value = bezierAt(t, y1, y2);
  };
}
