import type { BaseContext } from 'tone';
import type { PlaybackPlan } from '../../audio/index.js';
import { outputDelayFor } from './each-play.js';
import type { InstrumentScheduler } from './instrument-scheduler.js';

/** A note that is due within this many seconds may be rendered before a call reaches the audio thread. */
const TOO_SOON = 0.003;
/** The task that learns of a change schedules only this many seconds past the output delay. */
const URGENT = 0.05;
/**
 * While three changes come within this many seconds, as from a slider, notes are scheduled only this far ahead.
 * Rescheduling the whole look-ahead at every frame would stall the page.
 */
const BURST = 0.1;

/** Keeps all the instruments of one play scheduled ahead. It runs on Tone's timer, which goes on in a hidden tab. */
export class NoteScheduler {
  readonly #unfollow: () => void;
  /** The context times of the last three changes. */
  readonly #changes = [-Infinity, -Infinity, -Infinity];
  #refill: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(
    private readonly instruments: readonly InstrumentScheduler[],
    private readonly plan: PlaybackPlan,
    private readonly context: BaseContext,
    private readonly lookAhead: number,
  ) {
    this.#unfollow = plan.follow(outputDelayFor(context), (changedFrom) => this.#replan(changedFrom));
    context.on('tick', this.#fill);
    for (const instrument of instruments) instrument.warmUp(context.currentTime + lookAhead);
    this.#fill();
  }

  get #earliest(): number {
    return this.context.currentTime + TOO_SOON;
  }

  /** Releases what is sounding at a context time, by default at once, and cancels the later notes. */
  close(time = this.#earliest): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#unfollow();
    this.context.off('tick', this.#fill);
    clearTimeout(this.#refill);
    for (const instrument of this.instruments) instrument.silence(time);
  }

  #replan(changedFrom: number): void {
    const { plan, instruments } = this;
    const time = Math.max(changedFrom, this.#earliest);
    this.#changes.shift();
    this.#changes.push(this.#earliest);
    for (const instrument of instruments) instrument.rewind(time);
    if (plan.isClosed) {
      this.#advance(time);
      this.close(time);
      return;
    }

    // Scheduling takes time, and Firefox's audio thread sees no note until the task ends, so most is left for later.
    this.#advance(this.#earliest + plan.outputDelay + URGENT);
    clearTimeout(this.#refill);
    this.#refill = setTimeout(this.#fill);
    // A stall may delay the audio thread's report of a pause or a seek, and the notes must not play on meanwhile.
    if (plan.uncertainFrom < Infinity)
      for (const instrument of instruments) instrument.silence(Math.max(plan.uncertainFrom, this.#earliest));
  }

  readonly #fill = (): void => {
    const earliest = this.#earliest;
    this.#advance(earliest + this.plan.outputDelay + (earliest - this.#changes[0]! < BURST ? BURST : this.lookAhead));
  };

  #advance(limit: number): void {
    const earliest = this.#earliest;
    const until = Math.min(limit, this.plan.uncertainFrom);
    const spans = this.plan.spans(earliest, until);
    for (const instrument of this.instruments) instrument.advance(spans, earliest, until);
  }
}
