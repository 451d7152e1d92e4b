import type { Observable } from 'rxjs';
import {
  checkFinite,
  type CompiledRtpc,
  DILATION_RTPC,
  type RtpcInputs,
  RtpcValue,
  suggest,
} from '../../core/index.js';
import type { Snapshot } from '../saving/snapshot-format.js';
import { LatestValue } from './latest-value.js';

/** A real-time parameter control: a number that the game or the timeline sets, and that the document maps to sound. */
export interface Rtpc {
  /** The value at the moment shown. Setting it clamps it to its range, and overrules the keys until {@link reset}. */
  value: number;
  /** The current value on subscription, then each change. */
  readonly value$: Observable<number>;
  /** Makes the RTPC follow its keys, or its default, again. */
  reset(): void;
}

interface Entry {
  state: RtpcValue;
  readonly latest: LatestValue;
  readonly handle: Rtpc;
}

/** The RTPCs of one director. Values that the game sets last from play to play. */
export class Rtpcs {
  #entries: Entry[] = [];
  #moment: RtpcInputs | undefined;

  /** `send` tells the sound about each value that the game sets. */
  constructor(
    compiled: readonly CompiledRtpc[],
    private readonly send: (index: number, value: number | undefined) => void,
  ) {
    this.declare(compiled);
  }

  /** Takes the RTPCs of a new timeline. An RTPC with a known name keeps its handle and the value that the game has set. */
  declare(compiled: readonly CompiledRtpc[]): void {
    this.#entries = compiled.map((plan) => {
      const entry = this.#entries.find(({ state }) => state.plan.name === plan.name) ?? this.#createEntry(plan);
      entry.state = Object.assign(new RtpcValue(plan), { override: entry.state.override });
      return entry;
    });
  }

  get(name: string): Rtpc {
    const entry = this.#entries.find(({ state }) => state.plan.name === name);
    if (entry) return entry.handle;
    const names = this.#entries.map(({ state }) => state.plan.name);
    throw new RangeError(`There is no RTPC "${name}". Declare it in the document's "rtpcs".${suggest(name, names)}`);
  }

  /** The values that the game has set, by name. */
  get overrides(): Snapshot['rtpcs'] {
    return this.#entries.flatMap(({ state: { plan, override } }) =>
      override === undefined ? [] : [[plan.name, override]],
    );
  }

  set overrides(values: Snapshot['rtpcs']) {
    const byName = new Map(values);
    for (const { state, handle } of this.#entries) {
      const value = state.plan.name === DILATION_RTPC ? undefined : byName.get(state.plan.name);
      if (value === undefined) handle.reset();
      else handle.value = value;
    }
  }

  /** Sends the values that the game has set to the sound of a new play. */
  resend(): void {
    this.#entries.forEach(({ state }, index) => state.override !== undefined && this.send(index, state.override));
  }

  /** Updates the values for a moment of a play. Undefined means that nothing is playing, and gives the defaults. */
  show(moment: RtpcInputs | undefined): void {
    this.#moment = moment;
    for (const { state, latest } of this.#entries) {
      state.update(this.#moment);
      if (state.value !== latest.value) latest.set(state.value);
    }
  }

  close(): void {
    for (const { latest } of this.#entries) latest.close();
  }

  #createEntry(plan: CompiledRtpc): Entry {
    const state = new RtpcValue(plan);
    const latest = new LatestValue(state.value);
    const override = (value: number | undefined): void => {
      const index = this.#entries.indexOf(entry);
      entry.state.override = value;
      if (index >= 0) this.send(index, value);
      this.show(this.#moment);
    };
    const handle = {
      get value() {
        return latest.value;
      },
      set value(value) {
        if (plan.name === DILATION_RTPC)
          throw new TypeError('The RTPC "dilation" follows the play. To change it, call setDilation().');
        override(checkFinite(value, `The RTPC "${plan.name}"`));
      },
      value$: latest.observable,
      reset: () => override(undefined),
    };
    const entry: Entry = { state, latest, handle };
    return entry;
  }
}
