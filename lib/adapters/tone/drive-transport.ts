import type { PlaybackPlan, PlaySpan } from '../../audio/index.js';
import type { Director } from '../../index.js';
import { checkDirector, checkTransport, explainWrongContext } from './argument-checks.js';
import { BorrowedTransport, TICK_ROUNDING, type ToneTransport } from './borrowed-transport.js';
import { onEachPlay, outputDelayFor } from './on-each-play.js';

/**
 * The tempo follows the story in steps. There are enough steps to keep each tick's error under this many real seconds.
 */
const TOLERANCE = 0.0001;
/** Tone reads a tempo one sample before a step, so steps must be at least this many seconds apart. */
const SHORTEST_STEP = 0.0002;
/** If the page learns of a start late, the Transport starts up to this many seconds in the past, to keep the first beat. */
const LATEST_START = 0.1;
/** To catch up after a late change, the tempo may differ from the story's by at most this factor. */
const MAX_CORRECTION = 2;

/** The driver of each Transport. A Transport has only one position, so it follows the play that began last. */
const drivers = /* @__PURE__ */ new WeakMap<ToneTransport, TransportDriver>();

/**
 * Makes Tone's Transport follow a director that plays on a mixer: its position is the story time, at the tempo that it
 * has when the play starts. When a play ends, it is stopped and has the game's tempo again, with the changes that the
 * game has scheduled. Returns a function that ends this.
 *
 * @example
 * ```ts
 * new Tone.Loop((time) => kick.triggerAttackRelease('C1', '8n', time), '4n').start(0);
 * driveTransport(director, Tone.getTransport());
 * ```
 */
export function driveTransport(director: Director, transport: ToneTransport): () => void {
  checkDirector(director, 'driveTransport');
  checkTransport(transport, 'driveTransport');
  return onEachPlay(director, (plan) => {
    const message = plan
      ? explainWrongContext(transport.context, plan.context, "Tone's Transport")
      : "Tone's Transport follows only a director that plays on a mixer. Pass { audio: createMixer() }.";
    if (message) director.warn({ code: plan ? 'bad-target' : 'no-audio', message });
    if (!plan || message) return undefined;
    drivers.get(transport)?.close();
    const driver = new TransportDriver(transport, plan);
    drivers.set(transport, driver);
    return () => driver.close();
  });
}

/**
 * Runs a Transport along one play's plan. A tick that Tone has played cannot be taken back, so this class replaces the
 * Transport's own timer. Each time that the timer fires, the class schedules the tempo for the next batch of ticks, and plays them.
 */
class TransportDriver {
  readonly #borrowed: BorrowedTransport;
  readonly #unfollow: () => void;
  /** The context time up to which starts, stops and tempo changes have been scheduled. */
  #time: number;
  /** The pass that the Transport was last started for. A start, a seek, a wait or a loop's wrap begins a new pass. */
  #passId: string | undefined;
  #isRunning = false;
  #speed = 1;
  /** When the Transport last stopped, and the first tick that it had not played. */
  #stoppedAt: number;
  #nextTick = 0;
  #pausedPosition: number | undefined;
  #isClosed = false;

