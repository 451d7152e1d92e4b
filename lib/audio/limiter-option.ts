/** Whether to limit the sum of the stems. True sets the ceiling at -1 dB of full scale. */
export type LimiterOption =
  | boolean
  | {
      /** The level that no sample passes, in dB of full scale, from -60 to 0. */
      readonly ceilingDb: number;
    };

/** Leaves room for the peaks between samples. */
const DEFAULT_CEILING_DB = -1;

/** The ceiling, or undefined for no limiter. */
export function ceilingOf(limiter: LimiterOption | undefined): number | undefined {
  if (!limiter) return undefined;
  const ceilingDb = limiter === true ? DEFAULT_CEILING_DB : limiter.ceilingDb;
  if (ceilingDb <= 0 && ceilingDb >= -60) return ceilingDb;
  throw new RangeError(`limiter.ceilingDb must be from -60 to 0, but it is ${String(ceilingDb)}.`);
}
