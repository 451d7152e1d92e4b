import { isRelative } from '../../../compiler/index.js';
import { EPSILON, isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Item, type Lane, speedOfClip } from '../document/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { fitRamps } from './dilation.js';
import { addItems, coveredBy, keysUnder, Refusal, reviseItems, type Revision } from './items.js';
import { followerTest } from './references.js';

export type Edge = 'start' | 'end';

interface Placed extends Revision {
  readonly value: Fields;
  readonly at: number;
}

/** Moves items by some story seconds, but none to before the start. A key or a cut replaces any that it lands on. */
export function moveItems(edition: DocumentState, items: readonly Item[], seconds: number): Fields {
  const moved = shiftItems(edition, items, seconds);
  return reviseItems(edition.document, [...moved, ...coveredBy(moved).map((item) => ({ item, value: undefined }))]);
}

/**
 * Moves items so that they take effect some frames later. A single item with a fixed time between two frames comes to
 * lie on a frame. Several items keep their distances, and a relative time gets whole frames added to its offset.
 *
 * @throws {@link Refusal} if a key or a cut is in the way, since to step over it would delete it.
 */
export function nudgeItems(edition: DocumentState, items: readonly Item[], frames: number): Fields {
  const { times } = edition;
  const [only] = items;
  const isFixed = only && items.length === 1 && !isRelative(only.lane.heard(only.value.at ?? only.value.from));
  const seconds = frames * times.frame + (isFixed ? times.firstFrameFrom(only.at) - only.at : 0);
  if (frames < 0 && items.some(({ at }) => at < EPSILON)) throw new Refusal('Nothing can move to before the start.');
  return reviseItems(edition.document, shiftItems(edition, items, seconds));
}

/** With a `target`, the times are written for that lane. */
function shiftItems(edition: DocumentState, items: readonly Item[], seconds: number, target?: Lane): Placed[] {
  const shift = items.reduce((most, { at }) => Math.max(most, -at), seconds);
  const follows = followerTest(edition, items);
  return items.map((item) => {
    const { value } = item;
    const lane = target ?? item.lane;
    const moved = (key: string, storyTime: number): unknown =>
      value[key] === undefined || follows(lane.heard(value[key])) ? value[key] : lane.write(value[key], storyTime);
    const { at, end } = placeOf(item, item.at + shift, lane);
    return { item, at, value: revise(value, { at: moved('at', at), from: moved('from', at), to: moved('to', end) }) };
  });
}

/** Where an item lies when it is put at a story time in a lane. It keeps its length, on the clock that that is on. */
export function placeOf(item: Item, storyTime: number, lane: Lane): { readonly at: number; readonly end: number } {
  const { times } = lane.edition;
  const at = times.withoutRounding(storyTime);
  const length = item.lane.toClock(item.end) - item.lane.toClock(item.at);
  return { at, end: times.withoutRounding(lane.fromClock(lane.toClock(at) + length)) };
}

/** Moves one end of each item by some story seconds. A clip goes no further than its file or its animation. */
export function trimItems(edition: DocumentState, items: readonly Item[], edge: Edge, seconds: number): Fields {
  const revisions = items
    .filter(({ isRange }) => isRange)
    .map((item) => trim(edition, item, edge, (edge === 'start' ? item.at : item.end) + seconds));
  return reviseItems(edition.document, revisions);
}

/** Moves one end of each item to a story time, or as near to it as a clip's file or animation allows. */
export function trimItemsTo(edition: DocumentState, items: readonly Item[], edge: Edge, storyTime: number): Fields {
  const ranges = items.filter(({ isRange }) => isRange);
  if (ranges.length === 0) throw new Refusal('Only an item with a length can be trimmed.');
  if (ranges.some(({ at, end }) => (edge === 'start' ? end - storyTime : storyTime - at) < EPSILON))
    throw new Refusal(
      `That would leave nothing. Put the playhead ${edge === 'start' ? 'before the end' : 'after the start'} of what is selected.`,
    );
  return reviseItems(
    edition.document,
    ranges.map((item) => trim(edition, item, edge, storyTime)),
  );
}

