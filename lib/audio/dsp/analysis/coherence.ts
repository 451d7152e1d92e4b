import { COLUMNS, type Spectrogram } from './spectrogram.js';

/** The test runs at several band widths, each this many times the previous width. */
const WIDENING = 4;
/** One partial spreads over about this many bins, so the bins of a band are not independent samples. */
const BINS_PER_PARTIAL = 2.5;
/**
 * Two signals share a band if the chance that unrelated sounds would agree so well in phase is below exp(-evidence).
 * The LINKING thresholds apply to signals that are not linked yet, and the lower KEEPING thresholds to linked ones.
 */
const LINKING_EVIDENCE = 10;
const KEEPING_EVIDENCE = 7;
/** The rounding error of 32-bit floats. Phases cannot be seen to agree more closely than this. */
const MIN_SCATTER = 1e-6;
/** Sounds with this correlation are the same sound, even if they are too short to give enough evidence. */
const SAME_SOUND = 0.97;
/**
 * The correlation that the shared bands must add up to. At 0.1, stretching the two sounds separately could change the
 * level of their sum by 0.8 dB at most.
 */
const LINKING_CORRELATION = 0.1;
const KEEPING_CORRELATION = 0.03;

type Sums = Record<'re' | 'im' | 'weights' | 'squares' | 'trueRe' | 'trueIm' | 'shared', Float64Array>;

/** Sums over the columns of two spectrograms, with one value for each band. */
function createSums(bins: number): Sums {
  return {
    /** The cross spectrum, at the compressed magnitudes that a spectrogram stores. */
    re: new Float64Array(bins),
    im: new Float64Array(bins),
    /** The magnitudes of that cross spectrum, and their squares. */
    weights: new Float64Array(bins),
    squares: new Float64Array(bins),
    /** The cross spectrum at the true magnitudes. */
    trueRe: new Float64Array(bins),
    trueIm: new Float64Array(bins),
    /** The magnitude of the true cross spectrum, in the parts of the band that are shared. */
    shared: new Float64Array(bins),
  };
}

/**
 * Tests whether two signals have sound in common. In a band that they share, their phase difference stays the same from
 * column to column, whatever their gains, fades and filters. Between unrelated sounds the difference is random.
 */
export class Coherence {
  readonly #sums: Sums;
  readonly #arrays: Float64Array[];

  constructor(private readonly bins: number) {
    this.#sums = createSums(bins);
    this.#arrays = Object.values(this.#sums);
  }

  /**
   * Whether two signals have sound in common. Both spectrograms must hold the same columns. If the signals `areLinked`
   * already, the lower thresholds apply.
   */
  shareSound(first: Spectrogram, second: Spectrogram, areLinked: boolean): boolean {
    let firstPower = 0;
    let secondPower = 0;
    /** The largest possible sum of the cross spectrum. */
    let overlap = 0;
    for (let slot = 0; slot < COLUMNS; slot++) {
      firstPower += first.powers[slot]!;
      secondPower += second.powers[slot]!;
      overlap += Math.sqrt(first.powers[slot]! * second.powers[slot]!);
    }
    if (!(overlap > 0)) return false;

    const minEvidence = areLinked ? KEEPING_EVIDENCE : LINKING_EVIDENCE;
    this.#sumCrossSpectrum(first, second);
    this.#findSharedBands(this.bins, minEvidence);
    for (let count = this.bins; count > 1;) {
      for (let i = 0; i < this.#arrays.length; i++) addNeighbours(this.#arrays[i]!, count);
      this.#findSharedBands((count = Math.ceil(count / WIDENING)), minEvidence);
    }
    const { trueRe, trueIm, shared } = this.#sums;
    const correlation = Math.sqrt((trueRe[0]! ** 2 + trueIm[0]! ** 2) / (firstPower * secondPower));
    const isShared = shared[0]! >= overlap * (areLinked ? KEEPING_CORRELATION : LINKING_CORRELATION);
    return isShared || correlation >= SAME_SOUND;
  }

  /** Fills the sums, with one band for each bin. */
  #sumCrossSpectrum(first: Spectrogram, second: Spectrogram): void {
    const sums = this.#sums;
    const { re: aRe, im: aIm, magnitudes: a } = first;
    const { re: bRe, im: bIm, magnitudes: b } = second;
    for (let bin = 0, at = 0; bin < this.bins; bin++) {
      let re = 0;
      let im = 0;
      let trueRe = 0;
      let trueIm = 0;
      let weights = 0;
      let squares = 0;
      for (const end = at + COLUMNS; at < end; at++) {
        const crossRe = aRe[at]! * bRe[at]! + aIm[at]! * bIm[at]!;
        const crossIm = aIm[at]! * bRe[at]! - aRe[at]! * bIm[at]!;
        const weight = a[at]! * b[at]!;
        re += crossRe;
        im += crossIm;
        trueRe += crossRe * weight;
        trueIm += crossIm * weight;
        weights += weight;
        squares += weight * weight;
      }
      sums.re[bin] = re;
      sums.im[bin] = im;
      sums.weights[bin] = weights;
      sums.squares[bin] = squares;
      sums.trueRe[bin] = trueRe;
      sums.trueIm[bin] = trueIm;
      sums.shared[bin] = 0;
    }
  }

  /** Marks a band as shared if the phases of the two signals agree in it too well to be chance. */
  #findSharedBands(count: number, minEvidence: number): void {
    const { re, im, weights, squares, trueRe, trueIm, shared } = this.#sums;
    for (let band = 0; band < count; band++) {
      const squaredWeights = weights[band]! ** 2;
      if (squaredWeights === 0) continue;
      // The effective sample size, which is small when a few loud values outweigh the rest.
      const samples = squaredWeights / squares[band]! / (count === this.bins ? 1 : BINS_PER_PARTIAL);
      const scatter = Math.max(MIN_SCATTER, 1 - (re[band]! ** 2 + im[band]! ** 2) / squaredWeights);
      // The logarithm is slow, so its upper bound is tested first. Most bands fail that test.
      if ((samples - 1) * (1 - scatter) < 2 * minEvidence * scatter) continue;
      if ((1 - samples) * Math.log(scatter) < 2 * minEvidence) continue;
      shared[band] = Math.max(shared[band]!, Math.sqrt(trueRe[band]! ** 2 + trueIm[band]! ** 2));
    }
  }
}

function addNeighbours(values: Float64Array, count: number): void {
  for (let band = 0, from = 0; from < count; band++) {
    let sum = 0;
    for (const end = Math.min(count, from + WIDENING); from < end; from++) sum += values[from]!;
    values[band] = sum;
  }
}
