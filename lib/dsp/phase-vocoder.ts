import { createSpectrum, RealFft, type Spectrum } from './fft.js';
import { createChannels, type Signal } from './signal.js';

/** Grains overlap four times, the least at which a Hann window, applied twice, sums to a constant. */
export const OVERLAP = 4;
/** That constant. */
const WINDOW_SUM = 1.5;
/** How far a partial turns back towards the source's own phase in one hop at 1x: a detune of about 1.5 Hz. */
const HOMING_RADIANS = 0.2;

/** What all vocoders of one size share. */
interface Plan {
  readonly fft: RealFft;
  readonly analysis: Float64Array;
  readonly synthesis: Float64Array;
}

const plans = new Map<number, Plan>();

function planFor(size: number): Plan {
  if (!plans.has(size)) {
    const analysis = new Float64Array(size).map((_, i) => 0.5 - 0.5 * Math.cos((2 * Math.PI * i) / size));
    plans.set(size, { fft: new RealFft(size), analysis, synthesis: analysis.map((value) => value / WINDOW_SUM) });
  }
  return plans.get(size)!;
}

/**
 * Makes grains that continue one another, from any places in a signal.
 *
 * A grain is the source around its place, with each spectral peak turned in phase so that it lines up with the grain
 * before. The turn is found by comparing that grain with the source one hop before the new place, which is what the
 * new grain would follow at 1x. A peak's bins turn together, and all channels alike, which keeps the shape of each
 * partial and the stereo image.
 */
export class PhaseVocoder {
  /** The weight of each frame of an untouched grain, such that overlapping grains sum to the source. */
  readonly weights: Float64Array;

  readonly #plan: Plan;
  readonly #samples: Float32Array[];
  #current: Spectrum[];
  #previous: Spectrum[];
  readonly #leadIn: Spectrum[];
  readonly #turned: Spectrum;
  readonly #power: Float64Array;
  /** The turn of each bin, as a complex number of length 1. */
  readonly #turn: Spectrum;
  #isHome = true;
  #hasPrevious = false;

  constructor(
    private readonly source: Signal,
    private readonly size: number,
  ) {
    const spectra = (): Spectrum[] => Array.from({ length: source.channelCount }, () => createSpectrum(size));
    this.#plan = planFor(size);
    this.weights = this.#plan.analysis.map((value) => (value * value) / WINDOW_SUM);
    this.#samples = createChannels(source.channelCount, size);
    this.#current = spectra();
    this.#previous = spectra();
    this.#leadIn = spectra();
    this.#turned = createSpectrum(size);
    this.#turn = createSpectrum(size);
    this.#power = new Float64Array(size / 2 + 1);
    this.reset();
  }

  /** Makes the next grain follow an untouched one. */
  reset(): void {
    this.#turn.re.fill(1);
    this.#turn.im.fill(0);
    this.#isHome = true;
    this.#hasPrevious = false;
  }

