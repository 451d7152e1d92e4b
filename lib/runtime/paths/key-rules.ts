import {
  EPSILON,
  type Fork,
  lastAtOrBelow,
  type PropertyTrack,
  type Section,
  sectionsFrom,
  type Timeline,
} from '../../core/index.js';

/** Decides which branch a key belongs to. */
export class KeyRules {
  readonly #forks: readonly Fork[];
  /** The story times at which a branch starts or ends, in order. */
  readonly #edges: Float64Array;
  readonly #certain = new Map<Fork, Map<number, boolean>>();

  constructor({ branches }: Timeline) {
    this.#forks = branches!.forks;
    this.#edges = Float64Array.from([
      0,
      ...this.#forks.flatMap(({ at, exits }) => [at, ...exits.map((exit) => exit.at)]),
    ]).sort();
  }

  /** Whether play from a fork is sure to come to a story time, whatever is chosen. */
  isCertain(fork: Fork, storyTime: number): boolean {
    const edge = lastAtOrBelow(this.#edges, storyTime + EPSILON);
    // All the times between two edges have the same answer.
    const key = 2 * edge + Number(storyTime > this.#edges[edge]! + EPSILON);
    const known = this.#certain.get(fork) ?? new Map<number, boolean>();
    this.#certain.set(fork, known);
    if (!known.has(key)) known.set(key, this.#search(fork, storyTime));
    return known.get(key)!;
  }

  /**
   * Whether a key that lies on the edge between two branches belongs to the earlier one. It does if it only ends a
   * movement that began there, and the track has no other key in the later branch. `shift` converts the track's times to
   * story time.
   */
  closesBranch(track: PropertyTrack, key: number, shift: number): boolean {
    const { times } = track;
    const time = times[key]! + shift;
    const start = this.#edges[lastAtOrBelow(this.#edges, time - EPSILON)] ?? Infinity;
    const end = this.#edges[lastAtOrBelow(this.#edges, time + EPSILON) + 1] ?? Infinity;
    const isLast = key === times.length - 1 || times[key + 1]! + shift > end + EPSILON;
    return isLast && glidesTo(track, key) && times[key - 1]! + shift >= start - EPSILON;
  }

  #search(from: Fork, storyTime: number): boolean {
    // The story moves up to a question before it stops, so a key at the question's time is played.
    const plays = ({ start, fork }: Section): boolean =>
      start.at <= storyTime + EPSILON && storyTime < (fork?.at ?? Infinity) + (fork?.wait ? EPSILON : -EPSILON);
    let isPlayed = false;
    for (const [section] of sectionsFrom(this.#forks, from.exits, plays)) {
      if (plays(section)) isPlayed = true;
      else if (!section.fork) return false;
    }
    return isPlayed;
  }
}

/** Whether the value moves gradually from the key before to this one. */
export function glidesTo({ eases }: PropertyTrack, key: number): boolean {
  return key > 0 && eases[key - 1] !== 'step';
}
