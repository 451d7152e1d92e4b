import { MAX_DILATION, MIN_DILATION, type Warning } from '../../core/index.js';
import type { SavedPlay } from '../saving/snapshot.js';

/** A live dilation at `value`, which reaches `target` in `ramp` real seconds. With no ramp, it is at `target`. */
export type LiveDilation = SavedPlay['dilation'];

export const UNDILATED: LiveDilation = { value: 1, target: 1, ramp: 0 };

/** Applies `setDilation` between plays. No time passes then, so the new ramp starts where the one before did. */
export function rampTo(before: LiveDilation, target: number, ramp: number): LiveDilation {
  return { value: before.ramp > 0 ? before.value : before.target, target, ramp };
}

/** The warning for a live dilation that is out of range, or undefined for a valid one. */
export function dilationWarning(value: number): Warning | undefined {
  if (typeof value === 'number' && value >= MIN_DILATION && value <= MAX_DILATION) return undefined;
  const reverse = value < 0 ? ' Reverse play is not supported: seek backwards to scrub.' : '';
  const message = `The live dilation ${String(value)} is not a number from 0.25 to 16, so it is set to 1.${reverse}`;
  return { code: 'bad-dilation', message };
}
