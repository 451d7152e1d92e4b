import type { BaseContext } from 'tone';
import type { Part } from './part.js';
import { noticeOn, type Plan } from './plays.js';

/** What is due sooner than this, in seconds, may be rendered before a call can reach it. */
const OUT_OF_REACH = 0.003;
/** How much past the notice is handed over in the task that hears of a change, in seconds. */
const URGENT = 0.05;
/**
 * While three changes come within this many seconds, as from a slider, notes are handed over only this early. To take
 * back and hand over the whole look-ahead at every frame would itself stall the page.
 */
const FLURRY = 0.1;

/** Keeps the parts of one play handed over ahead of its plan. Tone's timer drives it, which a hidden tab keeps running. */
export class Performance {
  readonly #unfollow: () => void;
  /** The context times of the last three changes. */
  readonly #changes = [-Infinity, -Infinity, -Infinity];
  #refill: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(
    private readonly parts: readonly Part[],
    private readonly plan: Plan,
    private readonly context: BaseContext,
    private readonly lookAhead: number,
  ) {
    this.#unfollow = plan.follow(noticeOn(context), (changedFrom) => this.#replan(changedFrom));
    context.on('tick', this.#fill);
    for (const part of parts) part.warmUp(context.currentTime + lookAhead);
    this.#fill();
  }

  get #earliest(): number {
    return this.context.currentTime + OUT_OF_REACH;
  }

  /** Releases what is sounding at a context time, by default at once, and takes back the rest. */
  close(time = this.#earliest): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#unfollow();
    this.context.off('tick', this.#fill);
    clearTimeout(this.#refill);
    for (const part of this.parts) part.silence(time);
  }

  #replan(changedFrom: number): void {
    const { plan, parts } = this;
    const time = Math.max(changedFrom, this.#earliest);
    this.#changes.shift();
    this.#changes.push(this.#earliest);
    for (const part of parts) part.rewind(time);
    if (plan.isClosed) {
      this.#advance(time);
      this.close(time);
      return;
    }

    // Handing over takes time, and Firefox's audio thread sees none of it until the task ends.
    this.#advance(this.#earliest + plan.notice + URGENT);
    clearTimeout(this.#refill);
    this.#refill = setTimeout(this.#fill);
    // The report may be held up by a stall, and the notes must not play on through that.
    if (plan.doubtfulFrom < Infinity)
      for (const part of parts) part.silence(Math.max(plan.doubtfulFrom, this.#earliest));
  }

  readonly #fill = (): void => {
    const earliest = this.#earliest;
    this.#advance(earliest + this.plan.notice + (earliest - this.#changes[0]! < FLURRY ? FLURRY : this.lookAhead));
  };

  #advance(limit: number): void {
    const earliest = this.#earliest;
    const until = Math.min(limit, this.plan.doubtfulFrom);
    const passages = this.plan.passages(earliest, until);
    for (const part of this.parts) part.advance(passages, earliest, until);
  }
}
