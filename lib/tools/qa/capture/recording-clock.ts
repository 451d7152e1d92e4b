/** From the context time `from` on, a sample's time in the recording is its context time plus `offset`. */
export interface Splice {
  readonly from: number;
  readonly offset: number;
}

/** Heard time that differs from the page clock by more seconds than this has jumped. A smaller difference is drift. */
const LEAST_STEP = 0.008;

/**
 * The time of a recording, from 0 at its first frame. It follows heard time while the audio device plays, and the page
 * clock while the device is stopped. After such a gap, `onSplice` says where the sound belongs in the recording.
 */
export class RecordingClock {
  /** The context time up to which every sample's time in the recording is known. */
  settled = -Infinity;

  #time = 0;
  #pageTime: number | undefined;
  #heard: number | undefined;
  /** Recording time minus context time. It is undefined while the device stands still. */
  #offset: number | undefined;

  constructor(private readonly onSplice: (splice: Splice) => void) {}

  /** The recording time of a page time. `heard` and `rendered` are context times, and all are in seconds. */
  at(pageTime: number, heard: number | undefined, rendered: number): number {
    const passed = Math.max(0, pageTime - (this.#pageTime ?? pageTime));
    const isMoving = heard !== undefined && heard - (this.#heard ?? -Infinity) >= passed / 2;
    this.#pageTime = pageTime;
    this.#heard = heard;
    this.#time += passed;

    if (!isMoving) {
      // A context that is suspended still plays out what it has rendered.
      if (this.#offset !== undefined) this.settled = heard ?? rendered;
      this.#offset = undefined;
      return this.#time;
    }
    if (this.#offset === undefined || Math.abs(heard + this.#offset - this.#time) > LEAST_STEP) {
      this.#offset = this.#time - heard;
      this.onSplice({ from: this.settled, offset: this.#offset });
    }
    this.settled = Math.max(this.settled, heard);
    return (this.#time = heard + this.#offset);
  }
}
