/** A time during which the page's main thread does nothing. */
export interface InjectedStall {
  /** When the stall starts, in milliseconds after the picture has started. */
  readonly atMs: number;
  /** How long the stall lasts, in milliseconds. */
  readonly lengthMs: number;
}

/**
 * The ranges of the stalls' lengths, used in turn. In bypass, the picture loses only the part of a frame beyond 1/3 s,
 * so the long stalls cause drift and the short ones do not.
 */
const LENGTHS_MS = [
  [550, 850],
  [60, 250],
] as const;
const BETWEEN_MS = [1200, 2400] as const;

/** An endless series of stalls, the same for the same seed. The first comes within `firstByMs`. */
export function* seededStalls(seed: number, firstByMs: number): Generator<InjectedStall, never> {
  let state = seed;
  /** A random whole number in a range. It uses Mulberry32, which gives unrelated numbers even for similar seeds. */
  const between = ([least, most]: readonly [number, number]): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.round(least + (((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * (most - least));
  };
  let atMs = between([firstByMs / 2, firstByMs]);
  for (let count = 0; ; count++) {
    const lengthMs = between(LENGTHS_MS[count % LENGTHS_MS.length]!);
    yield { atMs, lengthMs };
    atMs += lengthMs + between(BETWEEN_MS);
  }
}

/** The stalls that fit in a play of some length, with time left after the last to see its effect. */
export function stallsFor(seed: number, runningSeconds: number): InjectedStall[] {
  const stalls: InjectedStall[] = [];
  for (const stall of seededStalls(seed, Math.min(BETWEEN_MS[1], runningSeconds * 250))) {
    if (stall.atMs + stall.lengthMs + 200 > runningSeconds * 1000) break;
    stalls.push(stall);
  }
  return stalls;
}

let injectedCount = 0;

/** How many injected stalls have come due on this page, to tell them from the stalls of the game itself. */
export function countInjectedStalls(): number {
  return injectedCount;
}

/**
 * Schedules the stalls. Each one blocks the main thread, unless `isWanted` returns false when it is due. Returns a
 * function that cancels the rest.
 */
export function injectStalls(stalls: Iterator<InjectedStall>, isWanted: () => boolean): () => void {
  const startMs = performance.now();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const schedule = (): void => {
    const next = stalls.next();
    if (next.done) return;
    const { atMs, lengthMs } = next.value;
    timer = setTimeout(
      () => {
        const endMs = performance.now() + (isWanted() ? lengthMs : 0);
        while (performance.now() < endMs);
        injectedCount++;
        schedule();
      },
      startMs + atMs - performance.now(),
    );
  };
  schedule();
  return () => clearTimeout(timer);
}
