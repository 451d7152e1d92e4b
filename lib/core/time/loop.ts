import { EPSILON } from './epsilon.js';
import { NumberBox } from './number-box.js';

/** A range [from, to) of running time that repeats. */
export interface Loop {
  /** The start, in seconds. */
  readonly from: number;
  /** The end, in seconds. */
  readonly to: number;
  /** True for the range of a wait, which repeats until the game releases it. Real-time stems do not repeat with it. */
  readonly isWait?: boolean;
  /** True for the range of a wait that has no dialogue in it. */
  readonly isQuiet?: boolean;
}

/** In seconds. A shorter loop would sound as a buzz, and a hidden tab would miss millions of its passes. */
export const SHORTEST_LOOP = 0.001;

const scratch = /* @__PURE__ */ new NumberBox();

/** Whether play from `runningTime` will wrap. Play that starts past a loop runs on to the end. */
export function isLoopAhead(loop: Loop | undefined, runningTime: number): loop is Loop {
  return loop !== undefined && runningTime <= loop.to + EPSILON;
}

/** Wraps `time`, a running time as it would be with no loop, into the loop. It returns the number of wraps. */
export function wrap(loop: Loop | undefined, time: NumberBox): number {
  if (!loop) return 0;
  const wraps = Math.max(0, Math.floor((time.value + EPSILON - loop.from) / (loop.to - loop.from)));
  time.value -= wraps * (loop.to - loop.from);
  return wraps;
}

/** The number of wraps so far. `unwrapped` is the running time that play would have reached with no loop. */
export function countWraps(loop: Loop, unwrapped: number): number {
  return wrap(loop, scratch.load(unwrapped));
}

/** The total running time that the loop's wraps have jumped back. `unwrapped` is as in `countWraps`. */
export function rewoundBy(loop: Loop | undefined, unwrapped: number): number {
  return loop ? countWraps(loop, unwrapped) * (loop.to - loop.from) : 0;
}
