import type { Observable } from 'rxjs';
import { LatestValue } from './latest-value.js';

/** One factor of a {@link TimeScale}. */
export interface Lease {
  /** The factor: 1 is normal speed, 0.1 is slow motion and 0 is a pause. */
  value: number;
  /** Takes the factor out of the product for good. Releasing twice is harmless. */
  release(): void;
}

/**
 * The game's global time scale: the product of all leases. Nobody sets it, so nobody can forget to set it back,
 * and a pause menu and two cinematics never undo one another.
 *
 * @example
 * ```ts
 * const menu = timeScale.lease(0);
 * menu.release();
 * ```
 */
export class TimeScale {
  readonly #leases: { factor: number }[] = [];
  readonly #latest = new LatestValue<number>(1);

  /** The current product on subscription, then each change. */
  readonly value$: Observable<number> = this.#latest.observable;

  /** The product of all leases; 1 when there are none. */
  get value(): number {
    return this.#latest.value;
  }

  /** Multiplies the time scale by `value` until the lease is changed or released. */
  lease(value = 1): Lease {
    const entry = { factor: checkFactor(value) };
    const leases = this.#leases;
    const update = (): void => this.#update();
    leases.push(entry);
    update();
    return {
      get value() {
        return entry.factor;
      },
      set value(factor) {
        entry.factor = checkFactor(factor);
        update();
      },
      release() {
        if (leases.includes(entry)) leases.splice(leases.indexOf(entry), 1);
        update();
      },
    };
  }

  #update(): void {
    let product = 1;
    for (const { factor } of this.#leases) product *= factor;
    this.#latest.set(product);
  }
}

function checkFactor(factor: number): number {
  if (Number.isFinite(factor) && factor >= 0) return factor;
  throw new RangeError(`A time scale must be a finite number of 0 or more, but it is ${String(factor)}.`);
}
