import type { Signal } from '../../../core/index.js';

/**
 * How slowly a sound changes, given as the FFT window that suits it. Each step doubles the window, from 21 ms to 170
 * ms. A long window resolves the notes of a chord, and a short one follows a voice. Level 0 is used only between two
 * close attacks.
 */
export type Steadiness = 0 | 1 | 2 | 3;

export const STEADIEST = 3;
/** The steadiness assumed for sound that has not been analysed. */
export const USUAL_STEADINESS = 2;

/** The window of steadiness 0, in frames: 1024 at 48 kHz, and the nearest power of two at other rates. */
export function shortestWindow(sampleRate: number): number {
  return 1 << Math.max(6, Math.round(Math.log2((sampleRate * 1024) / 48000)));
}

/** A signal, with the analysis that the stretcher needs. An attack is a transient, such as a drum hit. */
export interface AnalysedSignal extends Signal {
  /** The first frame after `after` at which an attack starts, or `limit` if none starts before `limit`. */
  nextAttack(after: number, limit: number): number;
  steadinessAt(frame: number): Steadiness;
}
