/**
 * The phase vocoder's working arrays, with one entry for each region of a spectrum. A region is one peak with its bins,
 * from valley to valley.
 */
export interface Regions {
  count: number;
  /** The first bin, and the bin of the peak. */
  readonly edges: Int32Array;
  readonly peaks: Int32Array;
  /** The phase rotation, as a unit complex number, and the gain. */
  readonly re: Float64Array;
  readonly im: Float64Array;
  readonly gains: Float32Array;
  /** The cross spectrum of the last grain and the new one, and the power of each, summed over the linked chains. */
  readonly crossRe: Float64Array;
  readonly crossIm: Float64Array;
  readonly lastPowers: Float64Array;
  readonly newPowers: Float64Array;
  /** The peak's harmonic number, or 0 if the peak is not a harmonic. */
  readonly harmonics: Int32Array;
}

export function createRegions(bins: number): Regions {
  const length = (bins >> 1) + 2;
  return {
    count: 0,
    edges: new Int32Array(length),
    peaks: new Int32Array(length),
    re: new Float64Array(length),
    im: new Float64Array(length),
    gains: new Float32Array(length),
    crossRe: new Float64Array(length),
    crossIm: new Float64Array(length),
    lastPowers: new Float64Array(length),
    newPowers: new Float64Array(length),
    harmonics: new Int32Array(length),
  };
}

/** Splits a power spectrum into regions at its valleys. */
export function findRegions(regions: Regions, power: Float32Array): void {
  const { edges, peaks } = regions;
  let count = 1;
  let peakCount = 0;
  // The loop has no branches, because on noise the processor would mispredict every other one.
  for (let bin = 1, wasRising = 1; bin < power.length; bin++) {
    const isRising = +(power[bin]! >= power[bin - 1]!);
    edges[count] = bin;
    peaks[peakCount] = bin - 1;
    count += isRising & ~wasRising;
    peakCount += wasRising & ~isRising;
    wasRising = isRising;
  }
  peaks[peakCount] = power.length - 1;
  edges[count] = power.length;
  regions.count = count;
}
