import { type Fields, isRelative, revise } from '../../../compiler/index.js';
import { EPSILON, isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Edge, type Item, type Lane, speedOfClip, startFieldOf } from '../document/lane.js';
import { fitRamps } from './dilation.js';
import { addItems, coveredBy, type ItemChange, keysUnder, EditError, removalsOf, reviseItems } from './basic-edits.js';
import { followerTest } from './relative-times/follow-anchors.js';

interface Placed extends ItemChange {
  readonly value: Fields;
  readonly at: number;
}

/** Moves items by some story seconds, but not to before 0. A key or a cut replaces any that it lands on. */
export function moveItems(state: DocumentState, items: readonly Item[], seconds: number): Fields {
  const moved = shiftItems(state, items, seconds);
  return reviseItems(state.document, [...moved, ...removalsOf(coveredBy(moved))]);
}

/**
 * Moves items by some frames. A single item with an absolute time between two frames lands on a frame. Several items
 * keep their distances, and a relative time gets whole frames added to its offset.
 *
 * @throws {@link EditError} if a key or a cut is in the way, because landing on it would delete it.
 */
export function nudgeItems(state: DocumentState, items: readonly Item[], frames: number): Fields {
  const { times } = state;
  const [only] = items;
  const isFixed = only && items.length === 1 && !isRelative(only.lane.activeTime(only.value.at ?? only.value.from));
  const seconds = frames * times.frame + (isFixed ? times.firstFrameFrom(only.at) - only.at : 0);
  if (frames < 0 && items.some(({ at }) => at < EPSILON)) throw new EditError('Nothing can move to before the start.');
  return reviseItems(state.document, shiftItems(state, items, seconds));
}

/** Works out the items' new values after a move by `seconds`. With `target`, times are written for that lane. */
function shiftItems(state: DocumentState, items: readonly Item[], seconds: number, target?: Lane): Placed[] {
  const shift = items.reduce((most, { at }) => Math.max(most, -at), seconds);
  const follows = followerTest(state, items);
  return items.map((item) => {
    const { value } = item;
    const lane = target ?? item.lane;
    const moved = (key: string, storyTime: number): unknown =>
      value[key] === undefined || follows(lane.activeTime(value[key])) ? value[key] : lane.write(value[key], storyTime);
    const { at, end } = placeOf(item, item.at + shift, lane);
    return { item, at, value: revise(value, { at: moved('at', at), from: moved('from', at), to: moved('to', end) }) };
  });
}

/** The start and the end of an item that is put at a story time in a lane. The item keeps its length in lane time. */
export function placeOf(item: Item, storyTime: number, lane: Lane): { readonly at: number; readonly end: number } {
  const { times } = lane.state;
  const at = times.withoutRounding(storyTime);
  const length = item.lane.toLaneTime(item.end) - item.lane.toLaneTime(item.at);
  return { at, end: times.withoutRounding(lane.fromLaneTime(lane.toLaneTime(at) + length)) };
}

/** Moves one edge of each item by some story seconds, but not past the ends of a clip's file, animation or shot. */
export function trimItems(state: DocumentState, items: readonly Item[], edge: Edge, seconds: number): Fields {
  const changes = items
    .filter(({ isRange }) => isRange)
    .map((item) => trim(state, item, edge, (edge === 'start' ? item.at : item.end) + seconds));
  return reviseItems(state.document, changes);
}

/** Moves one edge of each item to a story time, but not past the ends of a clip's file, animation or shot. */
export function trimItemsTo(state: DocumentState, items: readonly Item[], edge: Edge, storyTime: number): Fields {
  const ranges = items.filter(({ isRange }) => isRange);
  if (ranges.length === 0) throw new EditError('Only an item with a length can be trimmed.');
  if (ranges.some(({ at, end }) => (edge === 'start' ? end - storyTime : storyTime - at) < EPSILON))
    throw new EditError(
      `That would leave nothing. Put the playhead ${edge === 'start' ? 'before the end' : 'after the start'} of what is selected.`,
    );
  const changes = ranges.map((item) => trim(state, item, edge, storyTime));
  return reviseItems(state.document, changes);
}

