import { LimiterProcessor } from './limiter-processor.js';
import { MixerProcessor } from './mixer-processor.js';
import { LIMITER_PROCESSOR, MIXER_PROCESSOR } from './worklet-protocol.js';

export interface Processor {
  /** Renders the block at a frame. Gives whether there will be more. */
  process(currentFrame: number, inputs: Float32Array[][], outputs: Float32Array[][]): boolean;
}

/** All that runs on the audio thread, by the name that its node asks for. */
export const PROCESSORS: Readonly<
  Record<string, new (port: MessagePort, sampleRate: number, options: unknown) => Processor>
> = { [MIXER_PROCESSOR]: MixerProcessor, [LIMITER_PROCESSOR]: LimiterProcessor };
