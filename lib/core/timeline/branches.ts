/** The jumps and the choices of a timeline, as a graph. */
import { EPSILON } from '../time/epsilon.js';
import type { Wait } from './timed-items.js';

/** A story time. Several things can happen at one time, and `order` says which comes first. */
export interface Place {
  readonly at: number;
  readonly order: number;
}

/** Where a jump or a choice leads. */
export interface Exit extends Place {
  /** The name of the choice. A jump has none. */
  readonly choice?: string;
}

/** A place at which play does not simply go on: a jump, or the end of a wait that has choices. */
export interface Fork extends Place {
  /** Undefined for a jump. */
  readonly wait: Wait | undefined;
  /** A wait's default choice is first. */
  readonly exits: readonly Exit[];
}

/** What a timeline with jumps or choices has besides its lists. */
export interface Branches {
  /** In order of place. */
  readonly forks: readonly Fork[];
  /** The `order` of each of the timeline's cues. */
  readonly cueOrders: readonly number[];
  /** The `order` of the end of each of the timeline's waits. */
  readonly waitOrders: readonly number[];
}

/** What plays from one place to the next fork, or to the end of the timeline if there is none. */
export interface Section {
  readonly start: Exit;
  readonly fork: Fork | undefined;
}

/** The place before everything. */
export const START: Place = { at: 0, order: -Infinity };

/** Negative if `a` comes before `b`. */
export function comparePlaces(a: Place, b: Place): number {
  return Math.abs(a.at - b.at) > EPSILON ? a.at - b.at : a.order - b.order;
}

export function sectionFrom(forks: readonly Fork[], start: Exit): Section {
  let [low, high] = [0, forks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (comparePlaces(forks[middle]!, start) > 0) high = middle;
    else low = middle + 1;
  }
  return { start, fork: forks[low] };
}

/**
 * Yields each section that play can come to from `starts`, the nearest first, with the section that leads to it. The
 * search does not go on from a section for which `stopsAt` is true, nor to an exit that is in `visited`.
 */
export function* sectionsFrom(
  forks: readonly Fork[],
  starts: readonly Exit[],
  stopsAt?: (section: Section) => boolean,
  visited = new Set<Exit>(),
): Generator<readonly [section: Section, before: Section | undefined]> {
  const queue = starts.map((start): [Exit, Section | undefined] => [start, undefined]);
  for (const [start, before] of queue) {
    if (visited.has(start)) continue;
    visited.add(start);
    const section = sectionFrom(forks, start);
    yield [section, before];
    if (!stopsAt?.(section)) for (const exit of section.fork?.exits ?? []) queue.push([exit, section]);
  }
}
