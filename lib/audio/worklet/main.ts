/** The entry of the audio thread. It is bundled on its own, and nothing on the page imports it. */
import { type Processor, PROCESSORS } from './processors.js';

declare const sampleRate: number;
declare const currentFrame: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new (options: never) => AudioWorkletProcessor): void;

for (const [name, Inner] of Object.entries(PROCESSORS)) {
  class Registered extends AudioWorkletProcessor {
    readonly #inner: Processor;

    constructor(options?: AudioWorkletNodeOptions) {
      super();
      this.#inner = new Inner(this.port, sampleRate, options?.processorOptions);
    }

    process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
      return this.#inner.process(currentFrame, inputs, outputs);
    }
  }
  try {
    registerProcessor(name, Registered);
  } catch {
    // A second copy of the package, as after a hot reload, finds the name taken and uses the first copy's processor.
  }
}
