import type { BaseContext } from 'tone';
import type { PlaybackPlan } from '../../audio/index.js';
import { outputDelayFor } from './on-each-play.js';
import type { InstrumentScheduler } from './instrument-scheduler.js';

/** No note is scheduled sooner than this, in seconds, because the call might not reach the audio thread in time. */
const MARGIN_SECONDS = 0.003;
/**
 * When the plan changes, notes are scheduled at once only this many seconds past the output delay. A timer schedules
 * the rest.
 */
const URGENT_SECONDS = 0.05;
/**
 * If the plan changes three times within this many seconds, as when a slider is dragged, notes are scheduled only this
 * far ahead. Rescheduling the whole look-ahead in every frame would stall the page.
 */
const BURST_SECONDS = 0.1;

/** Keeps all the instruments of one play scheduled ahead. It runs on Tone's timer, which goes on in a hidden tab. */
export class NoteScheduler {
  readonly #unfollow: () => void;
  /** The context times of the last three changes. */
  readonly #changes = [-Infinity, -Infinity, -Infinity];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(
    private readonly instruments: readonly InstrumentScheduler[],
    private readonly plan: PlaybackPlan,
    private readonly context: BaseContext,
    private readonly lookAhead: number,
  ) {
    this.#unfollow = plan.follow(outputDelayFor(context), (changedFrom) => this.#replan(changedFrom));
    context.on('tick', this.#scheduleAhead);
    for (const instrument of instruments) instrument.warmUp(context.currentTime + lookAhead);
    this.#scheduleAhead();
  }

  get #earliest(): number {
    return this.context.currentTime + MARGIN_SECONDS;
  }

  /** Releases what is sounding at a context time, by default at once, and cancels the later notes. */
  close(time = this.#earliest): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#unfollow();
    this.context.off('tick', this.#scheduleAhead);
    clearTimeout(this.#timer);
    for (const instrument of this.instruments) instrument.silence(time);
  }

  #replan(changedFrom: number): void {
    const { plan, instruments } = this;
    const time = Math.max(changedFrom, this.#earliest);
    this.#changes.shift();
    this.#changes.push(this.#earliest);
    for (const instrument of instruments) instrument.rewind(time);
    if (plan.isClosed) {
      this.#scheduleUntil(time);
      this.close(time);
      return;
    }

    // Scheduling takes time, and Firefox's audio thread sees no note until the task ends, so most notes are left for later.
    this.#scheduleUntil(this.#earliest + plan.outputDelay + URGENT_SECONDS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#scheduleAhead);
    // A stall may delay the audio thread's report of a pause or a seek, and the notes must not play on meanwhile.
    if (plan.uncertainFrom < Infinity)
      for (const instrument of instruments) instrument.silence(Math.max(plan.uncertainFrom, this.#earliest));
  }

  readonly #scheduleAhead = (): void => {
    const earliest = this.#earliest;
    this.#scheduleUntil(
      earliest +
        this.plan.outputDelay +
        (earliest - this.#changes[0]! < BURST_SECONDS ? BURST_SECONDS : this.lookAhead),
    );
  };

  #scheduleUntil(limit: number): void {
    const earliest = this.#earliest;
    const until = Math.min(limit, this.plan.uncertainFrom);
    const spans = this.plan.spans(earliest, until);
    for (const instrument of this.instruments) instrument.advance(spans, earliest, until);
  }
}
