import { isSame } from '../../compiler/index.js';
import type { BezierPoints } from '../../core/index.js';
import { fitKeys } from './fit-keys-to-curve.js';
import { blendInOklab, blendStraight, solveAsTheatre } from './interpolation.js';
import type { PropRemarks } from './prop-remarks.js';
import type { Keyframe } from './read-keyframes.js';

/** A list of numbers is a colour. */
export type Value = number | number[] | boolean | string;

/** The keyframes that become one track. */
export interface Channel {
  readonly target: string;
  readonly keyframes: readonly Keyframe<Value>[];
  /** Whether the values are alpha, which Theatre.js clamps to the range 0 to 1 even if the curve overshoots. */
  readonly isAlpha?: boolean;
}

export interface Key {
  at: number;
  value: Value;
  ease?: 'step' | [number, number, number, number];
}

/**
 * The allowed error, as a fraction of the value's range between two keyframes. It is checked only at sample points, and
 * this keeps the error between those points under 0.1 %.
 */
const TOLERANCE = 5e-4;
/** Oklab's matrices invert each other only to about this precision. */
const COLOR_NOISE = 2e-6;
/** The limit for a whole sheet, which is enough for some thousands of fades between colours. */
const MOST_FITTED_KEYS = 100_000;

/** Turns the keyframes of a sheet's props into keys. */
export class KeyMaker {
  #fittedKeys = 0;

  constructor(
    private readonly duration: number,
    private readonly propRemarks: PropRemarks,
  ) {}

  /**
   * Converts a channel's keyframes to keys that play as Theatre.js does. Theatre.js does not sort keyframes, and always
   * moves towards the first one in the list that is still ahead. So only the later part of a curve may be played. The
   * same happens to a curve that starts before 0.
   */
  keysOf(channel: Channel): Key[] {
    const { keyframes } = channel;
    const keys: Key[] = [];
    const put = (key: Key): void => {
      const last = keys.at(-1);
      if (last?.at === key.at && isSame(last.value, key.value)) keys.pop();
      keys.push(key);
    };

    const first = keyframes[0]!;
    let reached = Math.max(0, first.position);
    if (first.position > 0) put({ at: reached, value: first.value });
    for (let index = 1; index < keyframes.length; index++) {
      const [left, right] = [keyframes[index - 1]!, keyframes[index]!];
      if (right.position <= reached) continue;
      this.#between(left, right, reached, channel).forEach(put);
      reached = right.position;
    }
    put({ at: reached, value: keyframes.at(-1)!.value });
    return keys;
  }

  #between(left: Keyframe<Value>, right: Keyframe<Value>, at: number, channel: Channel): Key[] {
    const { value, curve } = left;
    const end = { at: right.position, value: right.value };
    if (typeof value === 'string' || typeof value === 'boolean') return [{ at, value }];
    if (!curve) return [{ at, value, ease: 'step' }];
    if (isSame(value, right.value)) return [{ at, value }, end];

    const [x1, y1, x2, y2] = curve;
    const isStraight = x1 === y1 && x2 === y2;
    const isEase = isStraight || (x1 === clamp(x1) && x2 === clamp(x2));
    const plain: Key = isStraight ? { at, value } : { at, value, ease: [clamp(x1), y1, clamp(x2), y2] };
    if (!isEase) this.propRemarks.add('erratic', channel.target);
    const mayClip = channel.isAlpha && (y1 !== clamp(y1) || y2 !== clamp(y2));
    if (isEase && !mayClip && typeof value === 'number' && at === left.position) return [plain, end];
    return [...(this.#fit(left, right, curve, at, channel) ?? [plain]), end];
  }

  #fit(
    left: Keyframe<Value>,
    right: Keyframe<Value>,
    curve: BezierPoints,
    at: number,
    { target, isAlpha }: Channel,
  ): Key[] | undefined {
    if (this.#fittedKeys >= MOST_FITTED_KEYS) {
      this.propRemarks.add('unfitted', target);
      return undefined;
    }
    const isColor = Array.isArray(left.value);
    const [from, to] = [[left.value].flat(), [right.value].flat()] as [number[], number[]];
    const blend = (isColor ? blendInOklab : blendStraight)(from, to);
    const valueAt = (time: number): number[] => {
      const value = blend(solveAsTheatre(curve, (time - left.position) / (right.position - left.position)));
      return isAlpha ? value.map(clamp) : value;
    };

    const first = { at, value: at === left.position ? from : valueAt(at) };
    // The range is measured only up to the end of the sequence, because the rest of the curve is not played.
    const range = rangeOf(valueAt, at, at < this.duration ? Math.min(right.position, this.duration) : right.position);
    const tolerance = Math.max(TOLERANCE * range, isColor ? COLOR_NOISE : Number.MIN_VALUE);
    const { keys, isClose } = fitKeys(valueAt, first, { at: right.position, value: to }, tolerance);
    this.#fittedKeys += keys.length;

    const isFinite = keys.every(({ value, ease = [] }) => [...value, ...ease].every(Number.isFinite));
    if (!isClose || !isFinite) this.propRemarks.add('erratic', target);
    if (!isFinite) return undefined;
    return keys.map(({ at, value, ease }) => ({
      at,
      value: isColor ? [...value] : value[0]!,
      ...(ease && { ease: [...ease] }),
    }));
  }
}

export function clamp(share: number): number {
  return Math.min(1, Math.max(0, share));
}

/** Estimates the range of the component that moves most, from a few samples. */
function rangeOf(valueAt: (time: number) => number[], from: number, to: number): number {
  const values = [0, 0.25, 0.5, 0.75, 1].map((progress) => valueAt(from + (to - from) * progress));
  const parts = values[0]!.map((_, index) => values.map((value) => value[index]!));
  return Math.max(...parts.map((part) => Math.max(...part) - Math.min(...part)));
}
