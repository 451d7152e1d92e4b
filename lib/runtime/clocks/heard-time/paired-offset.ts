import { approach, RecentValues } from './recent-values.js';

const OFFSETS_KEPT = 15;
/** A buffer that is nearly a frame long takes seconds to show all of its band. */
const ERRORS_KEPT = 240;
const HALF_LIFE = 0.5;
/** The band is measured after each so many readings. */
const MEASURE_EVERY = 30;
/** A band that is not known is taken to reach a usual device buffer to either side, in seconds. */
const USUAL_WIDTH = 0.025;
/** A reading must be out of the band by this many seconds, and this share of its width, to count as a stray. */
const LEAST_MARGIN = 0.0015;
const MARGIN_SHARE = 0.15;
/** Two strays on one side within this many readings are a step. One alone is a late callback. */
const STRAY_MEMORY = 10;

/**
 * Follows heard time minus page time, in seconds, where there is no true stamp, and `currentTime` has to be paired with
 * the present. A reading is then stale by anything up to a device buffer, so the readings fill a band. A slow median
 * follows its middle. That would take seconds to follow a step, so readings outside the band push it along.
 */
export class PairedOffset {
  /** Undefined until there is a reading. */
  value: number | undefined;

  readonly #offsets = new RecentValues(OFFSETS_KEPT);
  /** Readings minus the value. They give the band, which outlives a step. */
  readonly #errors = new RecentValues(ERRORS_KEPT);
  #band: 'unknown' | 'known' = 'unknown';
  #low = -USUAL_WIDTH;
  #high = USUAL_WIDTH;
  #unmeasured = 0;
  /** The side to which the value was last pushed, until the median has filled again; else 0. */
  #pushSide = 0;
  #straySide = 0;
  #strayAge = 0;

  clear(): void {
    this.value = undefined;
    this.#pushSide = this.#straySide = 0;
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
      this.#pushSide = this.#band === 'known' ? Math.sign(excess) : 0;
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
    this.#strayAge++;
    if (Math.abs(excess) <= Math.max(LEAST_MARGIN, MARGIN_SHARE * (this.#high - this.#low))) return false;
    const isRepeated = Math.sign(excess) === this.#straySide && this.#strayAge <= STRAY_MEMORY;
    this.#straySide = Math.sign(excess);
    this.#strayAge = 0;
    // A large loss is believed at once: if it is wrong, the picture only holds for a frame.
    return isRepeated || this.#pushSide !== 0 || excess < -2 * USUAL_WIDTH;
  }

  #learn(error: number): void {
    const errors = this.#errors;
    errors.add(error);
    if (++this.#unmeasured < MEASURE_EVERY) return;
    this.#forgetBand();
    const low = errors.quantile(0.03);
    const high = errors.quantile(0.97);
    // Readings that stay to one side of the value are creeping across a band, and will jump back at its edge.
    if (errors.count < 2 * MEASURE_EVERY || Math.abs(low + high) > LEAST_MARGIN + (high - low) / 4) return;
    this.#band = 'known';
    this.#low = low;
    this.#high = high;
  }

  #forgetBand(): void {
    this.#band = 'unknown';
    this.#low = -USUAL_WIDTH;
    this.#high = USUAL_WIDTH;
    this.#unmeasured = 0;
  }
}
