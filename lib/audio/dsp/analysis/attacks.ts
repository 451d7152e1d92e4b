import type { Signal } from '../../../core/index.js';
import { Bands, LEAST_RISE_DB } from './bands.js';
import { OnsetFinder } from './onset.js';
import { PulseTrains } from './pulse-train.js';

/** A band is compared with its loudest of these frames, 11 to 32 ms back, so that the pulses of a low voice are no attacks. */
const NEAREST_LAG = 2;
const FURTHEST_LAG = 6;
/** The least step in power within two ms that makes an attack. */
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

/** A rise that is one period of a low tone, and no attack. */
export interface Pulse {
  readonly frame: number;
  readonly periodSeconds: number;
}

/**
 * Finds the frames at which attacks start, and the pulses of low tones that look like attacks. It yields after each
 * small piece of work.
 *
 * An attack is a rise in many bands at once, which shows even when a louder bass line hides it in the total.
 */
export function* findAttacks(
  signal: Signal,
  length: number,
  sampleRate: number,
): Generator<void, { attacks: Attack[]; pulses: Pulse[] }> {
  const bands = new Bands(signal, sampleRate);
  const hop = bands.size / 2;
  /** The newest is first. */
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

    if (rise >= LEAST_RISE_DB && rise >= earlier && rise > later) {
      const onset = Math.max(0, finder.find(centre - 4 * hop));
      const strength = rise + 10 * Math.log10(finder.sharpness * Math.min(2, finder.suddenness));
      const isHard = strength >= HARD.strength && finder.sharpness >= HARD.sharpness;
      if (finder.sharpness >= LEAST_SHARPNESS && strength >= LEAST_STRENGTH && onset < length) {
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

/** Adds an attack; or, within `spacing` frames of the last, keeps the stronger of the two. */
function admit(attack: Attack, attacks: Attack[], spacing: number): void {
  const last = attacks.at(-1);
  if (!last || attack.frame - last.frame >= spacing) attacks.push(attack);
  else if (attack.strength > last.strength) attacks[attacks.length - 1] = attack;
}
