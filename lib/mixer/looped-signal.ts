import type { Signal } from '../dsp/signal.js';

/** A signal that plays up to the end of a range and then repeats the range for ever. Filters read across the seam. */
export class LoopedSignal implements Signal {
  readonly channelCount: number;
  #from = 0;
  #length = Infinity;

  constructor(private readonly source: Signal) {
    this.channelCount = source.channelCount;
  }

  /** In frames, which may be fractional: each pass is rounded by itself, so the passes never drift. */
  setLoop(from: number, to: number): void {
    this.#from = from;
    this.#length = Math.max(1, to - from);
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    for (let done = 0; done < count;) {
      const frame = start + done;
      let pass = Math.max(0, Math.floor((frame - this.#from) / this.#length));
      if (frame >= this.#startOf(pass + 1)) pass++;
      const frames = Math.min(count - done, this.#startOf(pass + 1) - frame);
      const rewound = pass === 0 ? 0 : this.#startOf(pass) - Math.round(this.#from);
      this.source.read(frame - rewound, frames, out, offset + done);
      done += frames;
    }
  }

  #startOf(pass: number): number {
    return Math.round(this.#from + pass * this.#length);
  }
}