  /**
   * Writes the windowed grain centred on source frame `centre`, to follow the one centred on `previousCentre`.
   * Gives false, and writes nothing, if that grain is the source untouched.
   */
  synthesize(centre: number, previousCentre: number, out: readonly Float32Array[]): boolean {
    const hop = this.size / OVERLAP;
    const isNormalSpeed = centre - previousCentre === hop;
    if (isNormalSpeed && this.#isHome) {
      this.#hasPrevious = false;
      return false;
    }
    if (!this.#analyse(centre, this.#current)) {
      this.reset();
      return false;
    }
    if (!isNormalSpeed) {
      if (!this.#hasPrevious) this.#analyse(previousCentre, this.#previous);
      this.#analyse(centre - hop, this.#leadIn);
    }

    this.#turnPeaks(isNormalSpeed);
    for (let channel = 0; channel < this.#current.length; channel++)
      this.#resynthesize(this.#current[channel]!, out[channel]!);
    const spare = this.#previous;
    this.#previous = this.#current;
    this.#current = spare;
    this.#hasPrevious = true;
    return true;
  }

  /** Gives false for silence. */
  #analyse(centre: number, spectra: readonly Spectrum[]): boolean {
    this.source.read(centre - this.size / 2, this.size, this.#samples, 0);
    let hasSound = false;
    for (let channel = 0; channel < spectra.length; channel++) {
      const samples = this.#samples[channel]!;
      let first = 0;
      while (first < samples.length && samples[first] === 0) first++;
      if (first < samples.length) {
        this.#plan.fft.forward(samples, this.#plan.analysis, spectra[channel]!);
        hasSound = true;
      } else {
        spectra[channel]!.re.fill(0);
        spectra[channel]!.im.fill(0);
      }
    }
    return hasSound;
  }

  /** Splits the spectrum at its valleys, and gives each part the turn of its peak. */
  #turnPeaks(isNormalSpeed: boolean): void {
    const power = this.#power.fill(0);
    for (const { re, im } of this.#current) {
      for (let bin = 0; bin < power.length; bin++) power[bin]! += re[bin]! * re[bin]! + im[bin]! * im[bin]!;
    }
    this.#isHome = isNormalSpeed;
    for (let from = 0, to = 0; from < power.length; from = to) {
      let peak = from;
      while (peak + 1 < power.length && power[peak + 1]! >= power[peak]!) peak++;
      for (to = peak + 1; to < power.length && power[to]! < power[to - 1]!;) to++;
      if (isNormalSpeed) this.#turnHome(peak, from, to);
      else this.#turnOn(peak, from, to);
    }
  }

  /** Adds the phase by which the previous grain is ahead of what would lead into this one. */
  #turnOn(peak: number, from: number, to: number): void {
    let aheadRe = 0;
    let aheadIm = 0;
    for (let channel = 0; channel < this.#previous.length; channel++) {
      const previous = this.#previous[channel]!;
      const leadIn = this.#leadIn[channel]!;
      aheadRe += previous.re[peak]! * leadIn.re[peak]! + previous.im[peak]! * leadIn.im[peak]!;
      aheadIm += previous.im[peak]! * leadIn.re[peak]! - previous.re[peak]! * leadIn.im[peak]!;
    }
    const { re, im } = this.#turn;
    const length = Math.sqrt(aheadRe * aheadRe + aheadIm * aheadIm);
    const cos = length > 0 ? (re[peak]! * aheadRe - im[peak]! * aheadIm) / length : 1;
    const sin = length > 0 ? (re[peak]! * aheadIm + im[peak]! * aheadRe) / length : 0;
    for (let bin = from; bin < to; bin++) {
      re[bin] = cos;
      im[bin] = sin;
    }
  }

  /** Unwinds a little, so that soon after slow motion the output is the source's own samples again. */
  #turnHome(peak: number, from: number, to: number): void {
    const { re, im } = this.#turn;
    const angle = Math.atan2(im[peak]!, re[peak]!);
    const left = Math.sign(angle) * Math.max(0, Math.abs(angle) - HOMING_RADIANS);
    if (left !== 0) this.#isHome = false;
    re.fill(Math.cos(left), from, to);
    im.fill(Math.sin(left), from, to);
  }

  #resynthesize({ re, im }: Spectrum, out: Float32Array): void {
    const turn = this.#turn;
    const turned = this.#turned;
    for (let bin = 0; bin < re.length; bin++) {
      turned.re[bin] = re[bin]! * turn.re[bin]! - im[bin]! * turn.im[bin]!;
      turned.im[bin] = re[bin]! * turn.im[bin]! + im[bin]! * turn.re[bin]!;
    }
    turned.im[0] = turned.im[re.length - 1] = 0; // a real signal has no phase at either end of its spectrum
    this.#plan.fft.inverse(turned, this.#plan.synthesis, out);
  }
}
