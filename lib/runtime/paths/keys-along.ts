/**
 * Works out which keys of a track apply in each leg of a path.
 *
 * - A key that is jumped over does not apply. The value stays as it was, and then moves to the next key that does.
 * - The value does not start towards a key while a choice may still lead past that key.
 */
import { EPSILON, lastAtOrBelow, type PropertyTrack, type TrackWindow } from '../../core/index.js';
import { TrackSampler } from '../posing/track-sampler.js';
import { glidesTo, type KeyRules } from './key-rules.js';
import type { Leg } from './legs.js';

/** One value of a track: its numbers, or its boolean or text. */
type Value = Pick<PropertyTrack, 'numbers' | 'states'>;

/** Follows one track along a path. Call `next` for each leg in which the track is posed, in order. */
export class KeysAlong {
  /** The last key that was played, and whether the value has been on its way from that key to the next. */
  #lastKey = -1;
  #isOnItsWay = true;
  /** The value at the end of the last leg. */
  #value: Value;

  constructor(
    private readonly track: PropertyTrack,
    private readonly window: TrackWindow,
    private readonly rules: KeyRules,
  ) {
    this.#value = valueOf(track, 0);
  }

  /** Returns a function that makes the track for this leg. Most legs are in the past, and their track is never needed. */
  next(leg: Leg): () => PropertyTrack {
    const { track, window, rules } = this;
    const { times } = track;
    const { shift } = window;
    const [from, to] = [Math.max(window.from, leg.from) - shift, Math.min(window.to, leg.to) - shift];
    const startsAfresh = window.from >= leg.from - EPSILON;
    const fork = window.to > leg.to + EPSILON ? leg.fork : undefined;
    const keysBefore = (time: number): number => lastAtOrBelow(times, time - EPSILON) + 1;
    const keysAt = (time: number): number => lastAtOrBelow(times, time + EPSILON) + 1 - keysBefore(time);

    let first = keysBefore(from);
    const follows = startsAfresh || this.#lastKey === first - 1;
    const continues = startsAfresh || (follows && (this.#isOnItsWay || first === 0));
    if (!follows && keysAt(from) === 1 && rules.closesBranch(track, first, shift)) first++;

    const ahead = keysBefore(to);
    const endsOnKey =
      keysAt(to) > (fork && !fork.wait ? Number(!(keysAt(to) === 1 && rules.closesBranch(track, ahead, shift))) : 0);
    const goesOn = ahead < times.length && (!fork || endsOnKey || rules.isCertain(fork, times[ahead]! + shift));
    const end = fork ? Math.max(ahead + Number(goesOn), Number(continues)) : times.length;

    const [start, held] = continues ? [Math.max(0, first - 1), undefined] : [first, this.#value];
    let made: PropertyTrack | undefined;
    const make = (): PropertyTrack => (made ??= partOf(track, start, Math.max(start, end), held, from));

    if (endsOnKey && glidesTo(track, ahead)) this.#value = valueOf(track, ahead);
    else if (goesOn && (held || glidesTo(track, ahead))) this.#value = sample(make(), to - 2 * EPSILON);
    else if (continues || ahead > first) this.#value = valueOf(track, Math.max(0, ahead - 1));
    if (continues || ahead > first) this.#lastKey = ahead - 1;
    this.#isOnItsWay = goesOn && (continues || ahead > first);
    return make;
  }
}

function valueOf({ numbers, states, width }: PropertyTrack, key: number): Value {
  return { numbers: numbers.subarray(key * width, (key + 1) * width), states: states.slice(key, key + 1) };
}

function sample(track: PropertyTrack, time: number): Value {
  const sampler = new TrackSampler(track);
  return track.width > 0 ? { numbers: sampler.sample(time), states: [] } : valueOf(track, sampler.keyAt(time));
}

/** The keys from `start` up to but not including `end`. With `held`, a key with that value at the time `from` is first. */
function partOf(
  track: PropertyTrack,
  start: number,
  end: number,
  held: Value | undefined,
  from: number,
): PropertyTrack {
  const { width, eases } = track;
  const part = {
    ...track,
    times: track.times.subarray(start, end),
    numbers: track.numbers.subarray(start * width, end * width),
    states: track.states.slice(start, end),
    eases: eases.slice(start, end),
  };
  if (!held) return part;
  const easeOf = (key: number): PropertyTrack['eases'][number] => eases[key] ?? 'linear';
  return {
    ...track,
    times: joined(Float64Array.of(Math.min(from, part.times[0] ?? from)), part.times),
    numbers: joined(held.numbers, part.numbers),
    states: [...held.states, ...part.states],
    // No movement leads to a track's first key, so the held value stays until then. A track with no eases is linear.
    eases: [start === 0 ? 'step' : easeOf(start - 1), ...Array.from(part.times, (_, key) => easeOf(start + key))],
  };
}

function joined(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
