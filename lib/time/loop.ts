import { EPSILON } from './epsilon.js';

/** A range [from, to) of running time that repeats. */
export interface Loop {
  readonly from: number;
  readonly to: number;
}

/** Whether play from `runningTime` will wrap. Play that starts past a loop runs on to the end. */
export function isInReach(loop: Loop | undefined, runningTime: number): loop is Loop {
  return loop !== undefined && runningTime <= loop.to + EPSILON;
}

/** How often play has wrapped by the time it would have reached `unwrapped` with no loop. */
export function countWraps(loop: Loop, unwrapped: number): number {
  return Math.max(0, Math.floor((unwrapped + EPSILON - loop.from) / (loop.to - loop.from)));
}

/** The running time that those wraps took back. */
export function rewoundBy(loop: Loop | undefined, unwrapped: number): number {
  return loop ? countWraps(loop, unwrapped) * (loop.to - loop.from) : 0;
}
