/** A seek may land this far from its target, and a position that goes back by less is jitter. In seconds. */
export const LANDING = 0.25;
/** An engine this near to where it should be is left alone, since a seek would cost more than it mends. */
export const NEAR_ENOUGH = 0.05;
/** How long after a seek an engine may still report other positions: one that was told of it, and one that was not. */
const GRACE = 1.5;
const UNTOLD_GRACE = 0.5;
/** Longer than the coarsest engine repeats itself. */
const STUCK_SECONDS = 0.3;

/** A seek that an engine has not been seen to take yet. Its places are running time. */
export class PolledSeek {
  #seconds = 0;
  #stillSeconds = 0;
  #report: number | undefined;

  constructor(
    private readonly from: number | undefined,
    readonly to: number,
    private readonly wasTold: boolean,
  ) {}

  /** Whether the engine has left its old place, only to stop short of the new one, as it does at the end of its file. */
  get hasFallenShort(): boolean {
    const report = this.#report;
    if (this.from === undefined || this.#stillSeconds <= STUCK_SECONDS) return false;
    return report === undefined || (report < this.to && Math.abs(report - this.from) > NEAR_ENOUGH);
  }

  /** Whether reports are to be believed again from this one on. Call it once a frame. */
  isOver(report: number | undefined, frameSeconds: number): boolean {
    this.#seconds += frameSeconds;
    this.#stillSeconds = report === this.#report ? this.#stillSeconds + frameSeconds : 0;
    this.#report = report;
    if (report === undefined) return false;
    // An engine that was not told is not expected to move, so it is believed wherever it is near.
    const couldBeOld = this.wasTold && this.#follows(report, this.from ?? Infinity, LANDING);
    const hasLanded = this.#follows(report, this.to, couldBeOld ? NEAR_ENOUGH : LANDING);
    return hasLanded || this.#seconds >= (this.wasTold ? GRACE : UNTOLD_GRACE);
  }

  #follows(report: number, start: number, slack: number): boolean {
    return report > start - slack && report < start + this.#seconds + slack;
  }
}
