import { createChannels } from '../../../core/index.js';

/** Stereo samples that grow at the end. */
export class SampleBuffer {
  #channels = createChannels(2, 0);
  #length = 0;

  get channels(): Float32Array[] {
    return this.#channels.map((samples) => samples.subarray(0, this.#length));
  }

  append(block: readonly Float32Array[]): void {
    const length = this.#length + block[0]!.length;
    if (length > this.#channels[0]!.length) {
      const grown = createChannels(2, 2 * length);
      grown.forEach((samples, channel) => samples.set(this.#channels[channel]!));
      this.#channels = grown;
    }
    block.forEach((samples, channel) => this.#channels[channel]!.set(samples, this.#length));
    this.#length = length;
  }
}
