import type { Signal } from '../../../core/index.js';
import { Bands, MIN_RISE_DB } from './band-powers.js';
import { OnsetFinder } from './onset.js';
import { PulseTrains } from './pulse-train.js';

/**
 * Each band is compared with its highest power from 2 to 6 hops earlier (11 to 32 ms). The repeated pulses of a low
 * voice therefore do not count as a rise.
 */
const NEAREST_LAG = 2;
const FURTHEST_LAG = 6;
/** The smallest power ratio across 2 ms that counts as an attack. */
const MIN_SHARPNESS = 2.5;
/** The strength of the softest attack, such as a brushed cymbal or a mallet. */
const MIN_STRENGTH = 8;
/**
 * The thresholds of a hard attack. A softer one may start a syllable, which should slow down with the rest of the word.
 */
const HARD = { strength: 22, sharpness: 8 };
/** Of two attacks that are closer than this many seconds, only the stronger is kept. */
export const ATTACK_SPACING = 0.03;

export interface Attack {
  readonly frame: number;
  /** In dB. A plosive has about 25, and an isolated drum hit about 50. */
  readonly strength: number;
  readonly isHard: boolean;
}

/** One period of a low tone, whose sharp edge looks like an attack. */
export interface Pulse {
  readonly frame: number;
  readonly periodSeconds: number;
}

/**
 * Finds the attacks in a signal, and the pulses that only look like attacks. Yields after each hop.
 *
 * An attack is a peak of spectral flux: a rise in many bands at once. That shows even when a louder bass line hides the
 * attack in the total power.
 */
export function* findAttacks(
  signal: Signal,
  length: number,
  sampleRate: number,
): Generator<void, { attacks: Attack[]; pulses: Pulse[] }> {
  const bands = new Bands(signal, sampleRate);
  const hop = bands.size / 2;
  /** The band powers of the last few hops, newest first. */
  const history = Array.from({ length: FURTHEST_LAG + 1 }, () => new Float64Array(bands.count));
  const trains = new PulseTrains(signal, bands, sampleRate);
  const finder = new OnsetFinder(signal, 4 * hop, Math.max(4, Math.round(hop * 0.375)));
  const attacks: Attack[] = [];
  const pulses: Pulse[] = [];
  let earlier = 0;
  let rise = 0;

  for (let centre = -hop; centre < length + hop; centre += hop) {
    history.unshift(history.pop()!);
    const later = bands.meanRiseDb(bands.measure(centre, history[0]), history, NEAREST_LAG);

    if (rise >= MIN_RISE_DB && rise >= earlier && rise > later) {
      const onset = Math.max(0, finder.find(centre - 4 * hop));
      const strength = rise + 10 * Math.log10(finder.sharpness * Math.min(2, finder.suddenness));
      const isHard = strength >= HARD.strength && finder.sharpness >= HARD.sharpness;
      if (finder.sharpness >= MIN_SHARPNESS && strength >= MIN_STRENGTH && onset < length) {
        const periodSeconds = trains.periodAt(onset, centre - hop);
        if (periodSeconds !== undefined) pulses.push({ frame: onset, periodSeconds });
        else admit({ frame: onset, strength, isHard }, attacks, ATTACK_SPACING * sampleRate);
      }
    }
    earlier = rise;
    rise = later;
    yield;
  }
  return { attacks: attacks.sort((a, b) => a.frame - b.frame), pulses };
}

/** Adds an attack. If it is within `spacing` frames of the previous attack, only the stronger of the two stays. */
function admit(attack: Attack, attacks: Attack[], spacing: number): void {
  const last = attacks.at(-1);
  if (!last || attack.frame - last.frame >= spacing) attacks.push(attack);
  else if (attack.strength > last.strength) attacks[attacks.length - 1] = attack;
}
