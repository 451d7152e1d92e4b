/** Maps progress from 0 to 1 onto a blend from 0 to 1. Some overshoot on the way. */
export type Ease = (progress: number) => number;

/** The control points of a cubic Bezier ease, as in CSS: x1, y1, x2, y2. */
export type BezierPoints = readonly [number, number, number, number];

/** With this much pull, `back` overshoots by a tenth. */
const BACK_PULL = 1.70158;

/** A ball dropped from height 1 that keeps half its speed at each of three bounces, run backwards. */
function bounceIn(x: number): number {
  let time = (1 - x) * 2.75; // in units of the first fall; the bounces add 1, 1/2 and 1/4
  let speed = 1;
  while (time > speed && speed > 1 / 8) {
    time -= speed * 1.5;
    speed /= 2;
  }
  return speed * speed - time * time;
}

const FAMILIES = {
  sine: (x) => 1 - Math.cos((x * Math.PI) / 2),
  quad: (x) => x * x,
  cubic: (x) => x ** 3,
  quart: (x) => x ** 4,
  quint: (x) => x ** 5,
  expo: (x) => (2 ** (10 * x) - 1) / 1023,
  circ: (x) => 1 - Math.sqrt(1 - x * x),
  back: (x) => x * x * ((BACK_PULL + 1) * x - BACK_PULL),
  elastic: (x) => ((2 ** (10 * x) - 1) / 1023) * Math.cos(((1 - x) * 2 * Math.PI) / 0.3),
  bounce: bounceIn,
} satisfies Record<string, Ease>;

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

/** The function for a named or Bezier ease. */
export function createEase(ease: EaseName | BezierPoints): Ease {
  if (typeof ease !== 'string') return cubicBezier(ease);
  if (ease === 'linear') return linear;
  if (ease === 'step') return step;
  if (ease in CSS_EASES) return cubicBezier(CSS_EASES[ease as keyof typeof CSS_EASES]);

  const easeIn: Ease = FAMILIES[ease.slice(0, ease.indexOf('-')) as keyof typeof FAMILIES];
  if (ease.endsWith('-in-out')) return (x) => (x < 0.5 ? easeIn(2 * x) / 2 : 1 - easeIn(2 - 2 * x) / 2);
  return ease.endsWith('-in') ? easeIn : (x) => 1 - easeIn(1 - x);
}

function bezierAt(t: number, first: number, second: number): number {
  return t * (3 * first + t * (3 * second - 6 * first + t * (1 + 3 * first - 3 * second)));
}

/** Newton's method, kept inside a shrinking bracket because the curve may be vertical. */
function cubicBezier([x1, y1, x2, y2]: BezierPoints): Ease {
  return (x) => {
    let low = 0;
    let high = 1;
    let t = x;
    for (let round = 0; round < 60; round++) {
      const error = bezierAt(t, x1, x2) - x;
      if (Math.abs(error) < 1e-13) break;
      if (error > 0) high = t;
      else low = t;
      t -= error / (3 * x1 + t * (6 * x2 - 12 * x1 + t * (3 + 9 * x1 - 9 * x2)));
      if (!(t > low && t < high)) t = (low + high) / 2;
    }
    return bezierAt(t, y1, y2);
  };
}
