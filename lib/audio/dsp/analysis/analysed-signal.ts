import type { Signal } from '../../../core/index.js';

/**
 * How long a sound stays the same, as the window that suits it: each step doubles the window, from 21 ms to 170 ms.
 * A long one tells the notes of a chord apart, and a short one follows a voice. The shortest is only for the gap
 * between two close attacks.
 */
export type Steadiness = 0 | 1 | 2 | 3;

export const STEADIEST = 3;
/** For sound that has not been analysed. */
export const USUAL_STEADINESS = 2;

/** The window of steadiness 0, in frames: 1024 at 48 kHz, and the nearest power of two at other rates. */
export function shortestWindow(sampleRate: number): number {
  return 1 << Math.max(6, Math.round(Math.log2((sampleRate * 1024) / 48000)));
}

/** What a stretcher needs to know of a signal ahead of play. */
export interface Analysis {
  /** The first frame past `after` at which an attack starts; or `limit`, if there is none before that. */
  nextAttack(after: number, limit: number): number;
  steadinessAt(frame: number): Steadiness;
}

export interface AnalysedSignal extends Signal, Analysis {}
