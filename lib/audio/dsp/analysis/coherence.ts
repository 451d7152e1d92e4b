import { COLUMNS, type Spectrogram } from './spectrogram.js';

/** Bands are judged at several widths, each this many times the last. */
const WIDENING = 4;
/** One partial shows in about this many bins, so a band has that much less evidence than it has bins. */
const BINS_PER_PARTIAL = 2.5;
/**
 * A band is shared if unrelated sounds would keep their phases as well with a chance of e to the minus this: to link two
 * sounds, and to keep them linked.
 */
const LINKING_EVIDENCE = 10;
const KEEPING_EVIDENCE = 7;
/** The rounding of single floats, beyond which phases cannot be seen to agree. */
const LEAST_SCATTER = 1e-6;
/** Sounds with this correlation are the same, even if they are too short to give that evidence. */
const SAME_SOUND = 0.97;
/**
 * The correlation that the shared bands must amount to, to link two sounds and to keep them linked. With 0.1, phases of
 * their own could change the level of the sum by 0.8 dB at the most.
 */
const LINKING_CORRELATION = 0.1;
const KEEPING_CORRELATION = 0.03;

/**
 * Tells whether two signals have sound in common. In a band that they share, the difference of their phases stays the
 * same from column to column, whatever their gains, fades and filters. Between unrelated sounds it wanders.
 */
export class Coherence {
  /** For each band: the sum of its cross spectrum, the sum of the magnitudes of that, and the sum of their squares. */
  readonly #re: Float64Array;
  readonly #im: Float64Array;
  readonly #weights: Float64Array;
  readonly #squares: Float64Array;
  /** The sum of its cross spectrum at the true magnitudes. */
  readonly #trueRe: Float64Array;
  readonly #trueIm: Float64Array;
  /** The magnitude of the true cross spectrum in the parts of each band that are shared. */
  readonly #shared: Float64Array;

  constructor(private readonly bins: number) {
    this.#re = new Float64Array(bins);
    this.#im = new Float64Array(bins);
    this.#weights = new Float64Array(bins);
    this.#squares = new Float64Array(bins);
    this.#trueRe = new Float64Array(bins);
    this.#trueIm = new Float64Array(bins);
    this.#shared = new Float64Array(bins);
  }

  /** Both must hold the same columns. Less is asked of two that `areLinked` already. */
  shareSound(first: Spectrogram, second: Spectrogram, areLinked: boolean): boolean {
    let firstPower = 0;
    let secondPower = 0;
    /** The most that their cross spectrum could sum to. */
    let overlap = 0;
    for (let slot = 0; slot < COLUMNS; slot++) {
      firstPower += first.powers[slot]!;
      secondPower += second.powers[slot]!;
      overlap += Math.sqrt(first.powers[slot]! * second.powers[slot]!);
    }
    if (!(overlap > 0)) return false;

    const leastEvidence = areLinked ? KEEPING_EVIDENCE : LINKING_EVIDENCE;
    this.#cross(first, second);
    this.#judge(this.bins, leastEvidence);
    for (let count = this.bins; count > 1;) this.#judge((count = this.#widen(count)), leastEvidence);
    const correlation = Math.sqrt((this.#trueRe[0]! ** 2 + this.#trueIm[0]! ** 2) / (firstPower * secondPower));
    const isShared = this.#shared[0]! >= overlap * (areLinked ? KEEPING_CORRELATION : LINKING_CORRELATION);
    return isShared || correlation >= SAME_SOUND;
  }

  /** Makes a band of each bin. */
  #cross(first: Spectrogram, second: Spectrogram): void {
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
      this.#re[bin] = re;
      this.#im[bin] = im;
      this.#weights[bin] = weights;
      this.#squares[bin] = squares;
      this.#trueRe[bin] = trueRe;
      this.#trueIm[bin] = trueIm;
      this.#shared[bin] = 0;
    }
  }

  /** Counts each band as shared in which the phases agree too well for chance. */
  #judge(count: number, leastEvidence: number): void {
    for (let band = 0; band < count; band++) {
      const squaredWeights = this.#weights[band]! ** 2;
      if (squaredWeights === 0) continue;
      const squaredSum = this.#re[band]! ** 2 + this.#im[band]! ** 2;
      // A few loud values outweigh the rest, and so are few samples.
      const samples = squaredWeights / this.#squares[band]! / (count === this.bins ? 1 : BINS_PER_PARTIAL);
      const scatter = Math.max(LEAST_SCATTER, 1 - squaredSum / squaredWeights);
      // The logarithm is slow, and in most bands its upper bound already falls short.
      if ((samples - 1) * (1 - scatter) < 2 * leastEvidence * scatter) continue;
      if ((1 - samples) * Math.log(scatter) < 2 * leastEvidence) continue;
      this.#shared[band] = Math.max(
        this.#shared[band]!,
        Math.sqrt(this.#trueRe[band]! ** 2 + this.#trueIm[band]! ** 2),
      );
    }
  }

  /** Adds neighbouring bands together, and gives how many bands that leaves. */
  #widen(count: number): number {
    addNeighbours(this.#re, count);
    addNeighbours(this.#im, count);
    addNeighbours(this.#weights, count);
    addNeighbours(this.#squares, count);
    addNeighbours(this.#trueRe, count);
    addNeighbours(this.#trueIm, count);
    addNeighbours(this.#shared, count);
    return Math.ceil(count / WIDENING);
  }
}

function addNeighbours(values: Float64Array, count: number): void {
  for (let band = 0, from = 0; from < count; band++) {
    let sum = 0;
    for (const end = Math.min(count, from + WIDENING); from < end; from++) sum += values[from]!;
    values[band] = sum;
  }
}
