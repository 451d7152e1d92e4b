import { lastAtOrBelow } from '../time/binary-search.js';
import { EPSILON } from '../time/epsilon.js';
import { INSTANT, type TrackWindow } from './excerpt.js';
import type { PropertyTrack } from './scene-tracks.js';

/** The first story time from `time` on at which a track's value changes in its window. Infinite if there is none. */
export function nextChangeIn(track: PropertyTrack, { from, to, shift, last }: TrackWindow, time: number): number {
  const change = nextChange(track, Math.max(time, from) - shift);
  if (change === Infinity || change > last + EPSILON) return Infinity;
  if (change + shift < to - EPSILON) return change + shift;
  // A step at the very end of the window has to be posed too, for the pose that the window leaves behind.
  return stepsAt(track, change) ? to - INSTANT / 2 : Infinity;
}

function nextChange(track: PropertyTrack, time: number): number {
  const { times } = track;
  for (let key = Math.max(1, lastAtOrBelow(times, time - EPSILON) + 1); key < times.length; key++) {
    if (!differs(track, key)) continue;
    if (isStep(track, key)) return times[key]!;
    if (times[key]! > time + EPSILON) return Math.max(time, times[key - 1]!);
  }
  return Infinity;
}

/** Whether the value jumps at a time. */
function stepsAt(track: PropertyTrack, time: number): boolean {
  const { times } = track;
  for (let key = lastAtOrBelow(times, time + EPSILON); key > 0 && times[key]! >= time - EPSILON; key--)
    if (isStep(track, key) && differs(track, key)) return true;
  return false;
}

function isStep({ times, eases }: PropertyTrack, key: number): boolean {
  return eases[key - 1] === 'step' || times[key] === times[key - 1];
}

/** Whether a key has another value than the key before it. */
function differs({ numbers, states, width }: PropertyTrack, key: number): boolean {
  const before = (key - 1) * width;
  const hasOtherNumber = (value: number, part: number): boolean => value !== numbers[before + part];
  return states[key] !== states[key - 1] || numbers.subarray(key * width, (key + 1) * width).some(hasOtherNumber);
}
