/** A character, as the game holds it. */
export interface Robot {
  /** The fidgeting that goes on under any clip, as a function of the game's time in seconds. */
  fidget(seconds: number): void;
}

const BLINK_SECONDS = 0.16;

/** How shut the eyes are, from 0 to 1, for one blink in each period. */
export function blink(seconds: number, period: number): number {
  const sinceStart = (seconds % period) - (period - BLINK_SECONDS);
  return sinceStart > 0 ? Math.sin((Math.PI * sinceStart) / BLINK_SECONDS) : 0;
}
