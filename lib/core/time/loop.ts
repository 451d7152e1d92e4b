import { EPSILON } from './epsilon.js';
import { NumberBox } from './number-box.js';

/** A range [from, to) of running time that repeats. */
export interface Loop {
  readonly from: number;
  readonly to: number;
  /** Set for a range that repeats until the game releases it. Real-time stems play straight on through those. */
  readonly isWait?: boolean;
  /** Set for such a range with no dialogue in it. */
  readonly isQuiet?: boolean;
}

/** A shorter loop than this is a buzz, and a hidden tab would owe millions of its passes. */
export const SHORTEST_LOOP = 0.001;

const scratch = /* @__PURE__ */ new NumberBox();

/** Whether play from `runningTime` will wrap. Play that starts past a loop runs on to the end. */
export function isInReach(loop: Loop | undefined, runningTime: number): loop is Loop {
  return loop !== undefined && runningTime <= loop.to + EPSILON;
}

/** Takes the running time that play would have reached with no loop to the one that it has. Gives the number of wraps. */
export function wrap(loop: Loop | undefined, time: NumberBox): number {
  if (!loop) return 0;
  const wraps = Math.max(0, Math.floor((time.value + EPSILON - loop.from) / (loop.to - loop.from)));
  time.value -= wraps * (loop.to - loop.from);
  return wraps;
}

/** How often play has wrapped by the time it would have reached `unwrapped` with no loop. */
export function countWraps(loop: Loop, unwrapped: number): number {
  return wrap(loop, scratch.load(unwrapped));
}

/** The running time that those wraps took back. */
export function rewoundBy(loop: Loop | undefined, unwrapped: number): number {
  return loop ? countWraps(loop, unwrapped) * (loop.to - loop.from) : 0;
}
