import { countWraps, isInReach, type Loop } from '../../../core/index.js';
import { CoarseClock } from './coarse-clock.js';
import { PolledHistory } from './polled-history.js';

/** The longest that a playing engine repeats one position, in seconds. */
const COARSEST_STEP = 0.3;

/** Turns an engine's reports, in running time, into a position for any moment near the present. */
export class PolledPosition {
  /** The last report, and the same with its staleness made up. */
  report: number | undefined;
  estimate = 0;
  /** The running time that loops have taken back from the last answer of `at`. */
  rewound = 0;
  loop: Loop | undefined;

  readonly #clock = new CoarseClock();
  readonly #history = new PolledHistory();
  #lapped = 0;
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
    return this.#history.newestTime;
  }

  /** Forgets the reports. After a jump, nothing is known of the time before the next; after a pause, it leads up to it. */
  restart(isJump: boolean): void {
    this.#clock.reset();
    this.#history.clear();
    this.#isJump = isJump;
    this.report = undefined;
  }

  /** Counts loops from here. */
  forgetLaps(): void {
    if (this.#lapped > 0) this.restart(false);
    this.#lapped = this.rewound = 0;
  }

  /** Counts running time that a loop has taken back from the reports, although the engine itself has not gone back. */
  addLaps(runningSeconds: number): void {
    this.#lapped += runningSeconds;
    if (this.report !== undefined) this.report -= runningSeconds;
  }

  /** Takes a frame's report, and gives how far it has moved. */
  update(report: number, time: number, frameSeconds: number, liveDilation: number): number {
    const { loop } = this;
    const last = this.report ?? report;
    let moved = report - last;
    if (isInReach(loop, last) && isInReach(loop, report) && moved !== 0) {
      // The position only shows that it has wrapped; the frame clock tells how often.
      const length = loop.to - loop.from;
      // One step of a coarse engine may be over half a loop long, and then its wrap shows as a small step back.
      const hasWrapped =
        moved < Math.min(0, Math.min(this.#repeatedSeconds, COARSEST_STEP) / liveDilation - length / 2);
      const laps = Math.max(hasWrapped ? 1 : 0, Math.round((frameSeconds / liveDilation - moved) / length));
      this.#lapped += laps * length;
      moved += laps * length;
    }
    this.#repeatedSeconds = this.report === report ? this.#repeatedSeconds + frameSeconds : 0;
    const staleness = this.isExact ? 0 : this.#clock.update(moved * liveDilation, frameSeconds);
    this.report = report;
    this.estimate = report + staleness / liveDilation;
    if (!this.isExact || this.#history.isEmpty || time > this.time)
      this.#history.add(time, this.estimate + this.#lapped);
    return moved;
  }

  /** The running time at a time near that of the last report; undefined if the sound had not begun by then. */
  at(time: number, liveDilation: number): number | undefined {
    const history = this.#history;
    const isBefore = time < history.oldestTime;
    if (isBefore && this.#isJump) return undefined;
    const isMoving = isBefore || (this.isExact ? history.isMoving : this.#clock.hasMoved);
    const unwrapped = history.at(time, isMoving ? 1 / liveDilation : 0);

    const { loop } = this;
    this.rewound = this.#lapped;
    if (isInReach(loop, this.report ?? 0)) {
      const length = loop.to - loop.from;
      const inLap = unwrapped - this.#lapped;
      // The ear may be a lap behind the report, and the display a lap ahead.
      const laps =
        inLap < loop.from ? Math.floor((inLap - loop.from) / length) : this.wraps ? countWraps(loop, inLap) : 0;
      this.rewound = Math.max(0, this.#lapped + laps * length);
    }
    return unwrapped - this.rewound;
  }
}
