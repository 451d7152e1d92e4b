import { MAX_DILATION, MIN_DILATION, type Warning } from '../../core/index.js';
import type { DilationRamp } from '../follower/follower.js';

export const UNDILATED: DilationRamp = { value: 1, target: 1, ramp: 0 };

/** The warning for a live dilation that is out of range, or undefined for a valid one. */
export function dilationWarning(value: number): Warning | undefined {
  if (typeof value === 'number' && value >= MIN_DILATION && value <= MAX_DILATION) return undefined;
  const reverse = value < 0 ? ' Reverse play is not supported: seek backwards to scrub.' : '';
  const message = `The live dilation ${String(value)} is not a number from 0.25 to 16, so it is set to 1.${reverse}`;
  return { code: 'bad-dilation', message };
}
