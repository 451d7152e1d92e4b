import { STEADIEST } from '../analysis/analysed-signal.js';
import { type Spectra, spectraOfSize } from '../fft/spectra.js';
import { copyScratch, type CopyScratch, skipCopies } from './duplicate-signals.js';
import type { GrainChain } from './grain-chain.js';
import type { GrainPlanner } from './grain-planner.js';
import { lockHarmonics } from './harmonic-lock.js';
import { createRegions, findRegions, type Regions } from './peak-regions.js';

/** At normal speed each rotation shrinks by this much per shortest window, which amounts to a detuning of 1.5 Hz. */
const UNWIND_RADIANS = 0.2;
/** A peak with this many times the power that it had before an attack belongs to the attack. */
const RAISED = 1.4;
/**
 * Above this fraction of the spectrum, hiss has its phase reset at an attack. A sharp attack matters more there than
 * smooth hiss.
 */
const EDGE_BAND = 0.2;
/** A tone has this many times the power of the bins just outside its main lobe. Hiss has less. */
const PROMINENT = 20;
const SKIRT_BINS = 4;
/**
 * Grains whose phases do not match lose level in a crossfade. The gain is raised by this much times their incoherence
 * (0 to 1), which restores the level of noise and speech.
 */
const INCOHERENCE_LOSS = 0.15;

/**
 * A phase vocoder with identity phase locking. It makes grains that join smoothly, from any positions in a signal and
 * with any window lengths.
 *
 * Each spectral peak of a grain is rotated in phase until it lines up with the previous grain in the middle of their
 * crossfade. All the bins of a peak get the same rotation, which keeps the shape of the partial. So do all channels and
 * all linked chains, which keeps the stereo image and the sum of the linked stems.
 */
export class PhaseVocoder {
  /** Indexed by steadiness. */
  readonly #spectra: Spectra[];
  readonly #copyScratch: CopyScratch;
  readonly #regions: Regions;

  /** The vocoder processes the chain `first`, and the chains that are in its list at the time. */
  constructor(
    private readonly first: GrainChain,
    private readonly shortest: number,
  ) {
    this.#spectra = Array.from({ length: STEADIEST + 1 }, (_, steadiness) => spectraOfSize(shortest << steadiness));
    this.#copyScratch = copyScratch(shortest << STEADIEST);
    this.#regions = createRegions(this.#spectra[STEADIEST]!.power.length);
  }

  /**
   * Writes the planned grain, which comes `hop` frames after the last one, into each chain's `upcoming`. Returns false
   * and writes nothing if the grain is the unchanged source.
   */
  synthesize(plan: GrainPlanner, hop: number, isNormalSpeed: boolean): boolean {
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
    skipCopies(first, centre, size, this.#copyScratch);
    for (let chain: GrainChain | undefined = first; chain; chain = chain.nextDistinct)
      spectra.analyse(chain.signal, centre, chain !== first);
    if (spectra.isSilent) return false;

    findRegions(this.#regions, spectra.power);
    this.#inheritRotations(size);
    // Chains that have just been linked have different rotations, and aligning merges those too.
    if (!continues || first.nextDistinct) this.#align(spectra, centre, hop);
    // The two shortest windows are for speech, whose pitch moves too fast for harmonic locking.
    if (!continues && size > 2 * this.shortest) lockHarmonics(this.#regions, spectra.power, hop, this.shortest);
    if (continues && isNormalSpeed) this.#unwind(hop);
    if (plan.isHeld && centre - hop <= plan.attack) {
      for (let chain: GrainChain | undefined = first; chain; chain = chain.nextDistinct)
        spectra.analyseReference(chain.signal, plan.attack - (size >> 1), chain !== first);
      this.#resetAttackPhases(spectra, plan.attack - centre <= size >> 2);
    }
    if (!this.#fillFilter(spectra)) return false;

    for (let chain: GrainChain | undefined = first; chain; chain = chain.next) {
      if (chain !== first || first.nextDistinct) spectra.analyse(chain.signal, centre);
      if (chain !== first) {
        chain.rotationRe.set(first.rotationRe);
        chain.rotationIm.set(first.rotationIm);
      }
      const out = chain.upcoming.samples;
      for (let channel = 0; channel < out.length; channel++)
        spectra.synthesize(channel, out[channel]!, (out[channel]!.length >> 1) - (size >> 2));
    }
    return true;
  }

  /** Starts each region with the rotation that its peak's frequency had in the last grain. */
  #inheritRotations(size: number): void {
    const { count, peaks, re, im, gains, crossRe, crossIm, lastPowers, newPowers } = this.#regions;
    const { last, rotationRe, rotationIm } = this.first;
    const scale = last.size / size;
    for (let region = 0; region < count; region++) {
      const lastBin = (peaks[region]! * scale + 0.5) | 0;
      re[region] = last.isProcessed ? rotationRe[lastBin]! : 1;
      im[region] = last.isProcessed ? rotationIm[lastBin]! : 0;
      gains[region] = 1;
      crossRe[region] = crossIm[region] = lastPowers[region] = newPowers[region] = 0;
    }
  }

  /**
   * Rotates each region to continue the last grain, and makes up for the power that the crossfade will lose. If linked
   * chains need different rotations, the chain that is loudest in the region has the most weight.
   */
  #align(spectra: Spectra, centre: number, hop: number): void {
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.nextDistinct) {
      spectra.compare(chain.signal, chain.last.centre + (hop >> 1), centre - hop + (hop >> 1));
      this.#addCrossSpectrum(spectra, chain);
    }
    const { count, peaks, re, im, gains, crossRe, crossIm, lastPowers, newPowers } = this.#regions;
    for (let region = 0; region < count; region++) {
      const squared = crossRe[region]! * crossRe[region]! + crossIm[region]! * crossIm[region]!;
      const maxSquared = lastPowers[region]! * newPowers[region]!;
      if (!(squared > 0 && maxSquared > 0)) continue;
      const unit = 1 / Math.sqrt(squared);
      re[region] = crossRe[region]! * unit;
      im[region] = crossIm[region]! * unit;
      gains[region] = 1 + INCOHERENCE_LOSS * (1 - Math.min(1, squared / maxSquared));
    }
    // A DC offset, as one-sided pulses have, has no phase. A rotation would only lower its level.
    if (peaks[0] === 0) this.#reset(0);
  }

  /** Adds one chain's cross spectrum, including the last grain's rotation. Its angle is the rotation that is needed. */
  #addCrossSpectrum({ cross, referencePower, comparedPower, size }: Spectra, chain: GrainChain): void {
    const { count, edges, peaks, crossRe, crossIm, lastPowers, newPowers } = this.#regions;
    const { re: binRe, im: binIm } = cross;
    const { last, rotationRe, rotationIm } = chain;
    const scale = last.size / size;
    for (let region = 0; region < count; region++) {
      let sumRe = 0;
      let sumIm = 0;
      let lastPower = 0;
      let newPower = 0;
      for (let bin = edges[region]!, end = edges[region + 1]!; bin < end; bin++) {
        sumRe += binRe[bin]!;
        sumIm += binIm[bin]!;
        lastPower += referencePower[bin]!;
        newPower += comparedPower[bin]!;
      }
      const lastBin = (peaks[region]! * scale + 0.5) | 0;
      const re = last.isProcessed ? rotationRe[lastBin]! : 1;
      const im = last.isProcessed ? rotationIm[lastBin]! : 0;
      crossRe[region]! += re * sumRe - im * sumIm;
      crossIm[region]! += re * sumIm + im * sumRe;
      lastPowers[region]! += lastPower;
      newPowers[region]! += newPower;
    }
  }

