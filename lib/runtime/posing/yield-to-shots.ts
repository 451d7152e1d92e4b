/**
 * When a shot ends, what it moved keeps its last pose until something else moves it. A track beneath the shot that only
 * holds a value would undo that, so such a track is not posed from the end of the shot until its own value next changes.
 */
import { EPSILON, lastAtOrBelow, type PropertyTrack, type StoryRange } from '../../core/index.js';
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
  for (const sharing of byHolder.values()) {
    const ending = sharing.filter(({ window }) => window.to < Infinity).sort((a, b) => a.window.to - b.window.to);
    const ends = Float64Array.from(ending, ({ window }) => window.to);
    for (const parts of groupBy(sharing, ({ order }) => order).values()) {
      const [{ order, binding, window }] = parts as [KeyEntry];
      const during = ending.slice(
        lastAtOrBelow(ends, window.from + EPSILON) + 1,
        lastAtOrBelow(ends, parts.at(-1)!.window.to - EPSILON) + 1,
      );
      const ranges = during
        .filter((other) => other.order > order && other.binding.keys.some((key) => binding.keys.includes(key)))
        .map(({ window: { to } }) => ({ from: to, to: nextChange(parts, to) }));
      if (ranges.length > 0) for (const part of parts) pauses.set(part, ranges);
    }
  }
  return entries.flatMap((entry) => (pauses.has(entry) ? without(entry, pauses.get(entry)!) : entry));
}

function isKeyEntry(entry: TrackEntry): entry is KeyEntry {
  return entry.binding instanceof KeyBinding;
}

function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item))!.push(item);
  }
  return groups;
}

/** The first time from `time` on at which a track moves, or starts again after a gap. */
function nextChange(parts: readonly KeyEntry[], time: number): number {
  for (const [index, { binding, window }] of parts.entries()) {
    if (window.to <= time + EPSILON) continue;
    if (window.from > time - EPSILON && window.from > (parts[index - 1]?.window.to ?? -Infinity) + EPSILON)
      return window.from;
    const change = firstChange(binding.track, Math.max(time, window.from) - window.shift) + window.shift;
    if (change < window.to) return change;
  }
  return Infinity;
}

function firstChange({ times, numbers, states, eases, width }: PropertyTrack, time: number): number {
  for (let key = Math.max(1, lastAtOrBelow(times, time - EPSILON) + 1); key < times.length; key++) {
    const differs = (value: number, part: number): boolean => value !== numbers[(key - 1) * width + part];
    if (states[key] === states[key - 1] && !numbers.subarray(key * width, (key + 1) * width).some(differs)) continue;
    if (eases[key - 1] === 'step' || times[key] === times[key - 1]) return times[key]!;
    if (times[key]! > time + EPSILON) return Math.max(time, times[key - 1]!);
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
