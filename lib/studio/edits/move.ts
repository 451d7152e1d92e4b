import { isRecord } from '../../timeline/fields.js';
import type { Edition } from '../edition/edition.js';
import { type Item, type Lane, speedOfClip } from '../edition/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { fitRamps } from './dilation.js';
import { addItems, Refusal, reviseItems } from './items.js';
import { followerTest } from './references.js';

export type Edge = 'start' | 'end';

/** Moves items by some story seconds, but none to before the start. */
export function moveItems(edition: Edition, items: readonly Item[], seconds: number): Fields {
  const shift = items.reduce((most, { at }) => Math.max(most, -at), seconds);
  const follows = followerTest(edition, items);
  const revisions = items.map((item) => {
    const { lane, value } = item;
    const moved = (key: string, storyTime: number): unknown =>
      value[key] === undefined || follows(value[key]) ? value[key] : lane.write(value[key], storyTime);
    const at = item.at + shift;
    const end = lane.fromClock(lane.toClock(at) + lane.toClock(item.end) - lane.toClock(item.at));
    return { item, at, value: revise(value, { at: moved('at', at), from: moved('from', at), to: moved('to', end) }) };
  });
  return reviseItems(edition.document, revisions);
}

/** Moves one end of each item by some story seconds. A clip goes no further than its file or its animation. */
export function trimItems(edition: Edition, items: readonly Item[], edge: Edge, seconds: number): Fields {
  const revisions = items.filter(({ isRange }) => isRange).map((item) => trim(edition, item, edge, seconds));
  return reviseItems(edition.document, revisions);
}

function trim(edition: Edition, item: Item, edge: Edge, seconds: number): { item: Item; value: Fields; at: number } {
  const { lane, value } = item;
  const { times } = edition;
  const isClip = lane.type === 'audio' || lane.type === 'animation';
  const [oldStart, oldEnd] = [lane.toClock(item.at), lane.toClock(item.end)];
  const [offset, speed] = [times.read(value.offset) ?? 0, isClip ? speedOfClip(value) : 1];
  const shortest = Math.min(times.frame, oldEnd - oldStart);
  const whole = isClip && !value.loop ? (edition.lengthOfClip(value, lane) ?? Infinity) : Infinity;
  const earliest = Math.max(0, isClip && !value.loop ? oldStart - offset / speed : 0);
  const latest = Math.max(oldEnd, oldStart + (whole - offset) / speed);
  const wanted = lane.toClock(Math.max(0, (edge === 'start' ? item.at : item.end) + seconds));
  const start = edge === 'start' ? Math.max(earliest, Math.min(oldEnd - shortest, wanted)) : oldStart;
  const end = edge === 'end' ? Math.min(latest, Math.max(oldStart + shortest, wanted)) : oldEnd;
  if (start === oldStart && end === oldEnd) return { item, value, at: item.at };

  const at = lane.fromClock(start);
  const first = 'from' in value ? 'from' : 'at';
  const changes: Record<string, unknown> = { [first]: lane.write(value[first], at) };
  if (isClip && start !== oldStart) {
    const skipped = Math.max(0, offset + (start - oldStart) * speed);
    changes.offset = skipped < 1e-6 ? undefined : times.like(value.offset, skipped);
  }
  if (lane.type === 'dialogue' && value.audio !== undefined && start !== oldStart)
    changes.audio = trimRecording(edition, value.audio, start - oldStart);
  if (value.to !== undefined) changes.to = lane.write(value.to, lane.fromClock(end));
  else if (!isClip || edge === 'end' || value.duration !== undefined)
    changes.duration = times.like(value.duration, end - start);
  if (lane.isDilation) changes.ramp = fitRamps(edition, value, end - start);
  return { item, value: revise(value, changes), at };
}

/** A line's recording starts with the line, so it has to skip as much as that loses. */
function trimRecording({ times }: Edition, audio: unknown, seconds: number): unknown {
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

/** Takes items to another lane of their type, at the same story times. */
export function transferItems(edition: Edition, items: readonly Item[], lane: Lane): Fields {
  const added = items.map(({ value, at, end }) => {
    const to = value.to === undefined ? undefined : lane.write(value.to, end);
    return [revise(value, { at: lane.write(value.at, at), to }), at] as const;
  });
  const removals = items.map((item) => ({ item, value: undefined }));
  return addItems(reviseItems(edition.document, removals), lane, added);
}
