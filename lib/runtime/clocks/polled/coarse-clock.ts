import { approach, RecentValues } from '../heard-time/recent-values.js';

const READINGS_KEPT = 64;
const MEMORY_SECONDS = 4;
/** The longest that a playing engine repeats one position, in seconds. */
export const COARSEST_STEP = 0.3;
/** Timing noise can explain a gap of up to this many seconds. A larger gap is a real move of the engine. */
const LARGEST_JITTER = 0.05;
const HALF_LIFE = 0.08;
/** The clock extrapolates for up to this many times the last step, and then holds. */
const LATE_REPORT = 1.25;

/**
 * Smooths a position that another engine reports in steps. Everything here is in real seconds.
 *
 * A report can be out of date (stale), but never early. So the class computes position minus frame time for each
 * report, and takes the highest recent values (the *envelope*) as the truth. It learns how stale the reports can be: it
 * follows an exact engine exactly, and extrapolates for 186 ms if the engine moves every 186 ms.
 */
export class CoarseClock {
  /** Position minus frame time, at each report that was new. */
  readonly #offsets = new RecentValues(READINGS_KEPT);
  readonly #times = new RecentValues(READINGS_KEPT);
  readonly #plausible = new RecentValues(READINGS_KEPT);
  #position = 0;
  #offset = 0;
  #time = 0;
  #step = 0;
  #age = 0;
  #hasRepeated = false;

  /** Whether the source has been seen to move since the last reset. */
  get hasMoved(): boolean {
    return this.#offsets.count > 0;
  }

  /** Forgets the timing of the earlier reports. Call this after a seek or a pause. */
  reset(): void {
    this.#offsets.clear();
    this.#times.clear();
    this.#age = 0;
  }

  /** Takes how far the report has moved since the last frame, and returns how stale the report is. */
  update(moved: number, frameSeconds: number): number {
    this.#time += frameSeconds;
    if (moved === 0) {
      this.#hasRepeated = true;
      if (!this.hasMoved) return 0;
      return (this.#age = Math.max(this.#age, Math.min(this.#age + frameSeconds, this.#step * LATE_REPORT)));
    }

    // If a position repeats and then moves by more than a frame, the engine reports in coarse steps. An engine that has
    // only stalled moves by less.
    const isCoarse = this.#hasRepeated && moved > frameSeconds * 1.01;
    this.#step = Math.min(isCoarse ? COARSEST_STEP : this.#step, Math.abs(moved));
    this.#hasRepeated = false;
    this.#position += moved;

    const newest = this.#position - this.#time;
    const seconds = this.hasMoved ? this.#time - this.#times.at(0) : Infinity;
    this.#offsets.add(newest);
    this.#times.add(this.#time);
    const slack = Math.max(
      Math.min(this.#step, frameSeconds),
      Math.min(this.#recovery(), Math.max(frameSeconds, LARGEST_JITTER)),
    );
    const envelope = this.#envelope(newest + slack);
    const isNear = Math.abs(envelope - this.#offset) < slack;
    this.#offset = isNear ? approach(this.#offset, envelope, seconds, HALF_LIFE) : Math.max(envelope, newest);
    return (this.#age = this.#offset - newest);
  }

  #isRemembered(age: number): boolean {
    return age < this.#times.count && this.#time - this.#times.at(age) <= MEMORY_SECONDS;
  }

  /** The most that a recent report lagged behind a later one. The lag was made up, so that report was only stale. */
  #recovery(): number {
    let highest = -Infinity;
    let recovery = 0;
    for (let age = 0; this.#isRemembered(age); age++) {
      highest = Math.max(highest, this.#offsets.at(age));
      recovery = Math.max(recovery, highest - this.#offsets.at(age));
    }
    return recovery;
  }

  /** The 90th percentile of the recent offsets up to `ceiling`. One late poll would make the maximum too high. */
  #envelope(ceiling: number): number {
    this.#plausible.clear();
    for (let age = 0; this.#isRemembered(age); age++) {
      if (this.#offsets.at(age) <= ceiling) this.#plausible.add(this.#offsets.at(age));
    }
    return this.#plausible.quantile(0.9);
  }
}
