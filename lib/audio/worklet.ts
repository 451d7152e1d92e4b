/** The entry of the audio thread. It is bundled on its own, and nothing on the page imports it. */
import { Limiter } from '../dsp/limiter.js';
import { Renderer } from '../mixer/renderer.js';
import type { Command } from '../time/transport.js';
import { reasonOf } from '../time/warning.js';
import { LIMITER_PROCESSOR, MIXER_PROCESSOR, type Report, type Request } from './worklet-protocol.js';

declare const sampleRate: number;
declare const currentFrame: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new (options: never) => AudioWorkletProcessor): void;

class MixerProcessor extends AudioWorkletProcessor {
  #renderer: Renderer | undefined;
  #commands: Command[] = [];
  #nextFrame = 0;
  #isClosing = false;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Request>) => {
      if (data.kind === 'commands') this.#commands = this.#commands.concat(data.commands);
      else if (data.kind === 'survey') this.#renderer?.learn(data.src, data.survey);
      else if (data.kind === 'close') this.#isClosing = true;
      else {
        try {
          this.#renderer = new Renderer(data.soundtrack, sampleRate);
        } catch (cause) {
          this.#report({ kind: 'failed', reason: reasonOf(cause) });
        }
      }
    };
  }

  process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    // Chromium now and then leaves `currentFrame` a block behind, so the count here is trusted over a repeat.
    const frame = Math.max(currentFrame, this.#nextFrame);
    this.#nextFrame = frame + outputs[0]![0]!.length;
    const renderer = this.#renderer;
    if (renderer && this.#commands.length > 0) this.#take(renderer, frame);
    renderer?.render(frame, outputs);
    if (!this.#isClosing || renderer?.isSilent === false) return true;
    this.#report({ kind: 'closed' });
    return false;
  }

  #take(renderer: Renderer, frame: number): void {
    this.#report({ kind: 'taken', contextTimes: this.#commands.map((command) => renderer.apply(command, frame)) });
    this.#commands = [];
  }

  #report(report: Report): void {
    this.port.postMessage(report);
  }
}

class LimiterProcessor extends AudioWorkletProcessor {
  readonly #limiter: Limiter;
  #isOpen = true;

  constructor({ processorOptions }: { processorOptions: { ceilingDb: number } }) {
    super();
    this.#limiter = new Limiter(sampleRate, processorOptions.ceilingDb);
    this.port.onmessage = () => (this.#isOpen = false);
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const output = outputs[0]!;
    for (let channel = 0; channel < output.length; channel++) {
      const input = inputs[0]?.[channel];
      if (input) output[channel]!.set(input);
      else output[channel]!.fill(0);
    }
    this.#limiter.process(output[0]!, output[1]!);
    return this.#isOpen;
  }
}

try {
  registerProcessor(MIXER_PROCESSOR, MixerProcessor);
  registerProcessor(LIMITER_PROCESSOR, LimiterProcessor);
} catch {
  // A second copy of the package, as after a hot reload, finds the names taken and uses the first copy's processors.
}
