import { RecentValues } from '../heard-time/recent-values.js';

/** Two seconds at 480 frames a second: the largest audio offset on top of the slowest device. */
const READINGS_KEPT = 1024;

/** Where an engine has lately been. The ear is a little in its past, where the rate may have been another. */
export class PolledHistory {
  readonly #times = new RecentValues(READINGS_KEPT);
  readonly #positions = new RecentValues(READINGS_KEPT);

  get isEmpty(): boolean {
    return this.#times.count === 0;
  }

  get newestTime(): number {
    return this.#times.at(0);
  }

  get oldestTime(): number {
    return this.#times.at(this.#times.count - 1);
  }

  /** Whether the last two readings differ. */
  get isMoving(): boolean {
    return this.#times.count > 1 && this.#positions.at(0) > this.#positions.at(1);
  }

  add(time: number, position: number): void {
    this.#times.add(time);
    this.#positions.add(position);
  }

  clear(): void {
    this.#times.clear();
    this.#positions.clear();
  }

  /** The position at a time. Outside the readings it moves at `speed`. */
  at(time: number, speed: number): number {
    const times = this.#times;
    const positions = this.#positions;
    let age = 0;
    while (age < times.count - 1 && times.at(age) > time) age++;
    const since = time - times.at(age);
    if (age === 0 || since < 0) return positions.at(age) + since * speed;
    const share = since / (times.at(age - 1) - times.at(age));
    return positions.at(age) + share * (positions.at(age - 1) - positions.at(age));
  }
}
