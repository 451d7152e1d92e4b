import type { BaseContext } from 'tone';
import type { Part } from './part.js';
import { noticeOn, type Plan } from './plays.js';

/** What is due sooner than this, in seconds, may be rendered before a call can reach it. */
const OUT_OF_REACH = 0.003;

/** Keeps the parts of one play handed over ahead of its plan. Tone's timer drives it, which a hidden tab keeps running. */
export class Performance {
  readonly #unfollow: () => void;
  #isClosed = false;

  constructor(
    private readonly parts: readonly Part[],
    private readonly plan: Plan,
    private readonly context: BaseContext,
    private readonly lookAhead: number,
  ) {
    this.#unfollow = plan.follow(noticeOn(context), (changedFrom) => this.#replan(changedFrom));
    context.on('tick', this.#advance);
    this.#advance();
  }

  get #earliest(): number {
    return this.context.currentTime + OUT_OF_REACH;
  }

  /** Releases what is sounding at a context time, by default at once, and takes back the rest. */
  close(time = this.#earliest): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#unfollow();
    this.context.off('tick', this.#advance);
    for (const part of this.parts) part.silence(time);
  }

  #replan(changedFrom: number): void {
    const time = Math.max(changedFrom, this.#earliest);
    const { isClosed, doubtfulFrom } = this.plan;
    for (const part of this.parts) part.rewind(time);
    this.#advance(isClosed ? time : undefined);
    if (isClosed) this.close(time);
    // The report may be held up by a stall, and the notes must not play on through that.
    else if (doubtfulFrom < Infinity) for (const part of this.parts) part.silence(Math.max(doubtfulFrom, this.#earliest));
  }

  readonly #advance = (limit = Infinity): void => {
    const earliest = this.#earliest;
    const until = Math.min(earliest + this.plan.notice + this.lookAhead, this.plan.doubtfulFrom, limit);
    const passages = this.plan.passages(earliest, until);
    for (const part of this.parts) part.advance(passages, earliest, until);
  };
}
