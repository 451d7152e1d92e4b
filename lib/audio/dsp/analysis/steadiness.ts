import type { Signal } from '../../../core/index.js';
import { Spectra } from '../fft/spectra.js';
import { shortestWindow, STEADIEST, type Steadiness } from './analysed-signal.js';
import type { Attack, Pulse } from './attacks.js';

/** Partials lie below this; above it there is mostly noise, which has no best window. */
const HIGHEST_HZ = 4000;
/** Each cell is judged together with this many on either side, so that the window does not flutter. */
const NEIGHBOURS = 5;
/** How much a cell at an attack counts. Attacks have their own guard, and the window is for what lies under them. */
const WEIGHT_AT_ATTACK = 0.05;
/**
 * What doubling the window does to the spread. From 85 ms, it leaves chords and noise under the first figure, and
 * takes speech to about 1.08. From 43 ms, it takes a melody under the second, and speech to about 0.95.
 */
const STEADY_SPREAD = 1.02;
const MELODIC_SPREAD = 0.9;
/** An attack this strong is a hit. The window after it is long enough for its hold to cover the body of the hit. */
const HIT_STRENGTH = 32;
/** Through a window of fewer periods than this, the level of a tone rises and falls as each pulse goes by. */
const LEAST_PERIODS = 3.5;
/** Only some of a tone's pulses are found, so each sets the window for this many cells on either side. */
const PULSE_REACH = 2;

/** The frames that one steadiness holds for: 85 ms. */
export function cellFrames(sampleRate: number): number {
  return (shortestWindow(sampleRate) << STEADIEST) / 2;
}

/**
 * Finds the steadiness of each cell of a signal. It yields after each small piece of work.
 *
 * The best window is the one through which the sound is least spread. All of them see the same power, so that is the
 * one whose magnitudes have the least sum.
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

  const windows = [1, 2, 3].map((steadiness) => Spectra.of(shortestWindow(sampleRate) << steadiness));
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
    const doublings = Math.log2((LEAST_PERIODS * periodSeconds * sampleRate) / shortestWindow(sampleRate));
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
