import { createChannels } from '../../../core/index.js';
import type { Splice } from './recording-clock.js';

/** Some stereo samples. `frame` is the context time at which they start, counted in samples. */
export interface Block {
  readonly frame: number;
  readonly channels: readonly Float32Array[];
}

/** Writes each recorded block at its time in the recording, with silence wherever nothing was heard. */
export class SoundtrackBuilder {
  readonly #blocks: Block[] = [];
  readonly #splices: Splice[] = [];
  #written = 0;

  constructor(
    private readonly sampleRate: number,
    private readonly write: (channels: readonly Float32Array[]) => void,
  ) {}

  add(block: Block): void {
    this.#blocks.push(block);
  }

  splice(splice: Splice): void {
    this.#splices.push(splice);
  }

  /** Writes the samples from before a context time, but none past the recording time `end`. */
  writeUpTo(contextTime: number, end = Infinity): void {
    const [blocks, splices] = [this.#blocks, this.#splices];
    const toFrame = (seconds: number): number => Math.round(seconds * this.sampleRate);
    while (splices.length > 0 && blocks[0] && blocks[0].frame < toFrame(contextTime)) {
      const { frame, channels } = blocks[0];
      while (splices[1] && toFrame(splices[1].from) <= frame) splices.shift();
      const { length } = channels[0]!;
      const count = Math.min(length, toFrame(Math.min(contextTime, splices[1]?.from ?? Infinity)) - frame);
      if (count === length) blocks.shift();
      else blocks[0] = { frame: frame + count, channels: channels.map((samples) => samples.subarray(count)) };

      const place = frame + toFrame(splices[0]!.offset);
      this.fill(Math.min(end, place / this.sampleRate));
      const [from, to] = [this.#written - place, Math.min(count, toFrame(end) - place)];
      if (to > from) this.#put(channels.map((samples) => samples.subarray(from, to)));
    }
  }

  /** Writes silence up to a recording time. */
  fill(end: number): void {
    const last = Math.round(end * this.sampleRate);
    while (this.#written < last) this.#put(createChannels(2, Math.min(this.sampleRate, last - this.#written)));
  }

  #put(channels: readonly Float32Array[]): void {
    this.#written += channels[0]!.length;
    this.write(channels);
  }
}
