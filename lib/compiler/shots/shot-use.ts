import { type Cast, EPSILON, type Excerpt, startsIn, type StoryRange } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { ShotClip } from '../tracks/sequence.js';

/** The part of a shot that one clip shows, in the shot's own time. */
export interface ShotUse extends Excerpt {
  /** Whether the shot plays to its own end. What is at that very time then belongs to it. */
  readonly showsEnd: boolean;
  readonly casts: readonly Cast[];
}

export function useOf({ src, at, end, offset, cast }: ShotClip, compilation: Compilation): ShotUse {
  const { duration, hasDuration } = compilation.shot(src);
  const to = Math.max(offset, Math.min(offset + end - at, hasDuration ? duration : Infinity));
  return { from: offset, to, shift: at - offset, showsEnd: to >= duration - EPSILON, casts: cast ? [cast] : [] };
}

/** Whether something at a time of the shot belongs to this use of it. */
export function isShown(time: number, use: ShotUse): boolean {
  return startsIn(time, use) || (use.showsEnd && Math.abs(time - use.to) <= EPSILON);
}

export function clamp(time: number, { from, to }: StoryRange): number {
  return Math.max(from, Math.min(to, time));
}
