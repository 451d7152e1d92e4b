import { rampIntegral, rampLength } from './time-map.js';

interface Ramp {
  readonly start: number;
  readonly seconds: number;
  readonly from: number;
  readonly to: number;
  /** `elapsedAt(start)`. */
  readonly elapsed: number;
}

/** How far back a log is kept: well over any output latency, since the picture reads it at the time being heard. */
export const HISTORY_SECONDS = 5;

/** Drops the entries of a log that were superseded more than `HISTORY_SECONDS` before `time`. */
export function prune(log: { readonly start: number }[], time: number): void {
  while (log.length > 1 && log[1]!.start < time - HISTORY_SECONDS) log.shift();
}

/** The entry of a log that is in force at `time`; before them all, the first. */
export function entryAt<Entry extends { readonly start: number }>(log: readonly Entry[], time: number): Entry {
  let index = log.length - 1;
  while (index > 0 && log[index]!.start > time) index--;
  return log[index]!;
}

/**
 * Live dilation: a map from real time to running time, in series with the authored map. It is a log of ramps, each
 * linear in the logarithm of the dilation over real time.
 */
export class LiveMap {
  readonly #ramps: Ramp[] = [{ start: 0, seconds: 0, from: 1, to: 1, elapsed: 0 }];

  /** Heads for `dilation` from wherever the map is at `time`, which must not be before an earlier call's. */
  set(time: number, dilation: number, rampSeconds: number): void {
    const from = rampSeconds > 0 ? this.dilationAt(time) : dilation;
    this.#ramps.push({ start: time, seconds: rampSeconds, from, to: dilation, elapsed: this.elapsedAt(time) });
    prune(this.#ramps, time);
  }

  dilationAt(time: number): number {
    const { start, seconds, from, to } = entryAt(this.#ramps, time);
    if (time < start) return from;
    return time >= start + seconds ? to : from * (to / from) ** ((time - start) / seconds);
  }

  /** The running time that has passed by `time`. Only differences mean anything. */
  elapsedAt(time: number): number {
    const { start, seconds, from, to, elapsed } = entryAt(this.#ramps, time);
    const since = time - start;
    if (since <= 0 || from === to) return elapsed + since / from;
    const ramped = Math.min(since, seconds);
    return elapsed + rampIntegral(Math.log(from / to) / seconds, ramped) / from + (since - ramped) / to;
  }

  /** The inverse of `elapsedAt`. */
  timeAt(target: number): number {
    let index = this.#ramps.length - 1;
    while (index > 0 && this.#ramps[index]!.elapsed > target) index--;
    const { start, seconds, from, to, elapsed } = this.#ramps[index]!;
    const area = target - elapsed;
    if (area <= 0 || from === to) return start + area * from;
    const growth = Math.log(from / to) / seconds;
    const ramped = rampIntegral(growth, seconds) / from;
    return start + (area < ramped ? rampLength(growth, area * from) : seconds + (area - ramped) * to);
  }
}
