/**
 * When a shot ends, what it moved keeps its last pose until something else moves it. A track beneath the shot that only
 * holds a value would undo that, so such a track is not posed from the end of the shot until its own value next changes.
 */
import { EPSILON, groupBy, lastAtOrBelow, nextChangeIn, type StoryRange } from '../../core/index.js';
import type { ScheduledBinding } from './pose-schedule.js';
import { KeyBinding } from './property-binding.js';

/** A binding of a track. `order` is the track's place among all tracks, which the parts of one track share. */
export interface TrackEntry extends ScheduledBinding {
  readonly order: number;
}

interface KeyEntry extends TrackEntry {
  readonly binding: KeyBinding;
}

/** Returns the entries, with the windows of such tracks cut into the ranges in which they are still posed. */
export function yieldToShots(entries: readonly TrackEntry[]): ScheduledBinding[] {
  if (entries.every(({ window }) => window.to === Infinity)) return [...entries];
  const byHolder = groupBy(entries.filter(isKeyEntry), ({ binding }) => binding.holder);
  const pauses = new Map<TrackEntry, StoryRange[]>();
  const pausedAtEnd = new Set<TrackEntry>();
  for (const sharing of byHolder.values()) {
    const ending = sharing.filter(({ window }) => window.to < Infinity).sort((a, b) => a.window.to - b.window.to);
    const ends = Float64Array.from(ending, ({ window }) => window.to);
    // The upper tracks come first, because a track that is paused when its shot ends leaves no pose behind.
    const tracks = [...groupBy(sharing, ({ order }) => order).values()].sort((a, b) => b[0]!.order - a[0]!.order);
    for (const parts of tracks) {
      const [{ order, binding, window }] = parts as [KeyEntry];
      const during = ending.slice(
        lastAtOrBelow(ends, window.from + EPSILON) + 1,
        lastAtOrBelow(ends, parts.at(-1)!.window.to - EPSILON) + 1,
      );
      const ranges = during
        .filter(
          (other) =>
            other.order > order &&
            !pausedAtEnd.has(other) &&
            other.binding.keys.some((key) => binding.keys.includes(key)),
        )
        .map(({ window: { to } }) => ({ from: to, to: nextChange(parts, to) }));
      for (const part of ranges.length > 0 ? parts : []) {
        pauses.set(part, ranges);
        if (ranges.some(({ from, to }) => from < part.window.to - EPSILON && to >= part.window.to))
          pausedAtEnd.add(part);
      }
    }
  }
  return entries.flatMap((entry) => (pauses.has(entry) ? without(entry, pauses.get(entry)!) : entry));
}

function isKeyEntry(entry: TrackEntry): entry is KeyEntry {
  return entry.binding instanceof KeyBinding;
}

/** The first time from `time` on at which a track moves, or starts again after a gap. */
function nextChange(parts: readonly KeyEntry[], time: number): number {
  for (const [index, { binding, window }] of parts.entries()) {
    if (window.to <= time + EPSILON) continue;
    if (window.from > time - EPSILON && window.from > (parts[index - 1]?.window.to ?? -Infinity) + EPSILON)
      return window.from;
    const change = nextChangeIn(binding.track, window, time);
    if (change < Infinity) return change;
  }
  return Infinity;
}

/** Cuts ranges, which are in order of their starts, out of an entry's window. */
function without({ binding, window }: TrackEntry, ranges: readonly StoryRange[]): ScheduledBinding[] {
  const left: ScheduledBinding[] = [];
  let { from } = window;
  for (const range of ranges) {
    if (range.to <= range.from + EPSILON || range.to <= from || range.from >= window.to - EPSILON) continue;
    const last = range.from - window.shift - 2 * EPSILON;
    if (range.from > from + EPSILON) left.push({ binding, window: { ...window, from, to: range.from, last } });
    from = range.to;
  }
  return from < window.to ? [...left, { binding, window: { ...window, from } }] : left;
}
