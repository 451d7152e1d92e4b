import type { Passage, Plan } from './plays.js';
import { TICK_ROUNDING, type ToneTransport, TransportLoan } from './transport-loan.js';

/** The private clock of a Transport, as it is in every release of Tone 15.5. */
interface TickClock {
  /** The context time up to which ticks have been played. */
  _lastUpdate: number;
  /** Plays the ticks from there up to `now()`. */
  readonly _boundLoop: () => void;
  now?: () => number;
}

/** The tempo is set in steps, as many as keep every tick within this many real seconds of its place. */
const TOLERANCE = 0.0001;
/** Tone reads a tempo one frame before a step, so steps must be further apart than that. */
const SHORTEST_STEP = 0.0002;
/** A lap that the page hears of too late is begun this much in the past at most, in seconds, to keep its first beat. */
const LATEST_START = 0.1;
/** How far the tempo may stray from the story's to make up for a change that came too late. */
const MOST_CORRECTION = 2;

/**
 * Runs a Transport along one play's plan. A tick that Tone has played cannot be taken back, so this stands in for the
 * Transport's own timer: each time, it first lays down the tempo for just the range that is about to be played.
 */
export class TransportFollower {
  readonly #clock: TickClock;
  readonly #loan: TransportLoan;
  readonly #unfollow: () => void;
  /** The context time up to which the Transport has been told what to do. */
  #time: number;
  #lap: string | undefined;
  #isRunning = false;
  #speed = 1;
  /** When it last stopped, and the first tick that it had not played. */
  #stoppedAt: number;
  #nextTick = 0;
  #shownRest: number | undefined;
  #isClosed = false;

  constructor(
    private readonly transport: ToneTransport,
    private readonly plan: Plan,
    notice: number,
  ) {
    this.#clock = (transport as unknown as { readonly _clock: TickClock })._clock;
    this.#time = this.#stoppedAt = transport.now();
    this.#loan = new TransportLoan(transport, this.#time);
    this.#unfollow = plan.follow(notice, () => plan.isClosed && this.close());
    transport.context.off('tick', this.#clock._boundLoop).on('tick', this.#tick);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const { transport } = this;
    this.#unfollow();
    if (transport.disposed) return void transport.context.off('tick', this.#tick);
    transport.context.off('tick', this.#tick).on('tick', this.#clock._boundLoop);
    this.#loan.giveBack(Math.max(this.#time, transport.now()));
  }

  readonly #tick = (): void => {
    const until = this.transport.now();
    if (until < this.#time + SHORTEST_STEP) return;
    // A little further, so that a lap which goes on is not taken to end just there.
    const passages = this.plan.passages(this.#time, until + 2 * SHORTEST_STEP);
    if (passages[0]?.lap !== this.#lap) this.#stop(this.#time);
    for (const passage of passages) {
      // The ticks before a start are played there and then, and a callback of the game's may end the play.
      if (passage.lap !== this.#lap) this.#start(passage, until);
      if (this.#isClosed) return;
      if (!this.#isRunning || passage.lap !== this.#lap) continue;
      // Just short of the end, since a tick on the very end of a loop or on a wait belongs after it.
      const end = Math.min(passage.end - SHORTEST_STEP, until);
      this.#steer(passage, end);
      if (end < until) this.#stop(Math.max(end, this.#time));
    }
    if (passages.length === 0) this.#showRest();
    this.#time = until;
    this.#playTicksUntil(until);
  };

  /** Tone's clock would read the time again, which may by then be past the tempo that has been laid down. */
  #playTicksUntil(time: number): void {
    const clock = this.#clock;
    clock.now = () => (delete clock.now, time);
    clock._boundLoop();
  }

  #start(passage: Passage, until: number): void {
    const { ticksPerSecond } = this.#loan;
    const earliest = Math.max(this.#stoppedAt, this.transport.immediate() - LATEST_START);
    const from = earliest > passage.start + SHORTEST_STEP ? passage.storyTime(earliest) : passage.from;
    if (!passage.resumes) this.#nextTick = 0;
    const tick = Math.max(Math.ceil(from * ticksPerSecond - TICK_ROUNDING), this.#nextTick);
    const story = tick / ticksPerSecond;
    const time = Math.max(passage.contextTime(story), this.#stoppedAt + SHORTEST_STEP / 2);
    if (time >= Math.min(until, passage.end - SHORTEST_STEP)) return;

    if (this.#clock._lastUpdate < time) this.#playTicksUntil(time);
    if (this.#isClosed) return;
    this.#lap = passage.lap;
    this.#isRunning = true;
    this.#time = time;
    this.#shownRest = undefined;
    this.#speed = (passage.storyTime(time + SHORTEST_STEP) - passage.storyTime(time)) / SHORTEST_STEP;
    // It has stood still since then, so no tick is played twice.
    this.#clock._lastUpdate = Math.min(this.#clock._lastUpdate, time);
    this.#loan.start(tick, this.#speed, time);
  }

  #stop(time: number): void {
    if (!this.#isRunning) return;
    this.#isRunning = false;
    this.#stoppedAt = this.#time = time;
    this.#nextTick = Math.ceil(this.transport.getTicksAtTime(time));
    this.transport.pause(time);
  }

  /** Each step aims at the story's place from where the Transport really is, so errors do not add up. */
  #steer(passage: Passage, end: number): void {
    const start = this.#time;
    const seconds = end - start;
    if (seconds < SHORTEST_STEP) return;
    const [from, to] = [passage.storyTime(start), passage.storyTime(end)];
    const speed = (to - from) / seconds;
    const strays = (share: number): boolean =>
      Math.abs(passage.storyTime(start + share * seconds) - from - share * (to - from)) > TOLERANCE * speed;
    if (seconds > 2 * SHORTEST_STEP && [0.25, 0.5, 0.75].some(strays)) {
      this.#steer(passage, start + seconds / 2);
      this.#steer(passage, end);
      return;
    }

    this.#time = end;
    const needed = (to - this.transport.getTicksAtTime(start) / this.#loan.ticksPerSecond) / seconds;
    // Tone keeps every change of tempo for good, so steady play makes none.
    if (Math.abs(needed - this.#speed) * seconds < (TOLERANCE / 100) * speed) return;
    this.#speed = Math.min(Math.max(needed, speed / MOST_CORRECTION), speed * MOST_CORRECTION);
    this.#loan.setSpeed(this.#speed, start);
  }

  /** A seek while paused moves its position too. */
  #showRest(): void {
    const { restsAt } = this.plan;
    if (restsAt === undefined || restsAt === this.#shownRest) return;
    this.#shownRest = restsAt;
    this.#stoppedAt = Math.max(this.#stoppedAt, this.#time);
    this.transport.setTicksAtTime(restsAt * this.#loan.ticksPerSecond, this.#time);
  }
}