  /** Moves each rotation towards zero, so that soon after slow motion the output is the source's own samples. */
  #unwind(hop: number): void {
    const regions = this.#regions;
    const radians = (UNWIND_RADIANS * hop) / this.shortest;
    const cos = Math.cos(radians);
    const sin = Math.sin(radians);
    for (let region = 0; region < regions.count; region++) {
      const re = regions.re[region]!;
      const im = regions.im[region]!;
      const back = im < 0 ? sin : -sin;
      regions.re[region] = re >= cos ? 1 : re * cos - im * back;
      regions.im[region] = re >= cos ? 0 : re * back + im * cos;
    }
  }

  /**
   * Removes the rotation from the peaks that an attack has raised, because an attack is sharp only with its original
   * phases. Peaks that were sounding before the attack keep their rotation, and so continue without a dip.
   */
  #resetAttackPhases({ power, referencePower: before }: Spectra, isAudible: boolean): void {
    const { count, peaks } = this.#regions;
    for (let region = 0; region < count; region++) {
      const peak = peaks[region]!;
      const isHigh = peak > EDGE_BAND * power.length && peak + SKIRT_BINS < power.length;
      const isHiss = isHigh && before[peak]! < PROMINENT * (before[peak - SKIRT_BINS]! + before[peak + SKIRT_BINS]!);
      if (power[peak]! > RAISED * before[peak]! || (isAudible && isHiss)) this.#reset(region);
    }
  }

  #reset(region: number): void {
    const { re, im, gains } = this.#regions;
    re[region] = gains[region] = 1;
    im[region] = 0;
  }

  /** Gives every bin the rotation and the gain of its region. Returns whether any bin is rotated. */
  #fillFilter({ filter: { re: filterRe, im: filterIm } }: Spectra): boolean {
    const { count, edges, re: regionRe, im: regionIm, gains } = this.#regions;
    const { rotationRe, rotationIm } = this.first;
    let isRotated = false;
    for (let region = 0; region < count; region++) {
      const re = regionRe[region]!;
      const im = regionIm[region]!;
      const gain = gains[region]!;
      isRotated ||= re !== 1 || im !== 0;
      for (let bin = edges[region]!, end = edges[region + 1]!; bin < end; bin++) {
        rotationRe[bin] = re;
        rotationIm[bin] = im;
        filterRe[bin] = re * gain;
        filterIm[bin] = im * gain;
      }
    }
    return isRotated;
  }
}
