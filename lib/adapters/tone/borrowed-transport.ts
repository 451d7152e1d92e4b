import type { getTransport } from 'tone';
import { TempoSchedule } from './tempo-schedule.js';

/** What `Tone.getTransport()` returns. */
export type ToneTransport = ReturnType<typeof getTransport>;

/** A position within this many ticks of a whole tick counts as that tick. */
export const TICK_ROUNDING = 1e-6;

/** The private clock of a Transport, as it is in Tone 15.5. */
interface TickClock {
  /** Runs the Transport's events for one tick. */
  callback: (time: number, tick: number) => void;
  /** The context time up to which ticks have been played. */
  _lastUpdate: number;
  /** Plays the ticks from `_lastUpdate` up to `now()`. */
  readonly _boundLoop: () => void;
  now?: () => number;
}

/**
 * Takes Tone's Transport over from the game for one play, and gives it back afterwards. The Transport's position is the
 * story time, measured at the tempo that the game had set.
 */
export class BorrowedTransport {
  /** The ticks in a second of story time. */
  readonly ticksPerSecond: number;
  readonly clock: TickClock;
  /** The tick that was played last, or -1. */
  lastTick = -1;

  readonly #callback: TickClock['callback'];
  readonly #bpm: number;
  readonly #tempo: TempoSchedule;
  readonly #loop: boolean;

  /** Takes over at the context time `time`. Tone may already have played the ticks before `Tone.now()`. */
  constructor(
    private readonly transport: ToneTransport,
    time: number,
  ) {
    this.clock = (transport as unknown as { readonly _clock: TickClock })._clock;
    this.#callback = this.clock.callback;
    this.#dropRepeatedTicks();
    this.#bpm = transport.bpm.getValueAtTime(time);
    this.#loop = transport.loop;
    this.ticksPerSecond = (this.#bpm / 60) * transport.PPQ;
    transport.loop = false;
    transport.pause(time);
    this.#tempo = new TempoSchedule(transport.bpm, time);
    this.setSpeed(1, time);
  }

  /** Changes the tempo at the context time `time`. `speed` is in story seconds per real second. */
  setSpeed(speed: number, time: number): void {
    this.#tempo.set(this.#bpm * speed, time);
  }

  /**
   * Starts the Transport from `tick`. It must be a whole number, because Tone runs its events only at whole ticks
   * counted from the start.
   */
  start(tick: number, speed: number, time: number): void {
    // Unless a tempo change lies exactly at the start, a rounding error can make Tone skip the first tick.
    this.setSpeed(speed, time);
    this.transport.setTicksAtTime(tick, time);
    this.transport.start(time);
  }

  /** Stops the Transport, and restores the game's tempo and loop setting. */
  giveBack(time: number): void {
    this.transport.stop(time);
    this.#tempo.restore(time);
    this.transport.loop = this.#loop;
    this.clock.callback = this.#callback;
  }

  /** Filters out repeated ticks. Tone, up to 15.5.44, may play a tick twice if it lies between two batches of ticks. */
  #dropRepeatedTicks(): void {
    const callback = this.#callback;
    let lastTime = -Infinity;
    this.clock.callback = (time, tick) => {
      if (tick === this.lastTick && time - lastTime < this.transport.bpm.getDurationOfTicks(1, time)) return;
      this.lastTick = tick;
      lastTime = time;
      callback(time, tick);
    };
  }
}
