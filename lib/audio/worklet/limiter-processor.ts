import { createLimiter, type Limiter, type LimiterSetting } from '../dsp/limiter/limiter.js';

/** Runs the master limiter on the audio thread. It posts 'started', and after any message it posts 'closed'. */
export class LimiterProcessor {
  readonly #limiter: Limiter | undefined;
  #isOpen = true;

  constructor(
    private readonly port: MessagePort,
    sampleRate: number,
    options: unknown,
  ) {
    this.#limiter = createLimiter(options as LimiterSetting, sampleRate);
    port.onmessage = () => (this.#isOpen = false);
    port.postMessage('started');
  }

  process(_currentFrame: number, inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const output = outputs[0]!;
    for (let channel = 0; channel < output.length; channel++) {
      const input = inputs[0]?.[channel];
      if (input) output[channel]!.set(input);
      else output[channel]!.fill(0);
    }
    this.#limiter?.process(output);
    if (this.#isOpen) return true;
    this.port.onmessage = null;
    this.port.postMessage('closed');
    return false;
  }
}
