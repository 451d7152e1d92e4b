import type { Signal } from '../../../core/index.js';
import { type Spectra, spectraOfSize } from '../fft/spectra.js';
import { shortestWindow, STEADIEST, type Steadiness } from './analysed-signal.js';
import type { Attack, Pulse } from './attacks.js';

/** Partials lie below this frequency. Above it there is mostly noise, which has no best window. */
const HIGHEST_HZ = 4000;
/** Each cell is averaged with this many cells on either side, so that the window length does not keep changing. */
const NEIGHBOURS = 5;
/**
 * The weight of a cell at an attack. It is low because attacks stay sharp with any window, so the sound under the
 * attack should choose the window.
 */
const WEIGHT_AT_ATTACK = 0.05;
/**
 * The window is doubled if that multiplies the spread (see `findSteadiness`) by at most these factors. From 85 to 170
 * ms, chords and noise stay under `STEADY_SPREAD`, and speech gives about 1.08. From 43 to 85 ms, a melody stays under
 * `MELODIC_SPREAD`, and speech gives about 0.95.
 */
const STEADY_SPREAD = 1.02;
const MELODIC_SPREAD = 0.9;
/** An attack this strong is a drum hit. It gets a window long enough to leave the body of the hit unstretched. */
const HIT_STRENGTH = 32;
/** With fewer periods than this in the window, the level of a low tone would rise and fall with each pulse. */
const MIN_PERIODS = 3.5;
/** Only some of a tone's pulses are found, so each sets the window for this many cells on either side. */
const PULSE_REACH = 2;

/** The length of a cell, which is the part of a signal that one steadiness value describes: 85 ms. */
export function cellFrames(sampleRate: number): number {
  return (shortestWindow(sampleRate) << STEADIEST) / 2;
}

/**
 * Finds the steadiness of each cell of a signal. Yields after each cell.
 *
 * The best window is the one that gives the sparsest spectrum. All windows see the same power, so the sparsest has the
 * smallest sum of magnitudes. That sum is called the spread here.
 */
export function* findSteadiness(
  signal: Signal,
  length: number,
  sampleRate: number,
  attacks: readonly Attack[],
  pulses: readonly Pulse[],
): Generator<void, Uint8Array> {
  const cell = cellFrames(sampleRate);
  const cells = Math.ceil(length / cell);
  const weights = new Float64Array(cells).fill(1);
  for (const { frame } of attacks)
    weights.fill(WEIGHT_AT_ATTACK, Math.max(0, Math.floor(frame / cell - 0.5)), Math.floor(frame / cell + 1.5));

  const windows = [1, 2, 3].map((steadiness) => spectraOfSize(shortestWindow(sampleRate) << steadiness));
  const spreads = windows.map(() => new Float64Array(cells));
  for (let index = 0; index < cells; index++) {
    windows.forEach(
      (spectra, window) =>
        (spreads[window]![index] = weights[index]! * spreadOf(signal, index * cell, cell, spectra, sampleRate)),
    );
    yield;
  }

  const steadiness = new Uint8Array(cells).map((_, index): Steadiness => {
    const around = (spread: Float64Array): number =>
      spread.subarray(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1).reduce((a, b) => a + b);
    const [short, middle, long] = spreads.map(around) as [number, number, number];
    if (long <= STEADY_SPREAD * middle) return 3;
    return middle <= MELODIC_SPREAD * short ? 2 : 1;
  });
  for (const { frame, strength } of attacks) {
    const index = Math.floor(frame / cell);
    if (strength >= HIT_STRENGTH) steadiness[index] = Math.max(steadiness[index]!, 2);
  }
  for (const { frame, periodSeconds } of pulses) {
    const doublings = Math.log2((MIN_PERIODS * periodSeconds * sampleRate) / shortestWindow(sampleRate));
    const least = Math.min(STEADIEST, Math.ceil(doublings));
    const own = Math.floor(frame / cell);
    for (let index = Math.max(0, own - PULSE_REACH); index <= Math.min(cells - 1, own + PULSE_REACH); index++)
      steadiness[index] = Math.max(steadiness[index]!, least);
  }
  return steadiness;
}

function spreadOf(signal: Signal, start: number, frames: number, spectra: Spectra, sampleRate: number): number {
  const { size, power } = spectra;
  const bins = Math.min(power.length, Math.round((HIGHEST_HZ * size) / sampleRate));
  let sum = 0;
  for (let centre = start + size / 4; centre < start + frames; centre += size / 2) {
    spectra.analyse(signal, centre);
    for (let bin = 0; bin < bins; bin++) sum += Math.sqrt(power[bin]!);
  }
  return sum / Math.sqrt(size);
}
