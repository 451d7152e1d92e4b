import { COARSEST_STEP } from './coarse-clock.js';

/** A seek may land this far from its target, and a position that goes back by less is jitter. In seconds. */
export const SEEK_TOLERANCE = 0.25;
/** An engine within this many seconds of its target is left alone, because a seek would cost more than it corrects. */
export const NEAR_ENOUGH = 0.05;
/** The seconds after a seek for which an engine may report old positions: with a `seek` callback, and without one. */
const GRACE = 1.5;
const GRACE_WITHOUT_SEEK = 0.5;

/** A seek that an engine has not yet been seen to make. Positions are running time. */
export class PendingSeek {
  #seconds = 0;
  #stillSeconds = 0;
  #report: number | undefined;

  constructor(
    private readonly from: number | undefined,
    readonly to: number,
    private readonly hasSeek: boolean,
  ) {}

  /** Whether the engine has moved but stopped short of the target, as it does at the end of its file. */
  get hasFallenShort(): boolean {
    const report = this.#report;
    if (this.from === undefined || this.#stillSeconds <= COARSEST_STEP) return false;
    return report === undefined || (report < this.to && Math.abs(report - this.from) > NEAR_ENOUGH);
  }

  /** Whether reports can be believed again, starting with this one. Call this once a frame. */
  isDone(report: number | undefined, frameSeconds: number): boolean {
    this.#seconds += frameSeconds;
    this.#stillSeconds = report === this.#report ? this.#stillSeconds + frameSeconds : 0;
    this.#report = report;
    if (report === undefined) return false;
    // An engine with no `seek` is not expected to move, so any report near the target is believed.
    const couldBeOld = this.hasSeek && this.#isPlayingFrom(report, this.from ?? Infinity, SEEK_TOLERANCE);
    const hasLanded = this.#isPlayingFrom(report, this.to, couldBeOld ? NEAR_ENOUGH : SEEK_TOLERANCE);
    return hasLanded || this.#seconds >= (this.hasSeek ? GRACE : GRACE_WITHOUT_SEEK);
  }

  #isPlayingFrom(report: number, start: number, slack: number): boolean {
    return report > start - slack && report < start + this.#seconds + slack;
  }
}