function trim(edition: DocumentState, item: Item, edge: Edge, storyTime: number): Placed {
  const { lane, value } = item;
  const { times } = edition;
  const isClip = lane.type === 'audio' || lane.type === 'animation';
  const [oldStart, oldEnd] = [lane.toClock(item.at), lane.toClock(item.end)];
  const [offset, speed] = [times.read(value.offset) ?? 0, isClip ? speedOfClip(value) : 1];
  const shortest = Math.min(times.frame, oldEnd - oldStart);
  const whole = isClip && !value.loop ? (edition.lengthOfClip(value, lane) ?? Infinity) : Infinity;
  const earliest = Math.max(0, isClip && !value.loop ? oldStart - offset / speed : 0);
  const latest = Math.max(oldEnd, oldStart + (whole - offset) / speed);
  const wanted = lane.toClock(times.withoutRounding(Math.max(0, storyTime)));
  const start = edge === 'start' ? Math.max(earliest, Math.min(oldEnd - shortest, wanted)) : oldStart;
  const end = edge === 'end' ? Math.min(latest, Math.max(oldStart + shortest, wanted)) : oldEnd;
  if (Math.abs(start - oldStart) + Math.abs(end - oldEnd) < EPSILON) return { item, value, at: item.at };

  const at = lane.fromClock(start);
  const first = 'from' in value ? 'from' : 'at';
  const changes: Record<string, unknown> = { [first]: lane.write(value[first], at) };
  if (isClip && start !== oldStart) {
    const skipped = Math.max(0, offset + (start - oldStart) * speed);
    changes.offset = skipped < 1e-6 ? undefined : times.like(value.offset, skipped);
  }
  const isRecorded = lane.type === 'dialogue' && value.audio !== undefined;
  if (isRecorded && start !== oldStart) changes.audio = trimRecording(edition, value.audio, start - oldStart);
  // What ends with its file still does so after its start is trimmed, and so follows a new take.
  const endsWithFile = (isClip || isRecorded) && edge === 'start' && value.duration === undefined;
  if (value.to !== undefined) changes.to = lane.write(value.to, lane.fromClock(end));
  else if (!endsWithFile) changes.duration = lane.writeSeconds(value.duration, end - start);
  if (lane.isDilation) changes.ramp = fitRamps(edition, value, end - start);
  return { item, value: revise(value, changes), at };
}

/** A line's recording starts with the line, so it has to skip as much as that loses. */
function trimRecording({ times }: DocumentState, audio: unknown, seconds: number): unknown {
  const clip = typeof audio === 'string' ? { src: audio } : audio;
  if (!isRecord(clip) || !('src' in clip) || ['gap', 'duration', 'lengthFactor'].some((field) => field in clip))
    throw new Refusal(
      'This line has several or changed recordings. Trim its start with their "offset", in the inspector.',
    );
  const offset = (times.read(clip.offset) ?? 0) + seconds;
  if (offset < -1e-6) throw new Refusal('The recording starts there. To have it sooner, move the line.');
  return revise(clip, { offset: offset < 1e-6 ? undefined : times.like(clip.offset, offset) });
}

/** Whether items can be dragged to another lane. Keys cannot, since a slip of the hand would give them to another property. */
export function fitsLane(items: readonly Item[], lane: Lane): boolean {
  const fits = ({ lane: own }: Item): boolean =>
    own.id === items[0]!.lane.id && own.type === lane.type && own.listName === lane.listName;
  return lane.hasList && lane.listName !== 'keys' && lane.id !== items[0]!.lane.id && items.every(fits);
}

/** Takes items to another lane of their type, and moves them by some story seconds. */
export function transferItems(edition: DocumentState, items: readonly Item[], lane: Lane, seconds = 0): Fields {
  const added = shiftItems(edition, items, seconds, lane).map(({ value, at }) => [value, at] as const);
  const removals = items.map((item) => ({ item, value: undefined }));
  return addItems(reviseItems(edition.document, removals), lane, added, keysUnder);
}
