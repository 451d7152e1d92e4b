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
const SCHEDULING_METHODS = [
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
 * Saves the game's tempo while a play controls the Transport. The tempo changes that the game has scheduled, or makes
 * during the play, go to a spare Tone signal that drives nothing. They are copied back when the play ends.
 */
export class TempoSchedule {
  readonly #gameTempo: Bpm;

  /** Takes over `bpm` at the context time `time`. */
  constructor(
    private readonly bpm: Bpm,
    time: number,
  ) {
    const Signal = bpm.constructor as new (options: object) => Bpm;
    const value = bpm.getValueAtTime(time);
    const gameTempo = (this.#gameTempo = new Signal({ context: bpm.context, units: 'bpm', value }));
    copySchedule(bpm, gameTempo, time);

    const param = paramOf(bpm);
    const isInRamp = eventsAfter(bpm, time)[0]?.type === 'linearRampToValueAtTime';
    param.cancelScheduledValues(time);
    // Cancelling a ramp also flattens the part that has been played, so that part is put back. It ends one sample
    // early, so that `set` does not cancel it again.
    const rampEnd = time - bpm.sampleTime;
    if (isInRamp && eventsAfter(bpm, rampEnd).length === 0) param.linearRampToValueAtTime(value, rampEnd);

    for (const name of SCHEDULING_METHODS) {
      const write = gameTempo[name].bind(gameTempo) as (...values: unknown[]) => unknown;
      Reflect.set(bpm, name, (...values: unknown[]) => (write(...values), bpm));
    }
    const set = (next: number): void => void (gameTempo.value = next);
    Object.defineProperty(bpm, 'value', { configurable: true, get: () => param.value, set });
  }

  /** Sets the tempo at which the Transport really runs, from a context time on. */
  set(beatsPerMinute: number, time: number): void {
    paramOf(this.bpm).cancelScheduledValues(time).setValueAtTime(beatsPerMinute, time);
  }

  /** Puts the Transport back on the game's schedule, from a context time on. */
  restore(time: number): void {
    for (const name of [...SCHEDULING_METHODS, 'value']) Reflect.deleteProperty(this.bpm, name);
    copySchedule(this.#gameTempo, this.bpm, time);
    this.#gameTempo.dispose();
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
