/** Arithmetic for times that are written into a document, so that a time on a frame stays on it. */
import { EPSILON } from './epsilon.js';
import { type FrameRate, secondsOfFrames } from './timecode.js';

/**
 * The limit on the rounding error of a time that is written into a document, in seconds. It is small enough that a sum
 * of several such times stays within EPSILON.
 */
export const EXACT = EPSILON / 10;

/**
 * Removes floating-point noise. Rounds to six decimals if that changes the value by less than EXACT, else to twelve.
 */
export function exactNumber(value: number): number {
  const short = Number(value.toFixed(6));
  return (Math.abs(short - value) < EXACT ? short : Number(value.toFixed(12))) || 0;
}

export function framesOfSeconds(seconds: number, rate: FrameRate): number {
  return (seconds * rate.frames) / rate.seconds;
}

/** The start of the nearest frame. */
export function nearestFrame(seconds: number, rate: FrameRate): number {
  return secondsOfFrames(Math.round(framesOfSeconds(seconds, rate)), rate);
}

/** The start of a frame, for a time that misses it by less than `withinSeconds`. Any other time is unchanged. */
export function snapToFrame(seconds: number, rate: FrameRate, withinSeconds: number): number {
  const nearest = nearestFrame(seconds, rate);
  return Math.abs(nearest - seconds) < withinSeconds ? nearest : seconds;
}
