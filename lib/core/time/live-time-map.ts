import { NumberBox } from './number-box.js';

export interface Ramp {
  readonly start: number;
  readonly seconds: number;
  readonly from: number;
  readonly to: number;
  /** The change of the logarithm of the speed per second. */
  readonly growth: number;
  /** `elapsedAt(start)`. */
  readonly elapsed: number;
}

/**
 * How long past ramps and transport segments are kept. This is well over any output latency, because the picture looks
 * them up at the time being heard, which is in the past.
 */
const HISTORY_SECONDS = 5;

/** Drops the entries of a log that were superseded more than `HISTORY_SECONDS` before `time`. */
export function prune(log: { readonly start: number }[], time: number): void {
  while (log.length > 1 && log[1]!.start < time - HISTORY_SECONDS) log.shift();
}

/** The entry of a log that applies at `time`. If `time` is before all entries, returns the first. */
export function entryAt<Entry extends { readonly start: number }>(log: readonly Entry[], time: NumberBox): Entry {
  let index = log.length - 1;
  while (index > 0 && log[index]!.start > time.value) index--;
  return log[index]!;
}

/**
 * Live dilation: a map from real time to running time, which the authored map then turns into story time. It is a list
 * of ramps. In each ramp, the logarithm of the dilation changes linearly with real time.
 */
export class LiveTimeMap {
  readonly #ramps: Ramp[];
  readonly #time = new NumberBox();

  constructor(ramps: readonly Ramp[] = [{ start: 0, seconds: 0, from: 1, to: 1, growth: 0, elapsed: 0 }]) {
    this.#ramps = [...ramps];
  }

  get ramps(): readonly Ramp[] {
    return this.#ramps;
  }

  /** Starts a ramp from the dilation at `time` to a new dilation. Calls must come in order of time. */
  set(time: number, dilation: number, rampSeconds: number): void {
    const from = rampSeconds > 0 ? this.dilationAt(time) : dilation;
    const growth = from === dilation ? 0 : Math.log(from / dilation) / rampSeconds;
    this.#ramps.push({ start: time, seconds: rampSeconds, from, to: dilation, growth, elapsed: this.elapsedAt(time) });
    prune(this.#ramps, time);
  }

  dilationAt(time: number): number {
    return this.toDilation(this.#time.load(time)).value;
  }

  /** The running time that has passed by `time`. Only the difference between two results is meaningful. */
  elapsedAt(time: number): number {
    return this.toElapsed(this.#time.load(time)).value;
  }

  toDilation(time: NumberBox): NumberBox {
    const { start, seconds, from, to, growth } = entryAt(this.#ramps, time);
    if (time.value >= start + seconds) time.value = to;
    else time.value = from / Math.exp(growth * Math.max(0, time.value - start));
    return time;
  }

  toElapsed(time: NumberBox): NumberBox {
    const { start, seconds, from, to, growth, elapsed } = entryAt(this.#ramps, time);
    const since = time.value - start;
    const ramped = Math.min(since, seconds);
    const isFlat = since <= 0 || growth === 0;
    time.value =
      elapsed + (isFlat ? since / from : Math.expm1(growth * ramped) / growth / from + (since - ramped) / to);
    return time;
  }

  /** The inverse of `toElapsed`. */
  toRealTime(time: NumberBox): NumberBox {
    let index = this.#ramps.length - 1;
    while (index > 0 && this.#ramps[index]!.elapsed > time.value) index--;
    const { start, seconds, from, to, growth, elapsed } = this.#ramps[index]!;
    const since = time.value - elapsed;
    const wholeRamp = growth === 0 ? 0 : Math.expm1(growth * seconds) / growth / from;
    if (since <= 0 || growth === 0) time.value = start + since * from;
    else
      time.value =
        start + (since < wholeRamp ? Math.log1p(growth * since * from) / growth : seconds + (since - wholeRamp) * to);
    return time;
  }
}
