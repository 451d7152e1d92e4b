import type { GrainPlanner } from './grain-planner.js';
import { STEADIEST } from './material.js';
import type { Signal } from './signal.js';
import { Spectra } from './spectra.js';

/** How far a partial turns back towards the source's own phase at 1x, for each shortest window: a detune of 1.5 Hz. */
const HOMING_RADIANS = 0.2;
/** A peak with this much more power than it had before an attack is the attack's, and not the sound's under it. */
const RAISED = 1.4;
/** Above this share of the spectrum, the turn of mere hiss is not worth any of the edge of an attack. */
const EDGE_BAND = 0.2;
/** A tone has this much more power than the bins just outside its main lobe. */
const PROMINENT = 20;
const SKIRT_BINS = 4;
/** Grains that are unlike lose level in their crossfade. This gain, times their unlikeness, levels noise and speech. */
const INCOHERENCE_LOSS = 0.15;

/**
 * Makes grains that continue one another, from any places in a signal and through windows of any length.
 *
 * A grain is the source around its place, with each spectral peak turned in phase so that it lines up with the grain
 * before, in the middle of their crossfade. A peak's bins turn together, and all channels alike, which keeps the shape
 * of each partial and the stereo image.
 */
export class PhaseVocoder {
  /** By steadiness. */
  readonly #spectra: Spectra[];
  /** The turn of each bin of the last grain, as a complex number of length 1. */
  readonly #binRe: Float32Array;
  readonly #binIm: Float32Array;
  #lastSize = 0;
  #isHome = true;

  /** The parts of the spectrum being worked on, one for each peak: its first bin, its highest, its turn and its gain. */
  #count = 0;
  readonly #edges: Int32Array;
  readonly #peaks: Int32Array;
  readonly #re: Float64Array;
  readonly #im: Float64Array;
  readonly #gains: Float32Array;

  constructor(
    private readonly source: Signal,
    private readonly shortest: number,
  ) {
    this.#spectra = Array.from({ length: STEADIEST + 1 }, (_, steadiness) => Spectra.of(shortest << steadiness));
    const { bins } = this.#spectra[STEADIEST]!;
    const mostParts = (bins >> 1) + 2;
    this.#binRe = new Float32Array(bins);
    this.#binIm = new Float32Array(bins);
    this.#edges = new Int32Array(mostParts);
    this.#peaks = new Int32Array(mostParts);
    this.#re = new Float64Array(mostParts);
    this.#im = new Float64Array(mostParts);
    this.#gains = new Float32Array(mostParts);
  }

  /** Whether the last grain was the source untouched. */
  get isHome(): boolean {
    return this.#isHome;
  }

  /** Makes the next grain follow an untouched one. */
  reset(): void {
    this.#isHome = true;
  }

