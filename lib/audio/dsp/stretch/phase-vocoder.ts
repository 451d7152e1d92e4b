import { STEADIEST } from '../analysis/analysed-signal.js';
import { Spectra } from '../fft/spectra.js';
import { CopyFinder } from './copy-finder.js';
import type { GrainChain } from './grain-chain.js';
import type { GrainPlanner } from './grain-planner.js';
import { HarmonicLock } from './harmonic-lock.js';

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
 * of each partial and the stereo image. The chains of linked stretchers are turned alike too, so their sum keeps its shape.
 */
export class PhaseVocoder {
  /** By steadiness. */
  readonly #spectra: Spectra[];
  readonly #copies: CopyFinder;
  readonly #harmonics: HarmonicLock;

  /** The parts of the spectrum being worked on, one for each peak: its first bin, its highest, its turn and its gain. */
  #count = 0;
  readonly #edges: Int32Array;
  readonly #peaks: Int32Array;
  readonly #re: Float64Array;
  readonly #im: Float64Array;
  readonly #gains: Float32Array;
  /** For each part, summed over the chains: the turn that continues the last grain, times its power; and both powers. */
  readonly #aheadRe: Float64Array;
  readonly #aheadIm: Float64Array;
  readonly #firstPowers: Float64Array;
  readonly #secondPowers: Float64Array;

  /** It works on the chain `first`, and on those that follow it at the time. */
  constructor(
    private readonly first: GrainChain,
    private readonly shortest: number,
  ) {
    this.#spectra = Array.from({ length: STEADIEST + 1 }, (_, steadiness) => Spectra.of(shortest << steadiness));
    this.#copies = CopyFinder.of(shortest << STEADIEST);
    const { bins } = this.#spectra[STEADIEST]!;
    const mostParts = (bins >> 1) + 2;
    this.#edges = new Int32Array(mostParts);
    this.#peaks = new Int32Array(mostParts);
    this.#re = new Float64Array(mostParts);
    this.#im = new Float64Array(mostParts);
    this.#gains = new Float32Array(mostParts);
    this.#harmonics = new HarmonicLock(this.#peaks, this.#re, this.#im, shortest);
    this.#aheadRe = new Float64Array(mostParts);
    this.#aheadIm = new Float64Array(mostParts);
    this.#firstPowers = new Float64Array(mostParts);
    this.#secondPowers = new Float64Array(mostParts);
  }

