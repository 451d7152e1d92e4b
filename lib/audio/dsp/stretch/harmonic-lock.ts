import type { Regions } from './peak-regions.js';

/** The range of fundamentals, in bins of the shortest window: 18 to 127 Hz. */
const LOWEST = 0.38;
const HIGHEST = 2.7;
/** If harmonics are fewer bins apart than this, the fundamental's rotation is too inexact to use. */
const MIN_SPACING = 4;
/** The fundamental is the lowest peak with this fraction of the power of the strongest low peak. */
const FUNDAMENTAL_SHARE = 0.05;
/** A peak is a harmonic if its frequency, divided by the fundamental's, is this close to an integer. */
const TOLERANCE = 0.2;
/** A spectrum is a single tone if enough of its first 16 harmonics are present, and they hold nearly all the power. */
const TESTED_HARMONICS = 16;
const MIN_HARMONICS = 5;
const HARMONIC_SHARE = 0.97;
/** A peak that is 50 dB below the fundamental does not affect the waveform. */
const NEGLIGIBLE = 1e-5;
/** The largest phase correction per shortest window, which amounts to a detuning of 2.2 Hz. */
const PULL_RADIANS = 0.3;

/**
 * Preserves the waveform of a single low tone, and leaves any other spectrum alone.
 *
 * The harmonics of a low tone lie so close together that their phase rotations drift apart while the tone starts or
 * changes, and a sawtooth with such phases peaks several dB higher. The waveform is unchanged if harmonic n is rotated
 * n times as far as the fundamental, so each harmonic is pulled towards that rotation.
 */
export function lockHarmonics(regions: Regions, power: Float32Array, hop: number, shortest: number): void {
  const fundamental = findFundamental(regions, power, shortest);
  if (fundamental < 0 || !numberHarmonics(regions, power, fundamental)) return;

  const { count, re, im, harmonics } = regions;
  const maxStep = (PULL_RADIANS * hop) / shortest;
  const base = Math.atan2(im[fundamental]!, re[fundamental]!);
  for (let region = fundamental + 1; region < count; region++) {
    if (harmonics[region] === 0) continue;
    const angle = Math.atan2(im[region]!, re[region]!);
    const cycles = (harmonics[region]! * base - angle) / (2 * Math.PI);
    const step = Math.max(-maxStep, Math.min(maxStep, 2 * Math.PI * (cycles - Math.round(cycles))));
    re[region] = Math.cos(angle + step);
    im[region] = Math.sin(angle + step);
  }
}

/** Returns the region that may be a low fundamental, or -1. */
function findFundamental({ count, peaks }: Regions, power: Float32Array, shortest: number): number {
  const scale = (2 * (power.length - 1)) / shortest;
  const lowest = Math.max(MIN_SPACING, Math.round(LOWEST * scale));
  let highestPower = 0;
  for (let region = 0; region < count && peaks[region]! < MIN_HARMONICS * HIGHEST * scale; region++)
    if (peaks[region]! >= lowest) highestPower = Math.max(highestPower, power[peaks[region]!]!);
  for (let region = 0; region < count && peaks[region]! <= HIGHEST * scale; region++)
    if (peaks[region]! >= lowest && power[peaks[region]!]! > FUNDAMENTAL_SHARE * highestPower) return region;
  return -1;
}

/** Fills in `harmonics`, and returns whether the spectrum consists of the fundamental's harmonics. */
function numberHarmonics({ count, peaks, harmonics }: Regions, power: Float32Array, fundamental: number): boolean {
  const minPower = NEGLIGIBLE * power[peaks[fundamental]!]!;
  let spacing = 0;
  let found = 0;
  let harmonicPower = 0;
  let totalPower = 0;
  for (let region = fundamental; region < count; region++) {
    const bin = peaks[region]!;
    harmonics[region] = 0;
    if (power[bin]! < minPower || bin + 1 === power.length) continue;
    // Parabolic interpolation through three magnitudes gives the peak's frequency, in bins.
    const below = Math.sqrt(power[bin - 1]!);
    const above = Math.sqrt(power[bin + 1]!);
    const frequency = bin + (above - below) / (2 * (2 * Math.sqrt(power[bin]!) - above - below));
    const multiple = region === fundamental ? 1 : frequency / spacing;
    const harmonic = Math.round(multiple);
    const isTested = harmonic <= TESTED_HARMONICS;
    if (!isTested && (found < MIN_HARMONICS || harmonicPower < HARMONIC_SHARE * totalPower)) return false;
    if (isTested) totalPower += power[bin]!;
    if (!(Math.abs(multiple - harmonic) < TOLERANCE)) continue;
    harmonics[region] = harmonic;
    // A higher harmonic gives the spacing more exactly.
    spacing = frequency / harmonic;
    if (isTested) {
      harmonicPower += power[bin]!;
      found++;
    }
  }
  return found >= MIN_HARMONICS && harmonicPower >= HARMONIC_SHARE * totalPower;
}