  /**
   * Writes the planned grain into the middle of `out`, to follow `hop` frames after the one read at `previous`. It
   * writes nothing if the grain is the source untouched. `isHoming` says that the course is at normal speed.
   */
  synthesize(plan: GrainPlanner, previous: number, hop: number, isHoming: boolean, out: readonly Float32Array[]): void {
    const { source } = this;
    const { centre, size } = plan;
    const continues = centre - previous === hop;
    if (continues && this.#isHome) return;
    const spectra = this.#spectra[Math.clz32(this.shortest) - Math.clz32(size)]!;
    if (!spectra.analyse(source, centre)) {
      this.reset();
      return;
    }

    this.#split(spectra);
    if (!continues) {
      spectra.compare(source, previous + (hop >> 1), centre - hop + (hop >> 1));
      this.#align(spectra);
    } else if (isHoming) this.#turnHome(hop);
    if (plan.isHeld && centre - hop <= plan.attack) {
      spectra.measure(source, plan.attack - (size >> 1));
      this.#releaseAttack(spectra, plan.attack - centre <= size >> 2);
    }
    this.#spread(spectra);

    if (this.#isHome) return;
    for (let channel = 0; channel < out.length; channel++) {
      spectra.synthesize(channel, out[channel]!, (out[channel]!.length >> 1) - (size >> 2));
    }
  }

  /** Splits the spectrum at its valleys. Each part starts from the turn that its peak's frequency had before. */
  #split({ power, size }: Spectra): void {
    const edges = this.#edges;
    const peaks = this.#peaks;
    let count = 1;
    let summits = 0;
    // Without branches, since on noise a processor would mispredict every other one.
    for (let bin = 1, wasRising = 1; bin < power.length; bin++) {
      const isRising = +(power[bin]! >= power[bin - 1]!);
      edges[count] = bin;
      peaks[summits] = bin - 1;
      count += isRising & ~wasRising;
      summits += wasRising & ~isRising;
      wasRising = isRising;
    }
    peaks[summits] = power.length - 1;
    edges[count] = power.length;

    const scale = this.#lastSize / size;
    const isHome = this.#isHome;
    for (let part = 0; part < count; part++) {
      const before = (peaks[part]! * scale + 0.5) | 0;
      this.#re[part] = isHome ? 1 : this.#binRe[before]!;
      this.#im[part] = isHome ? 0 : this.#binIm[before]!;
      this.#gains[part] = 1;
    }
    this.#count = count;
    this.#lastSize = size;
  }

  /** Adds the phase by which the last grain is ahead of this one, and makes up the power that their unlikeness costs. */
  #align({ cross: { re: crossRe, im: crossIm }, firstPower, secondPower }: Spectra): void {
    const edges = this.#edges;
    for (let part = 0; part < this.#count; part++) {
      let aheadRe = 0;
      let aheadIm = 0;
      let first = 0;
      let second = 0;
      for (let bin = edges[part]!, end = edges[part + 1]!; bin < end; bin++) {
        aheadRe += crossRe[bin]!;
        aheadIm += crossIm[bin]!;
        first += firstPower[bin]!;
        second += secondPower[bin]!;
      }
      const squared = aheadRe * aheadRe + aheadIm * aheadIm;
      if (!(squared > 0 && first * second > 0)) continue;
      const re = this.#re[part]! * aheadRe - this.#im[part]! * aheadIm;
      const im = this.#re[part]! * aheadIm + this.#im[part]! * aheadRe;
      const unit = 1 / Math.sqrt(re * re + im * im);
      this.#re[part] = re * unit;
      this.#im[part] = im * unit;
      this.#gains[part] = 1 + INCOHERENCE_LOSS * (1 - Math.min(1, squared / (first * second)));
    }
    // A constant offset, as one-sided pulses have, has no phase: a turn would only take from its level.
    if (this.#peaks[0] === 0) this.#untouch(0);
  }

  /** Unwinds a little, so that soon after slow motion the output is the source's own samples again. */
  #turnHome(hop: number): void {
    const radians = (HOMING_RADIANS * hop) / this.shortest;
    const cos = Math.cos(radians);
    const sin = Math.sin(radians);
    for (let part = 0; part < this.#count; part++) {
      const re = this.#re[part]!;
      const im = this.#im[part]!;
      const back = im < 0 ? sin : -sin;
      this.#re[part] = re >= cos ? 1 : re * cos - im * back;
      this.#im[part] = re >= cos ? 0 : re * back + im * cos;
    }
  }

  /**
   * Takes the turn off what an attack has raised, because an attack is only sharp with its own phases. What sounded
   * before it keeps its turn, and so goes on underneath with no hole.
   */
  #releaseAttack({ power, otherPower: before }: Spectra, isAudible: boolean): void {
    for (let part = 0; part < this.#count; part++) {
      const peak = this.#peaks[part]!;
      const isHigh = peak > EDGE_BAND * power.length && peak + SKIRT_BINS < power.length;
      const isHiss = isHigh && before[peak]! < PROMINENT * (before[peak - SKIRT_BINS]! + before[peak + SKIRT_BINS]!);
      if (power[peak]! > RAISED * before[peak]! || (isAudible && isHiss)) this.#untouch(part);
    }
  }

  #untouch(part: number): void {
    this.#re[part] = this.#gains[part] = 1;
    this.#im[part] = 0;
  }

  /** Gives every bin the turn and gain of its part. */
  #spread({ filter: { re: filterRe, im: filterIm } }: Spectra): void {
    const edges = this.#edges;
    const binRe = this.#binRe;
    const binIm = this.#binIm;
    let isHome = true;
    for (let part = 0; part < this.#count; part++) {
      const re = this.#re[part]!;
      const im = this.#im[part]!;
      const gain = this.#gains[part]!;
      isHome &&= re === 1 && im === 0;
      for (let bin = edges[part]!, end = edges[part + 1]!; bin < end; bin++) {
        binRe[bin] = re;
        binIm[bin] = im;
        filterRe[bin] = re * gain;
        filterIm[bin] = im * gain;
      }
    }
    this.#isHome = isHome;
  }
}