function trim(state: DocumentState, item: Item, edge: Edge, storyTime: number): Placed {
  const { lane, value } = item;
  const { times } = state;
  const isClip = ['audio', 'animation', 'sequence'].includes(lane.type);
  const [oldStart, oldEnd] = [lane.toLaneTime(item.at), lane.toLaneTime(item.end)];
  const [offset, speed] = [times.read(value.offset) ?? 0, isClip ? speedOfClip(value) : 1];
  const shortest = Math.min(times.frame, oldEnd - oldStart);
  const whole = isClip && !value.loop ? (state.lengthOfClip(value, lane.track) ?? Infinity) : Infinity;
  const earliest = Math.max(0, isClip && !value.loop ? oldStart - offset / speed : 0);
  const latest = Math.max(oldEnd, oldStart + (whole - offset) / speed);
  const wanted = lane.toLaneTime(times.withoutRounding(Math.max(0, storyTime)));
  const start = edge === 'start' ? Math.max(earliest, Math.min(oldEnd - shortest, wanted)) : oldStart;
  const end = edge === 'end' ? Math.min(latest, Math.max(oldStart + shortest, wanted)) : oldEnd;
  if (Math.abs(start - oldStart) + Math.abs(end - oldEnd) < EPSILON) return { item, value, at: item.at };

  const at = lane.fromLaneTime(start);
  const first = startFieldOf(value);
  const changes: Record<string, unknown> = { [first]: lane.write(value[first], at) };
  if (isClip && start !== oldStart) {
    const skipped = Math.max(0, offset + (start - oldStart) * speed);
    changes.offset = skipped < 1e-6 ? undefined : times.rewrite(value.offset, skipped);
  }
  const isRecorded = lane.type === 'dialogue' && value.audio !== undefined;
  if (isRecorded && start !== oldStart) changes.audio = trimRecording(state, value.audio, start - oldStart);
  // An item that ends with its file gets no duration when its start is trimmed, so it still follows a new take.
  const endsWithFile = (isClip || isRecorded) && edge === 'start' && value.duration === undefined;
  if (value.to !== undefined) changes.to = lane.write(value.to, lane.fromLaneTime(end));
  else if (!endsWithFile) changes.duration = lane.writeSeconds(value.duration, end - start);
  if (lane.isDilation) changes.ramp = fitRamps(state, value, end - start);
  return { item, value: revise(value, changes), at };
}

/** Adds the seconds trimmed from a line's start to its recording's `offset`, so that the sound stays in place. */
function trimRecording({ times }: DocumentState, audio: unknown, seconds: number): unknown {
  const clip = typeof audio === 'string' ? { src: audio } : audio;
  if (!isRecord(clip) || !('src' in clip) || ['gap', 'duration', 'lengthFactor'].some((field) => field in clip))
    throw new EditError(
      'This line has several or changed recordings. Trim its start with their "offset", in the inspector.',
    );
  const offset = (times.read(clip.offset) ?? 0) + seconds;
  if (offset < -1e-6) throw new EditError('The recording starts there. To have it sooner, move the line.');
  return revise(clip, { offset: offset < 1e-6 ? undefined : times.rewrite(clip.offset, offset) });
}

/** Whether items can be dragged to a lane. Keys cannot, because a slip of the mouse would give them to another property. */
export function fitsLane(items: readonly Item[], lane: Lane): boolean {
  const fits = ({ lane: own }: Item): boolean =>
    own.id === items[0]!.lane.id && own.type === lane.type && own.listName === lane.listName;
  return lane.hasList && lane.listName !== 'keys' && lane.id !== items[0]!.lane.id && items.every(fits);
}

/** Moves items to another lane of their type, and by some story seconds. */
export function transferItems(state: DocumentState, items: readonly Item[], lane: Lane, seconds = 0): Fields {
  const added = shiftItems(state, items, seconds, lane).map(({ value, at }) => [value, at] as const);
  return addItems(reviseItems(state.document, removalsOf(items)), lane, added, keysUnder);
}
