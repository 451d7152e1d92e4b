/** The fundamentals that are looked for, in bins of the shortest window: 18 to 127 Hz. */
const LOWEST = 0.38;
const HIGHEST = 2.7;
/** With harmonics fewer bins apart than this, the fundamental's own turn is too rough to go by. */
const LEAST_SPACING = 4;
/** The fundamental is the lowest peak with this share of the power of the highest of the first few. */
const FUNDAMENTAL_SHARE = 0.05;
/** A peak is a harmonic if it is within this share of the fundamental from a multiple of it. */
const TOLERANCE = 0.2;
/** A spectrum is one tone if, up to this harmonic, at least so many harmonics hold this share of the peaks' power. */
const JUDGED_HARMONICS = 16;
const LEAST_HARMONICS = 5;
const HARMONIC_SHARE = 0.97;
/** A peak with less than this share of the fundamental's power has no part in the waveform: -50 dB. */
const NEGLIGIBLE = 1e-5;
/** How far a harmonic is turned back for each shortest window: a detune of 2.2 Hz. */
const PULL_RADIANS = 0.3;

/**
 * Keeps the waveform of a low tone. Its harmonics lie so close that their turns drift apart while it starts or changes,
 * and a sawtooth with such phases peaks several dB higher. The waveform is the source's if the turn of harmonic n is n
 * times that of the fundamental, so each harmonic is drawn towards that.
 */
export class HarmonicLock {
  /** The number of the harmonic that each part is, or 0. */
  readonly #harmonics: Int32Array;

  /** It works on a vocoder's parts: the highest bin of each, and its turn. */
  constructor(
    private readonly peaks: Int32Array,
    private readonly re: Float64Array,
    private readonly im: Float64Array,
    private readonly shortest: number,
  ) {
    this.#harmonics = new Int32Array(peaks.length);
  }

  /** Does nothing unless the spectrum is that of one low tone. */
  pull(power: Float32Array, count: number, hop: number): void {
    const fundamental = this.#findFundamental(power, count);
    if (fundamental < 0 || !this.#number(power, count, fundamental)) return;

    const { re, im } = this;
    const most = (PULL_RADIANS * hop) / this.shortest;
    const base = Math.atan2(im[fundamental]!, re[fundamental]!);
    for (let part = fundamental + 1; part < count; part++) {
      if (this.#harmonics[part] === 0) continue;
      const angle = Math.atan2(im[part]!, re[part]!);
      const turns = (this.#harmonics[part]! * base - angle) / (2 * Math.PI);
      const step = Math.max(-most, Math.min(most, 2 * Math.PI * (turns - Math.round(turns))));
      re[part] = Math.cos(angle + step);
      im[part] = Math.sin(angle + step);
    }
  }

  /** The part that may be a low fundamental, or -1. */
  #findFundamental(power: Float32Array, count: number): number {
    const { peaks } = this;
    const scale = (2 * (power.length - 1)) / this.shortest;
    const lowest = Math.max(LEAST_SPACING, Math.round(LOWEST * scale));
    let highestPower = 0;
    for (let part = 0; part < count && peaks[part]! < LEAST_HARMONICS * HIGHEST * scale; part++)
      if (peaks[part]! >= lowest) highestPower = Math.max(highestPower, power[peaks[part]!]!);
    for (let part = 0; part < count && peaks[part]! <= HIGHEST * scale; part++)
      if (peaks[part]! >= lowest && power[peaks[part]!]! > FUNDAMENTAL_SHARE * highestPower) return part;
    return -1;
  }

  /** Numbers the harmonics of a fundamental, and gives whether the spectrum consists of them. */
  #number(power: Float32Array, count: number, fundamental: number): boolean {
    const { peaks } = this;
    const least = NEGLIGIBLE * power[peaks[fundamental]!]!;
    let spacing = 0;
    let found = 0;
    let harmonicPower = 0;
    let totalPower = 0;
    for (let part = fundamental; part < count; part++) {
      const bin = peaks[part]!;
      this.#harmonics[part] = 0;
      if (power[bin]! < least || bin + 1 === power.length) continue;
      // The top of a parabola through the magnitudes of three bins.
      const below = Math.sqrt(power[bin - 1]!);
      const above = Math.sqrt(power[bin + 1]!);
      const place = bin + (above - below) / (2 * (2 * Math.sqrt(power[bin]!) - above - below));
      const multiple = part === fundamental ? 1 : place / spacing;
      const harmonic = Math.round(multiple);
      const isJudged = harmonic <= JUDGED_HARMONICS;
      if (!isJudged && (found < LEAST_HARMONICS || harmonicPower < HARMONIC_SHARE * totalPower)) return false;
      if (isJudged) totalPower += power[bin]!;
      if (!(Math.abs(multiple - harmonic) < TOLERANCE)) continue;
      this.#harmonics[part] = harmonic;
      // A higher harmonic gives the spacing more exactly.
      spacing = place / harmonic;
      if (isJudged) {
        harmonicPower += power[bin]!;
        found++;
      }
    }
    return found >= LEAST_HARMONICS && harmonicPower >= HARMONIC_SHARE * totalPower;
  }
}
