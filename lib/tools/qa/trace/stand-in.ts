import type { ClockSource, Director } from '../../../runtime/index.js';
import type { VirtualDevice } from '../device/virtual-device.js';

/** What takes the place of a tester's audio in a replay. */
export interface StandIn {
  readonly audio: ClockSource | undefined;
  readonly device: VirtualDevice | undefined;
  /** Starts a play where the trace begins, in the middle of one. */
  join(director: Director): void;
  /** Lets time pass up to a frame, and gives its timestamp. */
  reach(index: number, director: Director): number;
  /** Gives the `play` that comes before a frame, now or when the tester's sound was ready for it. */
  play(index: number, director: Director): void;
}
