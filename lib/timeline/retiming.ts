/** How a play moves to a corrected timeline, when a file whose length was guessed has arrived. */
import { EPSILON } from '../time/epsilon.js';
import { placeOf, timeOf } from './places.js';
import type { SavedPlay } from './snapshot.js';
import type { Timeline } from './timeline.js';

export type SavedPlace = Pick<SavedPlay, 'storyTime' | 'passedCues' | 'owedCues' | 'passedWaits'>;

/** The best compilation of a timeline so far. It is the timeline itself, unless a length was guessed. */
export function latestOf(timeline: Timeline): Timeline {
  return timeline.retiming?.latest ?? timeline;
}

/**
 * The same place in a corrected timeline, with the same cues and waits ahead. A story that `isMoving` must not jump, so
 * the result is undefined if it has passed anything that the correction moves.
 */
export function carryOver(place: SavedPlace, from: Timeline, to: Timeline, isMoving: boolean): SavedPlace | undefined {
  const { storyTime } = place;
  if (isMoving && storyTime + EPSILON >= firstDifference(from, to)) return undefined;
  const keepsTime = isMoving || storyTime === 0 || from.lines.length === 0;
  const counterparts = <Item>(items: readonly Item[], old: readonly Item[], fresh: readonly Item[]): Item[] =>
    items.map((item) => fresh[old.indexOf(item)]!);
  return {
    storyTime: keepsTime ? storyTime : (timeOf(placeOf(storyTime, from), to) ?? storyTime),
    passedCues: counterparts(place.passedCues, from.authored.cues, to.authored.cues),
    owedCues: counterparts(place.owedCues, from.authored.cues, to.authored.cues),
    passedWaits: counterparts(place.passedWaits, from.authored.waits, to.authored.waits),
  };
}

/** The earliest story time at which a cue, a line, a wait, a marker or a clip is in one timeline and not in the other. */
function firstDifference(one: Timeline, other: Timeline): number {
  const timesOf = ({ authored: { cues, lines, waits, landmarks }, audio }: Timeline): number[] => [
    ...[...lines, ...waits, ...landmarks].flatMap(({ at, end }) => [at, end]),
    ...[...cues, ...audio.flatMap(({ clips }) => clips)].map(({ at }) => at),
  ];
  const others = timesOf(other);
  return timesOf(one).reduce(
    (first, time, index) => (time === others[index] ? first : Math.min(first, time, others[index] ?? Infinity)),
    one.duration === other.duration ? Infinity : Math.min(one.duration, other.duration),
  );
}
