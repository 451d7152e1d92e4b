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

export function checkTransport(transport: Partial<ToneTransport> | undefined, caller: string): void {
  if (typeof transport?.setTicksAtTime !== 'function' || !transport.bpm)
    throw new TypeError(`${caller} needs Tone's Transport. Pass Tone.getTransport().`);
}

/** Controls Tone's Transport for one play. Story time is the Transport's position, at the tempo that it had before. */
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

  /** Takes over from a context time on. Ticks before `Tone.now()` may have been played already. */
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

  /** `speed` is in story seconds per real second. */
  setSpeed(speed: number, time: number): void {
    this.#tempo.set(this.#bpm * speed, time);
  }

  /** Tone calls back a whole number of ticks after a start, so `tick` must be whole. */
  start(tick: number, speed: number, time: number): void {
    // With no change of tempo exactly there, rounding can make Tone pass over the first tick.
    this.setSpeed(speed, time);
    this.transport.setTicksAtTime(tick, time);
    this.transport.start(time);
  }

  giveBack(time: number): void {
    this.transport.stop(time);
    this.#tempo.restore(time);
    this.transport.loop = this.#loop;
    this.clock.callback = this.#callback;
  }

  /** Tone plays ticks in batches. Up to 15.5.44, it may play a tick on the border between two batches twice. */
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