  constructor(
    private readonly transport: ToneTransport,
    private readonly plan: PlaybackPlan,
  ) {
    const { context } = transport;
    this.#time = this.#stoppedAt = transport.now();
    this.#borrowed = new BorrowedTransport(transport, this.#time);
    this.#unfollow = plan.follow(context.lookAhead + outputDelayFor(context), () => plan.isClosed && this.close());
    context.off('tick', this.#borrowed.clock._boundLoop).on('tick', this.#onTimer);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const { transport } = this;
    this.#unfollow();
    if (transport.disposed) return void transport.context.off('tick', this.#onTimer);
    transport.context.off('tick', this.#onTimer).on('tick', this.#borrowed.clock._boundLoop);
    this.#borrowed.giveBack(Math.max(this.#time, transport.now()));
  }

  readonly #onTimer = (): void => {
    const until = this.transport.now();
    if (until < this.#time + SHORTEST_STEP) return;
    // The range is a little longer than needed, so that a span which goes on does not seem to end at `until`.
    const spans = this.plan.spans(this.#time, until + 2 * SHORTEST_STEP);
    if (spans[0]?.passId !== this.#passId) this.#stop(this.#time);
    for (const span of spans) {
      // `#start` plays the ticks before the start at once, and one of the game's callbacks may end the play.
      if (span.passId !== this.#passId) this.#start(span, until);
      if (this.#isClosed) return;
      if (!this.#isRunning || span.passId !== this.#passId) continue;
      // This stops just short of the end, because a tick exactly on a loop's end or on a wait belongs after that point.
      const end = Math.min(span.end - SHORTEST_STEP, until);
      this.#scheduleTempo(span, end);
      if (end < until) this.#stop(Math.max(end, this.#time));
    }
    if (spans.length === 0) this.#followPausedSeek();
    this.#time = until;
    this.#playTicksUntil(until);
  };

  /**
   * Plays the ticks up to `time`, by making Tone's clock treat it as the present. The real time may already be past the
   * end of the scheduled tempo.
   */
  #playTicksUntil(time: number): void {
    const { clock } = this.#borrowed;
    clock.now = () => (delete clock.now, time);
    clock._boundLoop();
  }

  /** Starts the Transport on the first tick of a span that can still be played, if that comes before `until`. */
  #start(span: PlaySpan, until: number): void {
    const { ticksPerSecond } = this.#borrowed;
    const earliest = Math.max(this.#stoppedAt, this.transport.immediate() - LATEST_START);
    const from = earliest > span.start + SHORTEST_STEP ? span.storyTime(earliest) : span.from;
    if (!span.resumes) this.#nextTick = 0;
    const tick = Math.max(Math.ceil(from * ticksPerSecond - TICK_ROUNDING), this.#nextTick);
    const story = tick / ticksPerSecond;
    const time = Math.max(span.contextTime(story), this.#stoppedAt + SHORTEST_STEP / 2);
    if (time >= Math.min(until, span.end - SHORTEST_STEP)) return;

    if (this.#borrowed.clock._lastUpdate < time) this.#playTicksUntil(time);
    if (this.#isClosed) return;
    this.#passId = span.passId;
    this.#isRunning = true;
    this.#time = time;
    this.#pausedPosition = undefined;
    this.#speed = (span.storyTime(time + SHORTEST_STEP) - span.storyTime(time)) / SHORTEST_STEP;
    // The Transport has stood still since `time`, so winding its clock back plays no tick twice.
    this.#borrowed.clock._lastUpdate = Math.min(this.#borrowed.clock._lastUpdate, time);
    this.#borrowed.start(tick, this.#speed, time);
  }

  #stop(time: number): void {
    if (!this.#isRunning) return;
    this.#isRunning = false;
    this.#stoppedAt = this.#time = time;
    this.#nextTick = Math.ceil(this.transport.getTicksAtTime(time));
    this.transport.pause(time);
  }

  /**
   * Schedules the tempo up to `end`, halving the range until one constant tempo fits each part. Each part starts from
   * the Transport's real position, so errors do not add up.
   */
  #scheduleTempo(span: PlaySpan, end: number): void {
    const start = this.#time;
    const seconds = end - start;
    if (seconds < SHORTEST_STEP) return;
    const [from, to] = [span.storyTime(start), span.storyTime(end)];
    const speed = (to - from) / seconds;
    const deviatesAt = (share: number): boolean =>
      Math.abs(span.storyTime(start + share * seconds) - from - share * (to - from)) > TOLERANCE * speed;
    if (seconds > 2 * SHORTEST_STEP && [0.25, 0.5, 0.75].some(deviatesAt)) {
      this.#scheduleTempo(span, start + seconds / 2);
      this.#scheduleTempo(span, end);
      return;
    }

    this.#time = end;
    const needed = (to - this.transport.getTicksAtTime(start) / this.#borrowed.ticksPerSecond) / seconds;
    // Tone keeps every change of tempo in memory for ever, so steady play must make no changes.
    if (Math.abs(needed - this.#speed) * seconds < (TOLERANCE / 100) * speed) return;
    this.#speed = Math.min(Math.max(needed, speed / MAX_CORRECTION), speed * MAX_CORRECTION);
    this.#borrowed.setSpeed(this.#speed, start);
  }

  /** Moves the Transport's position after a seek during a pause. */
  #followPausedSeek(): void {
    const { pausedAt } = this.plan;
    if (pausedAt === undefined || pausedAt === this.#pausedPosition) return;
    this.#pausedPosition = pausedAt;
    this.#stoppedAt = Math.max(this.#stoppedAt, this.#time);
    this.transport.setTicksAtTime(pausedAt * this.#borrowed.ticksPerSecond, this.#time);
  }
}
