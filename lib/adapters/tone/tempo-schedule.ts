import type { getTransport } from 'tone';

type Bpm = ReturnType<typeof getTransport>['bpm'];

/** Tone turns every curve of a tempo into these two kinds of event. */
interface TempoEvent {
  readonly type: 'setValueAtTime' | 'linearRampToValueAtTime';
  readonly time: number;
  /** In ticks a second. */
  readonly value: number;
}

/** The private parameter to which a `bpm` passes each call, as it is in Tone 15.5. */
type TempoParam = Pick<Bpm, 'value' | 'cancelScheduledValues' | 'linearRampToValueAtTime'> & {
  readonly _events: { readonly _timeline: readonly TempoEvent[] };
};

/** The methods by which a game changes a tempo. */
const WRITERS = [
  'setValueAtTime',
  'setValueCurveAtTime',
  'setTargetAtTime',
  'setRampPoint',
  'linearRampToValueAtTime',
  'exponentialRampToValueAtTime',
  'exponentialApproachValueAtTime',
  'rampTo',
  'linearRampTo',
  'exponentialRampTo',
  'targetRampTo',
  'cancelScheduledValues',
  'cancelAndHoldAtTime',
] as const;

/**
 * Keeps the game's tempo while a play sets the Transport's. The changes that the game has scheduled, and those that it
 * makes during the play, go to a second signal that drives nothing, and return to the Transport afterwards.
 */
export class TempoSchedule {
  readonly #games: Bpm;

  /** Takes over `bpm` from a context time on. */
  constructor(
    private readonly bpm: Bpm,
    time: number,
  ) {
    const Signal = bpm.constructor as new (options: object) => Bpm;
    const value = bpm.getValueAtTime(time);
    const games = (this.#games = new Signal({ context: bpm.context, units: 'bpm', value }));
    copySchedule(bpm, games, time);

    const param = paramOf(bpm);
    const isInRamp = eventsAfter(bpm, time)[0]?.type === 'linearRampToValueAtTime';
    param.cancelScheduledValues(time);
    // To cancel a ramp would also flatten the part that has been played. It ends a frame early, where `set` leaves it.
    const rampEnd = time - bpm.sampleTime;
    if (isInRamp && eventsAfter(bpm, rampEnd).length === 0) param.linearRampToValueAtTime(value, rampEnd);

    for (const name of WRITERS) {
      const write = games[name].bind(games) as (...values: unknown[]) => unknown;
      Reflect.set(bpm, name, (...values: unknown[]) => (write(...values), bpm));
    }
    const set = (next: number): void => void (games.value = next);
    Object.defineProperty(bpm, 'value', { configurable: true, get: () => param.value, set });
  }

  /** Sets the tempo at which the Transport really runs, from a context time on. */
  set(beatsPerMinute: number, time: number): void {
    paramOf(this.bpm).cancelScheduledValues(time).setValueAtTime(beatsPerMinute, time);
  }

  /** From a context time on, the Transport has the tempo that the game's schedule has reached, and the rest of it. */
  restore(time: number): void {
    for (const name of [...WRITERS, 'value']) Reflect.deleteProperty(this.bpm, name);
    copySchedule(this.#games, this.bpm, time);
    this.#games.dispose();
  }
}

function copySchedule(from: Bpm, to: Bpm, time: number): void {
  to.cancelScheduledValues(time).setValueAtTime(from.getValueAtTime(time), time);
  for (const event of eventsAfter(from, time)) to[event.type]((event.value * 60) / from.multiplier, event.time);
}

function eventsAfter(bpm: Bpm, time: number): TempoEvent[] {
  return paramOf(bpm)._events._timeline.filter((event) => event.time > time);
}

function paramOf(bpm: Bpm): TempoParam {
  return (bpm as unknown as { readonly _param: TempoParam })._param;
}
