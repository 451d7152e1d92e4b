import { approach, RecentValues } from '../clocks/heard-time/recent-values.js';

const INTERVALS_KEPT = 15;
/** A longer frame than this, in seconds, is a slow game and not the display's refresh interval. */
const LONGEST_REFRESH = 1 / 24;
const LONGEST_USUAL_FRAME = 0.1;
/**
 * The first frame after a pause plays at most this many seconds, because the game may have stopped drawing mid-pause.
 */
const LONGEST_RESUMING_FRAME = 0.5;
const REFRESH_HALF_LIFE = 0.25;

/** Turns frame timestamps into lengths, and learns the display's refresh interval from them. */
export class FrameClock {
  /** The length of the last frame; 0 for the first, and for a timestamp that goes back. */
  seconds = 0;
  /** In seconds. It changes slowly, because the display lead is a multiple of it and a jump would be seen. */
  refreshInterval = 1 / 60;

  readonly #intervals = new RecentValues(INTERVALS_KEPT);
  #lastMs: number | undefined;
  #usual = 1 / 60;
  #longest = Infinity;
  #pausedMs: number | undefined;

  /** The timestamp that the next frame's play counts from. It is undefined if that frame plays no time. */
  get playedUntilMs(): number | undefined {
    return this.#longest === 0 ? undefined : this.#lastMs;
  }

  tick(nowMs: number): void {
    const seconds = (this.seconds = Math.max(0, nowMs - (this.#lastMs ?? nowMs)) / 1000);
    this.#lastMs = nowMs;
    if (seconds > 0 && seconds <= LONGEST_USUAL_FRAME + 1e-6) {
      this.#intervals.add(seconds);
      this.#usual = this.#intervals.quantile(0.5);
      this.refreshInterval = approach(
        this.refreshInterval,
        Math.min(this.#usual, LONGEST_REFRESH),
        seconds,
        REFRESH_HALF_LIFE,
      );
    }
  }

  /** Writes into `tick` how many seconds of the last frame count as play. */
  take(tick: { seconds: number }): void {
    tick.seconds = Math.min(this.seconds, this.#longest);
    this.#longest = Infinity;
  }

  /** Makes the next frame play no time, so that it shows the start however long ago the last frame was. */
  start(): void {
    this.#longest = 0;
  }

  pause(): void {
    this.#pausedMs = this.#lastMs;
  }

  /**
   * Limits how much time the first frame after a pause plays. Normally it plays in full, because the frame in which the
   * pause began played no time. But if the game drew no frames during the pause, that first frame spans the whole
   * pause, so it counts as a frame of the usual length.
   */
  resume(): void {
    this.#longest = Math.min(this.#longest, this.#pausedMs === this.#lastMs ? this.#usual : LONGEST_RESUMING_FRAME);
  }
}
