import { countWraps, isLoopAhead, type Loop } from '../../../core/index.js';
import { RecentValues } from '../heard-time/recent-values.js';
import { CoarseClock, COARSEST_STEP } from './coarse-clock.js';

/** Two seconds at 480 frames a second, which covers the largest audio offset on the slowest device. */
const READINGS_KEPT = 1024;

/** Turns an engine's reports, in running time, into a position for any moment near the present. */
export class PositionEstimator {
  /** The last report, and the true position that is estimated from it. */
  report: number | undefined;
  estimate = 0;
  /** The total running time by which loops have jumped back, as of the last result of `at`. */
  rewound = 0;
  loop: Loop | undefined;

  readonly #clock = new CoarseClock();
  /** Recent estimates and their times. The sound heard now was rendered earlier, perhaps at another rate. */
  readonly #times = new RecentValues(READINGS_KEPT);
  readonly #positions = new RecentValues(READINGS_KEPT);
  /** The total running time by which loops have jumped back, as of the last report. */
  #reportRewound = 0;
  /** The real seconds for which the last report has been repeated. */
  #repeatedSeconds = 0;
  #isJump = true;

  constructor(
    /** Whether reports come with their own time, and so need no smoothing. */
    private readonly isExact: boolean,
    /** Whether the engine is left to wrap by itself. */
    private readonly wraps: boolean,
  ) {}

  /** The time of the last report. */
  get time(): number {
    return this.#times.at(0);
  }

  /** Forgets the reports. After a pause, but not after a jump, `at` extrapolates back from the next report. */
  restart(isJump: boolean): void {
    this.#clock.reset();
    this.#times.clear();
    this.#positions.clear();
    this.#isJump = isJump;
    this.report = undefined;
  }

  resetRewound(): void {
    if (this.#reportRewound > 0) this.restart(false);
    this.#reportRewound = this.rewound = 0;
  }

  /** Records a loop's jump back that was subtracted from the reports, although the engine itself played straight on. */
  addRewound(runningSeconds: number): void {
    this.#reportRewound += runningSeconds;
    if (this.report !== undefined) this.report -= runningSeconds;
  }

  /** Takes a frame's report, and returns how far the position has moved. */
  update(report: number, time: number, frameSeconds: number, liveDilation: number): number {
    const { loop } = this;
    const last = this.report ?? report;
    let moved = report - last;
    if (isLoopAhead(loop, last) && isLoopAhead(loop, report) && moved !== 0) {
      // The position only shows that the engine has wrapped. The frame clock tells how many times.
      const length = loop.to - loop.from;
      // One step of a coarse engine may be over half a loop long, and then its wrap shows as a small step back.
      const hasWrapped =
        moved < Math.min(0, Math.min(this.#repeatedSeconds, COARSEST_STEP) / liveDilation - length / 2);
      const passes = Math.max(hasWrapped ? 1 : 0, Math.round((frameSeconds / liveDilation - moved) / length));
      this.#reportRewound += passes * length;
      moved += passes * length;
    }
    this.#repeatedSeconds = this.report === report ? this.#repeatedSeconds + frameSeconds : 0;
    const staleness = this.isExact ? 0 : this.#clock.update(moved * liveDilation, frameSeconds);
    this.report = report;
    this.estimate = report + staleness / liveDilation;
    if (!this.isExact || this.#times.count === 0 || time > this.time) {
      this.#times.add(time);
      this.#positions.add(this.estimate + this.#reportRewound);
    }
    return moved;
  }

  /** The running time at a moment near the last report, or undefined if the sound had not begun by then. */
  at(time: number, liveDilation: number): number | undefined {
    const times = this.#times;
    const positions = this.#positions;
    let age = 0;
    while (age < times.count - 1 && times.at(age) > time) age++;
    const since = time - times.at(age);
    if (since < 0 && this.#isJump) return undefined;
    const isMoving = this.isExact ? times.count > 1 && positions.at(0) > positions.at(1) : this.#clock.hasMoved;
    let unwrapped = positions.at(age);
    if (age > 0 && since >= 0)
      unwrapped += (since / (times.at(age - 1) - times.at(age))) * (positions.at(age - 1) - unwrapped);
    else if (since < 0 || isMoving) unwrapped += since / liveDilation;

    const { loop } = this;
    this.rewound = this.#reportRewound;
    if (isLoopAhead(loop, this.report ?? 0)) {
      const length = loop.to - loop.from;
      const inPass = unwrapped - this.#reportRewound;
      // The ear may be a pass behind the report, and the display a pass ahead.
      const passes =
        inPass < loop.from ? Math.floor((inPass - loop.from) / length) : this.wraps ? countWraps(loop, inPass) : 0;
      this.rewound = Math.max(0, this.#reportRewound + passes * length);
    }
    return unwrapped - this.rewound;
  }
}
