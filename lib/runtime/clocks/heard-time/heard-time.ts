import { isWebKit } from '../browser/webkit.js';
import { type DeviceClock, isBrowserContext, safeClock } from '../device-clock.js';
import { CurrentTimeFilter } from './current-time-filter.js';
import { RecentValues } from './recent-values.js';
import { TimestampFilter } from './timestamp-filter.js';
import { TimestampKind } from './timestamp-kind.js';

/** Settings for {@link HeardTime}. */
export interface HeardTimeOptions {
  /** The page clock, in milliseconds. By default, `performance.now`. */
  readonly now?: () => number;
}

declare const performance: { now(): number };

/** No device has a longer latency than this, in seconds. A larger value is an error. */
const LONGEST_LATENCY = 3;
const LONGEST_BUFFER = 0.2;
const STEPS_KEPT = 9;
/** A timestamp is used only if it has advanced by at least this fraction of the advance of `currentTime`. */
const LEAST_PACE = 0.01;
/** A tolerance in seconds, because the two clocks are read one after the other, and page times are rounded. */
const READING_SLACK = 0.05;
/** If a device gives no timestamp within its latency plus this many seconds, it is assumed to have none. */
const STAMP_WAIT = 0.1;
/** A change of the reported latency under this many seconds is noise, so it is smoothed instead of applied at once. */
const LEAST_LATENCY_STEP = 0.002;

/**
 * Tells which context time is reaching the ear at a page time.
 *
 * `currentTime` runs ahead of the ear by 25 to 800 ms, and moves in steps. This class follows the offset between
 * the page clock and the output timestamps instead. It smooths their noise, but follows real steps, such as an underrun
 * or a change of headphones. Call {@link at} every frame.
 */
export class HeardTime {
  /** Whether `at` repeated its last answer, because the latency of a playing device has grown. */
  isCatchingUp = false;
  /** The context time that the device last reported as heard, with no extrapolation. */
  reported = 0;

  readonly #context: DeviceClock;
  readonly #now: () => number;
  readonly #timestampKind: TimestampKind;
  readonly #timestampFilter = new TimestampFilter();
  readonly #currentTimeFilter = new CurrentTimeFilter();
  #filter: TimestampFilter | CurrentTimeFilter = this.#timestampFilter;
  /** The part of the latency that is kept out of the filter, so that a change in it takes effect at once. */
  #latency = 0;
  #startedFrom = 0;
  #currentTime = 0;
  #stampedTime = 0;
  /** The last few steps of `currentTime`. A long frame makes one longer than the device's buffer. */
  readonly #steps = new RecentValues(STEPS_KEPT);
  #readAt = 0;
  #answer = 0;
  #answeredMs = -Infinity;

  constructor(context: DeviceClock, { now = () => performance.now() }: HeardTimeOptions = {}) {
    this.#context = safeClock(context);
    this.#now = now;
    this.#timestampKind = new TimestampKind(isBrowserContext(context) && isWebKit());
  }

