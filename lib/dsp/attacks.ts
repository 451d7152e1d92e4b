import { shortestWindow } from './material.js';
import { OnsetFinder } from './onset.js';
import type { Signal } from './signal.js';
import { Spectra } from './spectra.js';

/** Bands from 150 Hz up, each a third of an octave or two bins wide, whichever is more. */
const LOWEST_HZ = 150;
const HIGHEST_HZ = 16000;
const BAND_RATIO = 2 ** (1 / 3);
/** A band is compared with its loudest of these frames, 11 to 32 ms back, so that the pulses of a low voice are no attacks. */
const NEAREST_LAG = 2;
const FURTHEST_LAG = 6;
/** A band this far below the loudest of its frame is masked, and counts as being at that level: -45 dB. */
const MASKED = 3e-5;
/** The power of a band at about -100 dB of full scale, for each frame of the window. */
const INAUDIBLE = 1e-9;
/** Noise wavers by this much in a band. */
const WAVER_DB = 3;
/** The least mean rise of the bands, and the least step in power within two ms, that make an attack. */
const LEAST_RISE_DB = 2;
const LEAST_SHARPNESS = 2.5;
/** The least strength of a soft attack, such as a brushed cymbal's or a mallet's. */
const LEAST_STRENGTH = 8;
/** Short of these, it may as well be the start of a syllable, which should slow down with the rest. */
const HARD = { strength: 22, sharpness: 8 };
/** Of two attacks closer than this, in seconds, the stronger counts. */
export const ATTACK_SPACING = 0.03;

export interface Attack {
  readonly frame: number;
  /** In dB. A plosive has about 25, and a drum in the clear 50. */
  readonly strength: number;
  readonly isHard: boolean;
}

/**
 * Finds the frames at which attacks start. It yields after each small piece of work.
 *
 * An attack is a rise in many bands at once, which shows even when a louder bass line hides it in the total.
 */
export function* findAttacks(signal: Signal, length: number, sampleRate: number): Generator<void, Attack[]> {
  const spectra = Spectra.of(shortestWindow(sampleRate) / 2);
  const hop = spectra.size / 2;
  const edges = bandEdges(spectra.size, sampleRate);
  const history = Array.from({ length: FURTHEST_LAG + 1 }, () => new Float64Array(edges.length - 1));
  const finder = new OnsetFinder(signal, 4 * hop, Math.max(4, Math.round(hop * 0.375)));
  const attacks: Attack[] = [];
  let earlier = 0;
  let rise = 0;

  for (let centre = -hop; centre < length + hop; centre += hop) {
    history.unshift(history.pop()!);
    spectra.analyse(signal, centre);
    sumBands(spectra.power, edges, history[0]!);
    const later = meanRiseDb(history, INAUDIBLE * spectra.size);

    if (rise >= LEAST_RISE_DB && rise >= earlier && rise > later) {
      const onset = Math.max(0, finder.find(centre - 4 * hop));
      const strength = rise + 10 * Math.log10(finder.sharpness * Math.min(2, finder.suddenness));
      const isHard = strength >= HARD.strength && finder.sharpness >= HARD.sharpness;
      if (finder.sharpness >= LEAST_SHARPNESS && strength >= LEAST_STRENGTH && onset < length)
        admit({ frame: onset, strength, isHard }, attacks, ATTACK_SPACING * sampleRate);
    }
    earlier = rise;
    rise = later;
    yield;
  }
  return attacks.sort((a, b) => a.frame - b.frame);
}

/** Adds an attack; or, within `spacing` frames of the last, keeps the stronger of the two. */
function admit(attack: Attack, attacks: Attack[], spacing: number): void {
  const last = attacks.at(-1);
  if (!last || attack.frame - last.frame >= spacing) attacks.push(attack);
  else if (attack.strength > last.strength) attacks[attacks.length - 1] = attack;
}

function bandEdges(size: number, sampleRate: number): number[] {
  const edges = [Math.max(1, Math.round((LOWEST_HZ * size) / sampleRate))];
  const top = Math.min(size / 2, (HIGHEST_HZ * size) / sampleRate);
  for (;;) {
    const next = Math.max(edges.at(-1)! + 2, Math.round(edges.at(-1)! * BAND_RATIO));
    if (next > top) return edges;
    edges.push(next);
  }
}

function sumBands(power: Float32Array, edges: readonly number[], bands: Float64Array): void {
  for (let band = 0; band < bands.length; band++) {
    let sum = 0;
    for (let bin = edges[band]!; bin < edges[band + 1]!; bin++) sum += power[bin]!;
    bands[band] = sum;
  }
}

/** `history` is newest first. */
function meanRiseDb(history: readonly Float64Array[], inaudible: number): number {
  const bands = history[0]!;
  let floor = inaudible;
  for (let band = 0; band < bands.length; band++) floor = Math.max(floor, MASKED * bands[band]!);
  let sum = 0;
  for (let band = 0; band < bands.length; band++) {
    let before = floor;
    for (let lag = NEAREST_LAG; lag <= FURTHEST_LAG; lag++) before = Math.max(before, history[lag]![band]!);
    if (bands[band]! > before) sum += Math.max(0, 10 * Math.log10(bands[band]! / before) - WAVER_DB);
  }
  return sum / bands.length;
}