  /**
   * Writes the planned grain into each chain's coming grain, to follow `hop` frames after its last. It gives false, and
   * writes nothing, if the grain is the source untouched. `isHoming` says that the course is at normal speed.
   */
  synthesize(plan: GrainPlanner, hop: number, isHoming: boolean): boolean {
    const { first } = this;
    const { centre, size } = plan;
    let continues = true;
    let wasProcessed = false;
    for (let chain: GrainChain | undefined = first; chain; chain = chain.next) {
      continues &&= centre - chain.last.centre === hop;
      wasProcessed ||= chain.last.isProcessed;
    }
    if (continues && !wasProcessed) return false;
    const spectra = this.#spectra[Math.clz32(this.shortest) - Math.clz32(size)]!;
    this.#copies.skipCopies(first, centre, size);
    for (let chain: GrainChain | undefined = first; chain; chain = chain.nextDistinct)
      spectra.analyse(chain.material, centre, chain !== first);
    if (spectra.isSilent) return false;

    this.#split(spectra);
    // Chains that have only just been linked come with different turns, which are merged in the same way.
    if (!continues || first.nextDistinct) this.#align(spectra, centre, hop);
    // The two shortest windows are for speech, whose pitch moves too fast for this.
    if (!continues && size > 2 * this.shortest) this.#harmonics.pull(spectra.power, this.#count, hop);
    if (continues && isHoming) this.#turnHome(hop);
    if (plan.isHeld && centre - hop <= plan.attack) {
      for (let chain: GrainChain | undefined = first; chain; chain = chain.nextDistinct)
        spectra.measure(chain.material, plan.attack - (size >> 1), chain !== first);
      this.#releaseAttack(spectra, plan.attack - centre <= size >> 2);
    }
    if (!this.#spread(spectra)) return false;

    for (let chain: GrainChain | undefined = first; chain; chain = chain.next) {
      if (chain !== first || first.nextDistinct) spectra.analyse(chain.material, centre);
      if (chain !== first) {
        chain.turnRe.set(first.turnRe);
        chain.turnIm.set(first.turnIm);
      }
      const out = chain.coming.samples;
      for (let channel = 0; channel < out.length; channel++)
        spectra.synthesize(channel, out[channel]!, (out[channel]!.length >> 1) - (size >> 2));
    }
    return true;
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

    const { last, turnRe, turnIm } = this.first;
    const scale = last.size / size;
    for (let part = 0; part < count; part++) {
      const before = (peaks[part]! * scale + 0.5) | 0;
      this.#re[part] = last.isProcessed ? turnRe[before]! : 1;
      this.#im[part] = last.isProcessed ? turnIm[before]! : 0;
      this.#gains[part] = 1;
      this.#aheadRe[part] = this.#aheadIm[part] = this.#firstPowers[part] = this.#secondPowers[part] = 0;
    }
    this.#count = count;
  }

  /**
   * Turns each part to continue the last grain, and makes up the power that their unlikeness costs. Where chains
   * disagree on the turn, the loudest in that part has the most say.
   */
  #align(spectra: Spectra, centre: number, hop: number): void {
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.nextDistinct) {
      spectra.compare(chain.material, chain.last.centre + (hop >> 1), centre - hop + (hop >> 1));
      this.#addAhead(spectra, chain);
    }
    for (let part = 0; part < this.#count; part++) {
      const re = this.#aheadRe[part]!;
      const im = this.#aheadIm[part]!;
      const squared = re * re + im * im;
      const most = this.#firstPowers[part]! * this.#secondPowers[part]!;
      if (!(squared > 0 && most > 0)) continue;
      const unit = 1 / Math.sqrt(squared);
      this.#re[part] = re * unit;
      this.#im[part] = im * unit;
      this.#gains[part] = 1 + INCOHERENCE_LOSS * (1 - Math.min(1, squared / most));
    }
    // A constant offset, as one-sided pulses have, has no phase: a turn would only take from its level.
    if (this.#peaks[0] === 0) this.#untouch(0);
  }

  /** Adds the phase by which one chain's last grain, with its turn, is ahead of the grain being made. */
  #addAhead(spectra: Spectra, { last, turnRe, turnIm }: GrainChain): void {
    const { cross, firstPower, secondPower } = spectra;
    const { re: crossRe, im: crossIm } = cross;
    const edges = this.#edges;
    const scale = last.size / spectra.size;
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
      const before = (this.#peaks[part]! * scale + 0.5) | 0;
      const re = last.isProcessed ? turnRe[before]! : 1;
      const im = last.isProcessed ? turnIm[before]! : 0;
      this.#aheadRe[part]! += re * aheadRe - im * aheadIm;
      this.#aheadIm[part]! += re * aheadIm + im * aheadRe;
      this.#firstPowers[part]! += first;
      this.#secondPowers[part]! += second;
    }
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

  /** Gives every bin the turn and gain of its part, and says whether any is turned. */
  #spread({ filter: { re: filterRe, im: filterIm } }: Spectra): boolean {
    const edges = this.#edges;
    const { turnRe, turnIm } = this.first;
    let isHome = true;
    for (let part = 0; part < this.#count; part++) {
      const re = this.#re[part]!;
      const im = this.#im[part]!;
      const gain = this.#gains[part]!;
      isHome &&= re === 1 && im === 0;
      for (let bin = edges[part]!, end = edges[part + 1]!; bin < end; bin++) {
        turnRe[bin] = re;
        turnIm[bin] = im;
        filterRe[bin] = re * gain;
        filterIm[bin] = im * gain;
      }
    }
    return !isHome;
  }
}
