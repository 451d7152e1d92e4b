import type { Cut } from '../cut/cut.js';
import { type Item, speedOfClip } from '../cut/lane.js';
import { type Fields, revise } from '../text/fields.js';
import { fitRamps } from './dilation.js';
import { reviseItems } from './items.js';
import { followerTest } from './references.js';

export type Edge = 'start' | 'end';

/** Moves items by some story seconds, but none to before the start. */
export function moveItems(cut: Cut, items: readonly Item[], seconds: number): Fields {
  const shift = items.reduce((most, { at }) => Math.max(most, -at), seconds);
  const follows = followerTest(cut, items);
  const revisions = items.map((item) => {
    const { lane, value } = item;
    const moved = (key: string, storyTime: number): unknown =>
      value[key] === undefined || follows(value[key]) ? value[key] : lane.write(value[key], storyTime);
    const at = item.at + shift;
    const end = lane.fromClock(lane.toClock(at) + lane.toClock(item.end) - lane.toClock(item.at));
    return { item, at, value: revise(value, { at: moved('at', at), from: moved('from', at), to: moved('to', end) }) };
  });
  return reviseItems(cut.document, revisions);
}

/** Moves one end of each item by some story seconds. A clip goes no further than its file or its animation. */
export function trimItems(cut: Cut, items: readonly Item[], edge: Edge, seconds: number): Fields {
  const revisions = items.filter(({ isRange }) => isRange).map((item) => trim(cut, item, edge, seconds));
  return reviseItems(cut.document, revisions);
}

function trim(cut: Cut, item: Item, edge: Edge, seconds: number): { item: Item; value: Fields; at: number } {
  const { lane, value } = item;
  const { times } = cut;
  const isClip = lane.type === 'audio' || lane.type === 'animation';
  const [oldStart, oldEnd] = [lane.toClock(item.at), lane.toClock(item.end)];
  const [offset, speed] = [times.read(value.offset) ?? 0, isClip ? speedOfClip(value) : 1];
  const shortest = Math.min(times.frame, oldEnd - oldStart);
  const whole = isClip && !value.loop ? (cut.lengthOfClip(value) ?? Infinity) : Infinity;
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
  if (value.to !== undefined) changes.to = lane.write(value.to, lane.fromClock(end));
  else if (!isClip || edge === 'end' || value.duration !== undefined)
    changes.duration = times.like(value.duration, end - start);
  if (!lane.track) changes.ramp = fitRamps(cut, value, end - start);
  return { item, value: revise(value, changes), at };
}
