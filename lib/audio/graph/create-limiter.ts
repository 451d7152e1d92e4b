import { InstantLimiter } from '../dsp/instant-limiter.js';
import { LookaheadLimiter } from '../dsp/lookahead-limiter.js';
import type { LimiterSetting } from './limiter-option.js';

export interface Limiter {
  /** Limits the next frames in place. */
  process(channels: readonly Float32Array[]): void;
}

export function createLimiter(setting: LimiterSetting, sampleRate: number): Limiter | undefined {
  if (setting.kind === 'none') return undefined;
  return setting.kind === 'instant'
    ? new InstantLimiter(sampleRate)
    : new LookaheadLimiter(sampleRate, setting.ceilingDb);
}
