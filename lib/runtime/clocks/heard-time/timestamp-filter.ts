import { approach, RecentValues } from './recent-values.js';

const OFFSETS_KEPT = 15;
const HALF_LIFE = 0.06;
/** The smallest jump of the offset, in seconds, that counts as a step. A good timestamp's error is well below this. */
const LEAST_STEP = 0.001;
/** After this long without a reading, one timestamp is better evidence than all the old ones. */
const STALE_AFTER = 0.1;
/** Each rule detects a step: `readings` in a row are off to the same side, by over `noises` times the usual noise. */
const EVIDENCE = [
  { readings: 2, noises: 4 },
  { readings: 4, noises: 1.5 },
] as const;

/**
 * Follows heard time minus page time, in seconds, through output timestamps. A median removes their
 * noise. A real step, such as an underrun or a change of headphones, restarts the median.
 */
export class TimestampFilter {
  /** Undefined until there is a reading. */
  value: number | undefined;

  readonly #offsets = new RecentValues(OFFSETS_KEPT);
  /** How much the offset changes between readings. A step does not reset this. */
  readonly #noise = new RecentValues(OFFSETS_KEPT);

  clear(): void {
    this.value = undefined;
    this.#offsets.clear();
  }

  /** Takes a reading, `seconds` after the last. */
  add(offset: number, seconds: number): void {
    const offsets = this.#offsets;
    const last = offsets.count > 0 ? offsets.at(0) : undefined;
    offsets.add(offset);
    if (last !== undefined) {
      const sinceStep = this.#readingsSinceStep(seconds);
      if (sinceStep > 0) offsets.keepNewest(sinceStep);
      else this.#noise.add(Math.abs(offset - last));
    }
    const median = offsets.quantile(0.5);
    this.value = offsets.isFull ? approach(this.value!, median, seconds, HALF_LIFE) : median;
  }

  /**
   * Detects a step (a real jump of the offset). Returns how many readings have come since it, or 0 if there is none.
   */
  #readingsSinceStep(seconds: number): number {
    const offsets = this.#offsets;
    const noise = this.#noise.quantile(0.5);
    const error = offsets.at(0) - this.value!;
    const leastStep = Math.max(LEAST_STEP, 4 * noise);
    // A large drop in the offset counts as a step at once, because a mistake only holds the picture for a frame.
    if (error < -4 * leastStep || (Math.abs(error) > leastStep && seconds > STALE_AFTER)) return 1;

    for (const { readings, noises } of EVIDENCE) {
      const least = Math.max(LEAST_STEP, noises * noise);
      let age = 0;
      for (; age < Math.min(readings, offsets.count); age++) {
        const isAside = Math.sign(error) * (offsets.at(age) - this.value!) > least;
        if (!isAside || Math.abs(offsets.at(age) - offsets.at(0)) >= leastStep) break;
      }
      if (age === readings) return readings;
    }
    return 0;
  }
}
