import type { getTransport } from 'tone';
import { TempoSchedule } from './tempo-schedule.js';

/** What `Tone.getTransport()` returns. */
export type ToneTransport = ReturnType<typeof getTransport>;

/** A position this little short of a tick is on it. */
export const TICK_ROUNDING = 1e-6;

/** The private clock of a Transport, which calls the Transport back at each tick. */
interface TickCaller {
  callback: (time: number, tick: number) => void;
}

export function checkTransport(transport: Partial<ToneTransport> | undefined, caller: string): void {
  if (typeof transport?.setTicksAtTime !== 'function' || !transport.bpm)
    throw new TypeError(`${caller} needs Tone's Transport. Pass Tone.getTransport().`);
}

/** Tone's Transport while a play has the use of it. Story time is its position, at the tempo that it was found with. */
export class TransportLoan {
  /** In a second of story time. */
  readonly ticksPerSecond: number;

  /** The tick that was played last, or -1. */
  lastTick = -1;

  readonly #restoreCallback: () => void;
  readonly #bpm: number;
  readonly #tempo: TempoSchedule;
  readonly #loop: boolean;

  /** Takes it from a context time on. Ticks before `Tone.now()` may have been played already. */
  constructor(
    private readonly transport: ToneTransport,
    time: number,
  ) {
    this.#restoreCallback = this.#dropRepeatedTicks();
    this.#bpm = transport.bpm.getValueAtTime(time);
    this.#loop = transport.loop;
    this.ticksPerSecond = (this.#bpm / 60) * transport.PPQ;
    transport.loop = false;
    transport.pause(time);
    this.#tempo = new TempoSchedule(transport.bpm, time);
    this.setSpeed(1, time);
  }

  /** In story seconds a second. */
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
    this.#restoreCallback();
  }

  /** Tone plays ticks a range of time at once, and up to 15.5.44 it may play a tick on the end of a range twice. */
  #dropRepeatedTicks(): () => void {
    const clock = (this.transport as unknown as { readonly _clock: TickCaller })._clock;
    const { callback } = clock;
    let lastTime = -Infinity;
    clock.callback = (time, tick) => {
      if (tick === this.lastTick && time - lastTime < this.transport.bpm.getDurationOfTicks(1, time)) return;
      this.lastTick = tick;
      lastTime = time;
      callback(time, tick);
    };
    return () => (clock.callback = callback);
  }
}
