/**
 * Works out which keys of a track apply in each leg of a path.
 *
 * - A key that is jumped over does not apply. The value stays as it was, and then moves to the next key that does.
 * - The value does not start towards a key while a choice may still lead past that key.
 * - A track writes nothing until one of its keys is sure to be played.
 */
import { EPSILON, type Excerpt, lastAtOrBelow, type PropertyTrack } from '../../core/index.js';
import { TrackSampler } from '../posing/track-sampler.js';
import { glidesTo, type KeyRules } from './key-rules.js';
import type { Leg } from './legs.js';

/** One value of a track: its numbers, or its boolean or text. */
type Value = Pick<PropertyTrack, 'numbers' | 'states'>;

/** A key that holds the value which an earlier leg has left. Its ease is that of the last key that was played. */
interface HeldKey extends Value {
  readonly at: number;
  readonly ease: PropertyTrack['eases'][number] | undefined;
}

/** A key this far from a fork is clearly on one side of it. */
const BESIDE_FORK = 4 * EPSILON;

/** Follows one track along a path. Call `next` for each leg in which the track is posed, in order. */
export class KeysAlong {
  /** The index of the last key that was played. */
  #lastKey = -1;
  /** Whether the value was moving from that key to the next one, or waiting to, when the last leg ended. */
  #isOnItsWay = true;
  /** The value at the end of the last leg. Undefined while the track writes nothing. */
  #value: Value | undefined;
  private readonly track: PropertyTrack;

  constructor(
    track: PropertyTrack,
    private readonly window: Excerpt,
    private readonly rules: KeyRules,
  ) {
    this.track = withClosingKeysEarlier(track);
    // A key at the very start of the story or of a shot gives the value that all branches begin with.
    if (track.times[0]! + window.shift <= Math.max(0, window.from) + EPSILON) this.#value = valueOf(track, 0);
  }

  /**
   * Returns a function that makes the track for this leg, because most legs are in the past and their track is never
   * needed. Returns undefined if the track writes nothing in this leg.
   */
  next(leg: Leg): (() => PropertyTrack) | undefined {
    const { track, window, rules } = this;
    const from = Math.max(window.from, leg.from) - window.shift;
    const to = Math.min(window.to, leg.to) - window.shift;
    // A fork matters only if the track goes on after it.
    const fork = window.to > leg.to + EPSILON ? leg.fork : undefined;

    // The leg either continues along the track's own keys, or starts from the value that the last leg has left.
    const isFirstLeg = window.from >= leg.from - EPSILON;
    const skipsNoKey = isFirstLeg || this.#lastKey === this.#keysBefore(from) - 1;
    const continues = isFirstLeg || (skipsNoKey && (this.#isOnItsWay || this.#lastKey < 0));
    const first = this.#keysBefore(from) + Number(!skipsNoKey && this.#closesBranchAt(from));

    // The leg plays the keys from `first` up to `ahead`, and may move towards the key `ahead`.
    const ahead = this.#keysBefore(to);
    // Of several keys at a jump's time, the first ends this branch and the others start the next.
    const isJump = fork !== undefined && !fork.wait;
    const endsOnKey = this.#keysAt(to) > Number(isJump) || this.#closesBranchAt(to);
    const aheadTime = track.times[ahead];
    const goesOn = aheadTime !== undefined && (!fork || endsOnKey || rules.isCertain(fork, aheadTime + window.shift));
    if (!this.#value) {
      // No movement leads to this key, so at a question's own time it belongs to the branch that starts there.
      const isSure =
        aheadTime !== undefined && (!fork || rules.isCertain(fork, aheadTime + window.shift + BESIDE_FORK / 2));
      if (first >= track.times.length || (ahead <= first && !isSure)) return undefined;
      this.#value = valueOf(track, first);
    }
    const held = continues ? undefined : { ...this.#value, at: from, ease: track.eases[Math.max(0, this.#lastKey)] };
    const start = continues ? Math.max(0, first - 1) : first;
    const end = fork ? Math.max(start, ahead + Number(goesOn), Number(continues)) : track.times.length;
    let made: PropertyTrack | undefined;
    const make = (): PropertyTrack => (made ??= partOf(track, start, end, held));

    const isOnKeys = continues || ahead > first;
    if (endsOnKey && glidesTo(track, ahead)) this.#value = valueOf(track, ahead);
    else if (goesOn && (held || glidesTo(track, ahead))) this.#value = sample(make(), to - 2 * EPSILON);
    else if (isOnKeys) this.#value = valueOf(track, Math.max(0, ahead - 1));
    if (isOnKeys) this.#lastKey = ahead - 1;
    this.#isOnItsWay = goesOn && isOnKeys;
    return make;
  }

  #keysBefore(time: number): number {
    return lastAtOrBelow(this.track.times, time - EPSILON) + 1;
  }

  #keysAt(time: number): number {
    return lastAtOrBelow(this.track.times, time + EPSILON) + 1 - this.#keysBefore(time);
  }

  /** Whether the track has one key at a time, and that key belongs to the branch that ends there. */
  #closesBranchAt(time: number): boolean {
    return this.#keysAt(time) === 1 && this.rules.closesBranch(this.track, this.#keysBefore(time), this.window.shift);
  }
}

/** Moves each key that is written as the end of something to just before its time, and so before any fork there. */
function withClosingKeysEarlier(track: PropertyTrack): PropertyTrack {
  if (!track.closingKeys) return track;
  const times = track.times.slice();
  for (const key of track.closingKeys) times[key]! -= BESIDE_FORK;
  for (let key = times.length - 2; key >= 0; key--) times[key] = Math.min(times[key]!, times[key + 1]!);
  return { ...track, times, closingKeys: undefined };
}

function valueOf({ numbers, states, width }: PropertyTrack, key: number): Value {
  return { numbers: numbers.subarray(key * width, (key + 1) * width), states: states.slice(key, key + 1) };
}

function sample(track: PropertyTrack, time: number): Value {
  const sampler = new TrackSampler(track);
  return track.width > 0 ? { numbers: sampler.sample(time), states: [] } : valueOf(track, sampler.keyAt(time));
}

/** The keys from `start` up to but not including `end`, after the key `held` if there is one. */
function partOf(track: PropertyTrack, start: number, end: number, held: HeldKey | undefined): PropertyTrack {
  const { width, eases } = track;
  const part = {
    ...track,
    times: track.times.subarray(start, end),
    numbers: track.numbers.subarray(start * width, end * width),
    states: track.states.slice(start, end),
    eases: eases.slice(start, end),
  };
  if (!held) return part;
  // No movement leads to a track's first key, so the held value stays until then. A track with no eases is linear.
  const ease = start === 0 ? 'step' : (held.ease ?? 'linear');
  return {
    ...track,
    times: joined(Float64Array.of(Math.min(held.at, part.times[0] ?? held.at)), part.times),
    numbers: joined(held.numbers, part.numbers),
    states: [...held.states, ...part.states],
    eases: [ease, ...Array.from(part.times, (_, key) => part.eases[key] ?? 'linear')],
  };
}

function joined(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