  /**
   * The context time heard at a page time near the present, or undefined while the device is stopped or starting.
   * It never decreases as `ms` increases.
   */
  at(ms: number): number | undefined {
    if (this.#context.state !== 'running') {
      this.isCatchingUp = false;
      this.#filter.clear();
      this.#startedFrom = this.#context.currentTime;
      return undefined;
    }
    const now = this.#now() / 1000;
    this.#read(now);
    if (this.#filter.value === undefined || !Number.isFinite(ms)) return undefined;
    const estimate = ms / 1000 + this.#filter.value - this.#latency;
    const answer = this.#bound(estimate, ms, now, this.#currentTime);
    // Do not store an answer about the past or the future. Later answers may not be lower than the stored one, and the
    // future is only a guess.
    if (ms < this.#answeredMs || ms / 1000 > now + READING_SLACK) return answer;
    this.#answeredMs = ms;
    this.isCatchingUp = estimate < this.#answer;
    return (this.#answer = answer);
  }

  /** Answers like {@link at} from the readings so far, but takes no new reading and changes nothing. */
  peek(ms: number): number | undefined {
    const { state, currentTime } = this.#context;
    if (state !== 'running' || this.#filter.value === undefined || !Number.isFinite(ms)) return undefined;
    return this.#bound(ms / 1000 + this.#filter.value - this.#latency, ms, this.#now() / 1000, currentTime);
  }

  /** Clamps an estimate, so that it does not pass the rendered audio, and so that a later `ms` never gives less. */
  #bound(estimate: number, ms: number, now: number, currentTime: number): number {
    // What has not been rendered cannot be heard, so the answer stands still while the device is frozen.
    // If the reported latency is less than a step of `currentTime`, the answer has to pass `currentTime` to move evenly.
    const unreported =
      this.#filter === this.#currentTimeFilter ? Math.max(0, this.#steps.quantile(0.2) - this.#latency) : 0;
    const limit = currentTime + unreported + Math.max(0, ms / 1000 - now);
    const heard = Math.min(estimate, limit);
    return ms < this.#answeredMs ? Math.min(heard, this.#answer) : Math.max(heard, this.#answer);
  }

  /** Adds one reading to the filter each time that the device has moved. */
  #read(now: number): void {
    const context = this.#context;
    if (!(context.currentTime > this.#currentTime)) return;
    const stamp = context.getOutputTimestamp?.();
    const { currentTime } = context;
    const contextTime = stamp?.contextTime ?? 0;
    // A timestamp that stands still, or counts in some other unit, says nothing of the device.
    const keepsPace = Math.abs(contextTime - this.#stampedTime) > LEAST_PACE * (currentTime - this.#currentTime);
    this.#stampedTime = contextTime;
    this.#steps.add(Math.min(currentTime - this.#currentTime, LONGEST_BUFFER));
    this.#currentTime = currentTime;

    const output = plausibleLatency(context.outputLatency);
    const base = plausibleLatency(context.baseLatency);
    // Until the first sample has reached the ear, Chromium's timestamps are wrong by up to the whole latency.
    const audibleFor = currentTime - this.#startedFrom - output - base;
    if (audibleFor <= 0) return;

    const age = now - (stamp?.performanceTime ?? 0) / 1000;
    const latency = currentTime - (contextTime + age);
    // Firefox subtracts the latency from both fields of the timestamp, so its `contextTime` is what is heard now.
    const isShifted =
      output > 0 && Math.abs(currentTime - output - contextTime) < 1e-4 && Math.abs(age - output) < 0.005;
    // What has been rendered is heard within the latency. A timestamp that claims a later time is on some other clock.
    const isForeign = -age > output + READING_SLACK;
    const isUsable =
      keepsPace &&
      age < now &&
      Math.abs(age) < LONGEST_LATENCY &&
      latency > -READING_SLACK &&
      latency < LONGEST_LATENCY;

    // One bad timestamp among good ones is ignored, and does not cause a change of filter.
    const wasStamped =
      this.#filter === this.#timestampFilter && this.#filter.value !== undefined && now - this.#readAt < 1;
    if (isShifted || isForeign) this.#addCurrentTime(output + base, now);
    else if (isUsable) {
      this.#timestampKind.add(currentTime - contextTime - Math.min(0, age), output);
      this.#latency = this.#timestampKind.isRenderTime ? output : 0;
      this.#add(this.#timestampFilter, contextTime - this.#latency, now - age, now);
    } else if (!wasStamped && (!stamp || audibleFor > base + STAMP_WAIT)) this.#addCurrentTime(output + base, now);
  }

  #addCurrentTime(latency: number, now: number): void {
    if (Math.abs(latency - this.#latency) > LEAST_LATENCY_STEP) this.#latency = latency;
    this.#add(this.#currentTimeFilter, this.#currentTime - latency, now, now);
  }

  #add(filter: TimestampFilter | CurrentTimeFilter, heard: number, pageTime: number, now: number): void {
    if (filter !== this.#filter) filter.clear();
    filter.add(heard + this.#latency - pageTime, now - this.#readAt);
    this.#filter = filter;
    this.reported = heard;
    this.#readAt = now;
  }
}

function plausibleLatency(seconds: number | undefined): number {
  return seconds !== undefined && seconds > 0 && seconds < LONGEST_LATENCY ? seconds : 0;
}
