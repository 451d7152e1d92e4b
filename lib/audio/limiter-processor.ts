import { Limiter } from '../dsp/limiter.js';

/** The audio thread's end of a mixer's limiter. Any message closes it, and it answers after its last block. */
export class LimiterProcessor {
  readonly #limiter: Limiter;
  #isOpen = true;

  constructor(
    private readonly port: MessagePort,
    sampleRate: number,
    options: unknown,
  ) {
    this.#limiter = new Limiter(sampleRate, (options as { ceilingDb: number }).ceilingDb);
    port.onmessage = () => (this.#isOpen = false);
  }

  process(_currentFrame: number, inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const output = outputs[0]!;
    for (let channel = 0; channel < output.length; channel++) {
      const input = inputs[0]?.[channel];
      if (input) output[channel]!.set(input);
      else output[channel]!.fill(0);
    }
    this.#limiter.process(output[0]!, output[1]!);
    if (this.#isOpen) return true;
    this.port.onmessage = null;
    this.port.postMessage('closed');
    return false;
  }
}
