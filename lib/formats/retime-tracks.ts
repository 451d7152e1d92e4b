/**
 * Reads and changes the times in imported tracks. An importer writes every time as plain seconds, except that a shot
 * may start at the end of the shot before it.
 */
import { type CinematicDocument, type Fields, isRelative, listAt } from '../compiler/index.js';
import { exactNumber, frameRate, snapToFrame } from '../core/index.js';
import type { Track } from './importer.js';

/** A key, a clip, a line, a marker or a cue. */
export interface Timed extends Fields {
  readonly at: number;
  readonly duration?: number;
  readonly to?: number;
}

/** Each track that an importer makes has its items in one of these fields. */
const ITEM_LISTS = ['clips', 'cues', 'lines', 'markers', 'keys'];
/** The seconds in a sample at 44.1 kHz. A WAV file rounds markers to samples, and Audacity to microseconds. */
const MARKER_ROUNDING = 1 / 44_100;

function writtenItemsOf(track: Track): Timed[] {
  return ITEM_LISTS.flatMap((list) => listAt(track, [list]) as Timed[]);
}

/** The items of a track, each with its start in seconds. */
export function itemsOf(track: Track): Timed[] {
  let last: Timed | undefined;
  return writtenItemsOf(track).map(
    (item) => (last = last && isRelative(item.at) ? { ...item, at: endOf(last) } : item),
  );
}

export function endOf({ at, duration = 0, to = at + duration }: Timed): number {
  return to;
}

export function mapItems(track: Track, change: (item: Timed) => Fields): Track {
  const list = ITEM_LISTS.find((name) => name in track);
  return list ? { ...track, [list]: writtenItemsOf(track).map(change) } : track;
}

/** Converts the start and the end of each item. A shot that starts at the end of another follows by itself. */
export function retime(track: Track, convert: (seconds: number) => number): Track {
  return mapItems(track, (item) => {
    if (isRelative(item.at)) return item;
    const [at, end] = [convert(item.at), convert(endOf(item))];
    return {
      ...item,
      at: exactNumber(at),
      ...('to' in item && { to: exactNumber(end) }),
      ...('duration' in item && { duration: exactNumber(end - at) }),
    };
  });
}

/**
 * Moves each marker that misses a frame only by its file's rounding onto that frame. Without this, a marker at
 * 4.166667 s would be reached on frame 251 at 60 fps, and not on frame 250.
 */
export function withMarkersOnFrames(document: CinematicDocument, fps: number | undefined): CinematicDocument {
  if (fps === undefined || !document.tracks) return document;
  const snap = (seconds: number): number => snapToFrame(seconds, frameRate(fps), MARKER_ROUNDING);
  return {
    ...document,
    tracks: document.tracks.map((track) => (track.type === 'marker' ? retime(track, snap) : track)),
  };
}
