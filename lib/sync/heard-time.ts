import { approach, RecentValues } from './recent-values.js';

/** The part of an `AudioContext` that {@link HeardTime} reads. */
export interface DeviceClock {
  /** The end of what has been rendered, in seconds. */
  readonly currentTime: number;
  /** Time is heard only while this is `running`. */
  readonly state: string;
  /** The browser's own buffer, in seconds. */
  readonly baseLatency?: number;
  /** From the browser to the ear, in seconds. */
  readonly outputLatency?: number;
  /** A context time, and the page time at which it was heard. */
  getOutputTimestamp?(): Partial<Record<'contextTime' | 'performanceTime', number>>;
}

/** Settings for {@link HeardTime}. */
export interface HeardTimeOptions {
  /** The page clock, in milliseconds. By default, `performance.now`. */
  readonly now?: () => number;
}

declare const performance: { now(): number };

const OFFSETS_KEPT = 15;
/** No device is further behind than this; a value that says so is broken. */
const LONGEST_LATENCY = 3;
const LONGEST_BUFFER = 0.2;
const LEAST_PACE = 0.01;
/** Slack for two clocks that are read one after the other, and for rounded page times. */
const READING_SLACK = 0.05;
/** How long past its latency a device may take to give its first stamp, before it is taken to have none. */
const STAMP_WAIT = 0.1;
/** After this long without a reading, one stamp is better evidence than all the old ones. */
const STALE_AFTER = 0.1;

/** An offset taken from a true stamp is good to a fraction of a millisecond. */
const STAMPED = { leastStep: 0.001, halfLife: 0.06 };
/** One that pairs a context time with the present is off by up to a device buffer. */
const PAIRED = { leastStep: 0.025, halfLife: 0.5 };

/**
 * Tells which context time is reaching the ear at a page time.
 *
 * `currentTime` runs ahead of the ear by 25 to 800 ms, and moves in steps. So this follows the offset between the
 * page clock and the output stamps instead: a median takes out their noise, and a real step, such as an underrun or
 * a change of headphones, restarts the median. Call {@link at} every frame.
 */
export class HeardTime {
  readonly #context: DeviceClock;
  readonly #now: () => number;
  /** Heard time minus page time, in seconds. */
  readonly #offsets = new RecentValues(OFFSETS_KEPT);
  /** How much the offset changes between readings, which outlives a step. */
  readonly #noise = new RecentValues(OFFSETS_KEPT);
  #kind = STAMPED;
  #offset = 0;
  #lastOffset = 0;
  #wasStray = false;
  #startedFrom = 0;
  #currentTime = 0;
  #stampedTime = 0;
  #buffer = 0;
  #readAt = 0;
  #reported = 0;
  #answer = 0;
  #answeredMs = -Infinity;

  constructor(context: DeviceClock, { now = () => performance.now() }: HeardTimeOptions = {}) {
    this.#context = context;
    this.#now = now;
  }

  /** The context time last reported as heard, with nothing filled in since. @internal */
  get reported(): number {
    return this.#reported;
  }

  /** Whether the last answer was held, because a device that is still playing has stepped back behind it. @internal */
  isCatchingUp = false;

  /**
   * The context time heard at a page time near the present, or undefined while the device is stopped or starting.
   * It never decreases as `ms` increases.
   */
  at(ms: number): number | undefined {
    if (this.#context.state !== 'running') {
      this.isCatchingUp = false;
      this.#offsets.clear();
      this.#startedFrom = this.#context.currentTime;
      return undefined;
    }
    const now = this.#now() / 1000;
    this.#read(now);
    if (this.#offsets.count === 0 || !Number.isFinite(ms)) return undefined;

    // What has not been rendered cannot be heard: a frozen device holds the answer instead of running away.
    const limit = this.#currentTime + (this.#kind === PAIRED ? this.#buffer : 0) + Math.max(0, ms / 1000 - now);
    const heard = Math.min(ms / 1000 + this.#offset, limit);
    if (ms < this.#answeredMs) return Math.min(heard, this.#answer);
    // An answer about the future is a guess, and must not become a floor for the present.
    if (ms / 1000 > now + READING_SLACK) return Math.max(heard, this.#answer);
    this.#answeredMs = ms;
    this.isCatchingUp = ms / 1000 + this.#offset < this.#answer;
    return (this.#answer = Math.max(heard, this.#answer));
  }

  /** Takes one offset each time the device has moved. */
  #read(now: number): void {
    const context = this.#context;
    if (!(context.currentTime > this.#currentTime)) return;
    const stamp = context.getOutputTimestamp?.();
    const { currentTime } = context;
    const contextTime = stamp?.contextTime ?? 0;
    // A stamp that stands still, or counts in some other unit, says nothing of the device.
    const keepsPace = contextTime - this.#stampedTime > LEAST_PACE * (currentTime - this.#currentTime);
    this.#stampedTime = contextTime;
    this.#buffer = Math.min(currentTime - this.#currentTime, LONGEST_BUFFER);
    this.#currentTime = currentTime;

    const output = plausibleLatency(context.outputLatency);
    const base = plausibleLatency(context.baseLatency);
    // Until the first sample has reached the ear, Chromium's stamps are wrong by up to the whole latency.
    const audibleFor = currentTime - this.#startedFrom - output - base;
    if (audibleFor <= 0) return;

    const age = now - (stamp?.performanceTime ?? 0) / 1000;
    const latency = currentTime - (contextTime + age);
    // Firefox subtracts the latency from both halves of the stamp, so its context time belongs with the present.
    const isShifted =
      output > 0 && Math.abs(currentTime - output - contextTime) < 1e-4 && Math.abs(age - output) < 0.005;
    const isUsable =
      keepsPace &&
      age < now &&
      Math.abs(age) < LONGEST_LATENCY &&
      latency > -READING_SLACK &&
      latency < LONGEST_LATENCY;

    if (isUsable && !isShifted) this.#add(contextTime, now - age, STAMPED, now);
    else if (isShifted) this.#add(contextTime, now, PAIRED, now);
    else if (this.#kind === STAMPED && this.#offsets.count > 0 && now - this.#readAt < 1)
      return; // one bad stamp
    else if (!stamp || audibleFor > base + STAMP_WAIT) this.#add(currentTime - output - base, now, PAIRED, now);
  }

  #add(heard: number, pageTime: number, kind: typeof STAMPED, now: number): void {
    const offsets = this.#offsets;
    const offset = heard - pageTime;
    const seconds = now - this.#readAt;
    if (kind !== this.#kind) offsets.clear();
    if (offsets.count > 0) {
      const leastStep = Math.max(kind.leastStep, 4 * this.#noise.quantile(0.5));
      const error = offset - offsets.quantile(0.5);
      const change = Math.abs(offset - this.#lastOffset);
      const isStray = Math.abs(error) > leastStep;
      // A large loss is believed at once: if it is wrong, the picture only holds for a frame.
      const isStep =
        isStray && (seconds > STALE_AFTER || error < -4 * leastStep || (this.#wasStray && change < leastStep));
      if (isStep) offsets.clear();
      else this.#noise.add(change);
      this.#wasStray = isStray && !isStep;
    }

    offsets.add(offset);
    const median = offsets.quantile(0.5);
    this.#offset = offsets.isFull ? approach(this.#offset, median, seconds, kind.halfLife) : median;
    this.#kind = kind;
    this.#lastOffset = offset;
    this.#reported = heard;
    this.#readAt = now;
  }
}

function plausibleLatency(seconds: number | undefined): number {
  return seconds !== undefined && seconds > 0 && seconds < LONGEST_LATENCY ? seconds : 0;
}
