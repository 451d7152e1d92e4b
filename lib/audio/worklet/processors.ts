import { LimiterProcessor } from './limiter-processor.js';
import { MixerProcessor } from './mixer-processor.js';
import { LIMITER_PROCESSOR, MIXER_PROCESSOR } from './worklet-protocol.js';

export interface Processor {
  /** Renders the block that starts at `currentFrame`. Returns false after the last block. */
  process(currentFrame: number, inputs: Float32Array[][], outputs: Float32Array[][]): boolean;
}

/**
 * The processors of the audio thread, by the name that a worklet node asks for. A host that runs several audio threads in one
 * realm passes an object that stands for each `thread`.
 */
export const PROCESSORS: Readonly<
  Record<string, new (port: MessagePort, sampleRate: number, options: unknown, thread?: object) => Processor>
> = { [MIXER_PROCESSOR]: MixerProcessor, [LIMITER_PROCESSOR]: LimiterProcessor };
