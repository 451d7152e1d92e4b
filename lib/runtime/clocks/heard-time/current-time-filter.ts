import { approach, RecentValues } from './recent-values.js';

const OFFSETS_KEPT = 15;
/**
 * If the device's buffer is nearly one frame long, it takes seconds of readings to see their whole range (the band).
 */
const ERRORS_KEPT = 240;
const HALF_LIFE = 0.5;
/** The band is measured again after this many readings. */
const MEASURE_EVERY = 30;
/** Until it is measured, the band is assumed to reach this many seconds (a usual device buffer) to either side. */
const USUAL_WIDTH = 0.025;
/** A reading must be out of the band by this many seconds, and this share of its width, to be an outlier. */
const LEAST_MARGIN = 0.0015;
const MARGIN_SHARE = 0.15;
/** Two outliers on one side within this many readings mean that the offset has jumped. One is only a late callback. */
const OUTLIER_MEMORY = 10;

/**
 * Estimates heard time minus page time, in seconds, when there are no usable output timestamps. Each reading compares
 * `currentTime` with the page clock. `currentTime` is up to one device buffer old, so the readings scatter over a
 * range, called the *band*. A slow median follows the middle of the band. The median would take seconds to follow a
 * real jump (a *step*), so readings outside the band *push* the value: they move it at once by their distance from the
 * band.
 */
export class CurrentTimeFilter {
  /** Undefined until there is a reading. */
  value: number | undefined;

  readonly #offsets = new RecentValues(OFFSETS_KEPT);
  /** Readings minus the value. The band is measured from these, so a step does not change it. */
  readonly #errors = new RecentValues(ERRORS_KEPT);
  #isBandKnown = false;
  #low = -USUAL_WIDTH;
  #high = USUAL_WIDTH;
  #unmeasured = 0;
  /** The sign of the last push, until the median has a full set of readings again. Otherwise 0. */
  #pushSide = 0;
  #outlierSide = 0;
  #outlierAge = 0;

  clear(): void {
    this.value = undefined;
    this.#pushSide = this.#outlierSide = 0;
    this.#offsets.clear();
  }

  /** Takes a reading, `seconds` after the last. */
  add(offset: number, seconds: number): void {
    const offsets = this.#offsets;
    const error = offset - (this.value ?? offset);
    const excess = error - Math.max(this.#low, Math.min(this.#high, error));
    if (this.#isStep(excess)) {
      // A band that is pushed from both sides is too narrow: the frame rate has dropped, or the device has changed.
      if (Math.sign(excess) === -this.#pushSide) {
        this.#errors.clear();
        this.#forgetBand();
      }
      this.#pushSide = this.#isBandKnown ? Math.sign(excess) : 0;
      offsets.clear();
    }

    offsets.add(offset);
    if (offsets.isFull) {
      this.#pushSide = 0;
      this.#learn(error);
      this.value = approach(this.value!, offsets.quantile(0.5), seconds, HALF_LIFE);
    } else this.value = this.#pushSide === 0 ? offsets.quantile(0.5) : this.value! + excess;
  }

  #isStep(excess: number): boolean {
    this.#outlierAge++;
    if (Math.abs(excess) <= Math.max(LEAST_MARGIN, MARGIN_SHARE * (this.#high - this.#low))) return false;
    const isRepeated = Math.sign(excess) === this.#outlierSide && this.#outlierAge <= OUTLIER_MEMORY;
    this.#outlierSide = Math.sign(excess);
    this.#outlierAge = 0;
    // A large drop in the offset counts as a step at once, because a mistake only holds the picture for a frame.
    return isRepeated || this.#pushSide !== 0 || excess < -2 * USUAL_WIDTH;
  }

  #learn(error: number): void {
    const errors = this.#errors;
    errors.add(error);
    if (++this.#unmeasured < MEASURE_EVERY) return;
    this.#forgetBand();
    const low = errors.quantile(0.03);
    const high = errors.quantile(0.97);
    // Do not trust a band that is off centre. The readings are then drifting slowly across the real band, and will jump
    // back at its edge.
    if (errors.count < 2 * MEASURE_EVERY || Math.abs(low + high) > LEAST_MARGIN + (high - low) / 4) return;
    this.#isBandKnown = true;
    this.#low = low;
    this.#high = high;
  }

  #forgetBand(): void {
    this.#isBandKnown = false;
    this.#low = -USUAL_WIDTH;
    this.#high = USUAL_WIDTH;
    this.#unmeasured = 0;
  }
}
