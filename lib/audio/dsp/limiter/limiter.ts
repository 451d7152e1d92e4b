import { InstantLimiter } from './instant-limiter.js';
import { lookaheadFrames, LookaheadLimiter } from './lookahead-limiter.js';

/**
 * How the sum of the stems is limited. Without this option, a limiter with no delay keeps it within full scale and
 * leaves a quieter mix untouched. True chooses a look-ahead limiter with a ceiling of -1 dB, and false chooses none.
 */
export type LimiterOption =
  | boolean
  | {
      /** The level that no sample passes, in dB of full scale, from -60 to 0. */
      readonly ceilingDb: number;
    };

/** A checked {@link LimiterOption}. It is plain data, so it can be sent to the audio thread. */
export type LimiterSetting =
  { readonly kind: 'none' | 'instant' } | { readonly kind: 'lookahead'; readonly ceilingDb: number };

export interface Limiter {
  /** Limits the next frames in place. */
  process(channels: readonly Float32Array[]): void;
}

/** The ceiling is below 0 dB to leave room for the peaks between samples. */
const DEFAULT_CEILING_DB = -1;

export function limiterSettingOf(limiter: LimiterOption | undefined): LimiterSetting {
  if (!limiter) return { kind: limiter === false ? 'none' : 'instant' };
  const ceilingDb = limiter === true ? DEFAULT_CEILING_DB : limiter.ceilingDb;
  if (ceilingDb <= 0 && ceilingDb >= -60) return { kind: 'lookahead', ceilingDb };
  throw new RangeError(`limiter.ceilingDb must be from -60 to 0, but it is ${String(ceilingDb)}.`);
}

export function limiterDelayFrames({ kind }: LimiterSetting, sampleRate: number): number {
  return kind === 'lookahead' ? lookaheadFrames(sampleRate) : 0;
}

export function createLimiter(setting: LimiterSetting, sampleRate: number): Limiter | undefined {
  if (setting.kind === 'lookahead') return new LookaheadLimiter(sampleRate, setting.ceilingDb);
  return setting.kind === 'instant' ? new InstantLimiter(sampleRate) : undefined;
}
