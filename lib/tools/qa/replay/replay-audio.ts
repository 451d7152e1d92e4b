import type { Director, PlayOptions } from '../../../runtime/index.js';
import type { VirtualDevice } from '../device/virtual-device.js';

/** The director of a replay, and whatever takes the place of the tester's audio. Frames are given by their index. */
export interface ReplayAudio {
  readonly director: Director;
  readonly device?: VirtualDevice;
  /** Starts the play that was already under way when the trace began. */
  joinPlay(): void;
  /** Lets time pass up to a frame, and returns the timestamp for its update. */
  advanceTo(index: number): number;
  /** Gives the `play` command that comes before a frame, either now or when the tester's sound was ready for it. */
  play(index: number, options: PlayOptions): void;
}
