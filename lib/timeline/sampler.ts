import { EPSILON } from '../time/epsilon.js';
import { lastAtOrBelow } from '../time/search.js';
import type { PropertyTrack } from './property-track.js';

/** Reads a property track at any story time. Before the first key and after the last, their values hold. */
export class Sampler {
  /** The numbers of the value last sampled. */
  readonly value: Float64Array;
  /** Only a shortcut for the search: it never changes a result. */
  #key = 0;

  constructor(private readonly track: PropertyTrack) {
    this.value = new Float64Array(track.width);
  }

  /** The key in force. Of several at one time it is the last, which makes a jump. */
  keyAt(storyTime: number): number {
    const { times } = this.track;
    const time = storyTime + EPSILON;
    const key = this.#key;
    if (times[key]! <= time && (key + 1 === times.length || time < times[key + 1]!)) return key;
    return (this.#key = Math.max(0, lastAtOrBelow(times, time)));
  }

  /** Writes the value at `storyTime` into {@link value}, and returns that. */
  sample(storyTime: number): Float64Array {
    const { times, numbers, width, eases, valueType } = this.track;
    const { value } = this;
    const key = this.keyAt(storyTime);
    const from = key * width;
    if (key + 1 === times.length || storyTime <= times[key]!) {
      for (let i = 0; i < width; i++) value[i] = numbers[from + i]!;
      return value;
    }
    const blend = eases[key]!((storyTime - times[key]!) / (times[key + 1]! - times[key]!));
    if (valueType === 'quaternion') return slerp(numbers, from, blend, value);
    for (let i = 0; i < width; i++) {
      value[i] = numbers[from + i]! + (numbers[from + width + i]! - numbers[from + i]!) * blend;
    }
    return value;
  }
}

/** Turns the short way from the quaternion at `from` to the one after it. */
function slerp(numbers: Float64Array, from: number, blend: number, out: Float64Array): Float64Array {
  let cosine = 0;
  for (let i = 0; i < 4; i++) cosine += numbers[from + i]! * numbers[from + 4 + i]!;
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const sine = Math.sin(angle);
  const first = sine < 1e-6 ? 1 - blend : Math.sin((1 - blend) * angle) / sine;
  const second = (sine < 1e-6 ? blend : Math.sin(blend * angle) / sine) * (cosine < 0 ? -1 : 1);
  for (let i = 0; i < 4; i++) out[i] = first * numbers[from + i]! + second * numbers[from + 4 + i]!;
  return out;
}
