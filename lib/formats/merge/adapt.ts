import { type CinematicDocument, LONGEST_SECONDS } from '../../compiler/index.js';
import { exactNumber } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { tidy, type Track } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { checkLanguage } from './merging.js';

/** Changes to a document that was imported. All are optional. */
export interface AdaptOptions {
  /** The seconds to add to every time. It may be negative. */
  readonly at?: number;
  /** Whether markers stay names for times, or become cues that the game is told of. By default, they stay. */
  readonly markersAs?: 'markers' | 'cues';
  /** The language of its lines. */
  readonly language?: string;
  /** For a file that was timed against a render: the story time of each of its times, after they are shifted. */
  readonly storyTime?: (runningTime: number) => number;
}

/** A key, a clip, a line, a marker or a cue. An importer writes every time as plain seconds. */
interface Timed {
  readonly at: number;
  readonly duration?: number;
  readonly to?: number;
}

/** The field that holds the timed items, for each type of track that an importer makes. */
const LISTS: Partial<Record<Track['type'], string>> = {
  audio: 'clips',
  cue: 'cues',
  dialogue: 'lines',
  marker: 'markers',
  mouth: 'keys',
  property: 'keys',
};

/** A copy of an imported document, moved in time, with cues for its markers, or in a language. */
export function adaptImport(
  document: CinematicDocument,
  { at = 0, markersAs, language, storyTime }: AdaptOptions,
  remarks: Remarks,
): CinematicDocument {
  checkLanguage(language, remarks);
  const { tracks: written = [], ...head } = document;
  if (at !== 0) checkShift(document, at, remarks);
  let tracks = at === 0 ? written : written.map((track) => shift(track, at));
  if (at !== 0 && typeof head.duration === 'number') head.duration = move(head.duration, at);
  if (storyTime) tracks = tracks.map((track) => toStoryTime(track, storyTime, remarks));

  if (markersAs === 'cues') {
    if (!tracks.some(({ type }) => type === 'marker')) remarks.add('There are no markers to turn into cues.');
    tracks = tracks.map((track) => (track.type === 'marker' ? toCues(track, remarks) : track));
  }
  return { ...head, ...(language !== undefined && { language }), ...(document.tracks && { tracks }) };
}

/**
 * Takes the file's length off each imported audio clip, for a document that is saved. Such a clip then lasts as long as
 * its file, also after a new take. A clip that loops keeps its `duration`, which says how long it repeats.
 */
export function withoutFileLengths(document: CinematicDocument): CinematicDocument {
  const tracks = document.tracks?.map((track) => {
    if (track.type !== 'audio') return track;
    const clips = track.clips.map((clip) => {
      const copy = { ...clip };
      if (!clip.loop) delete copy.duration;
      return copy;
    });
    return { ...track, clips };
  });
  return { ...document, ...(tracks && { tracks }) };
}

/** The last story time that imported tracks name. */
export function lastTimeOf(tracks: readonly Track[]): number {
  return tracks.flatMap(itemsOf).reduce((last, item) => Math.max(last, endOf(item)), 0);
}

function itemsOf(track: Track): Timed[] {
  const list = LISTS[track.type];
  return (list === undefined ? undefined : ((track as Record<string, unknown>)[list] as Timed[] | undefined)) ?? [];
}

function endOf({ at, duration = 0, to = at + duration }: Timed): number {
  return to;
}

function checkShift({ tracks = [], duration }: CinematicDocument, seconds: number, remarks: Remarks): void {
  if (!Number.isFinite(seconds))
    throw new FormatError(`Set ${remarks.option('at')} to a number of seconds, such as 2.5.`);
  const end = typeof duration === 'number' ? duration : undefined;
  const first = tracks.flatMap(itemsOf).reduce((least, { at }) => Math.min(least, at), end ?? Infinity);
  if (tidy(first + seconds) < 0) {
    throw new FormatError(
      `What is at ${first} s would come ${tidy(-first - seconds)} s before the start. Set ${remarks.option('at')} to ${-first} or more.`,
    );
  }
  if (Math.max(lastTimeOf(tracks), end ?? 0) + seconds > LONGEST_SECONDS)
    throw new FormatError(`A timeline lasts ${LONGEST_SECONDS} s at most. Lower ${remarks.option('at')}.`);
}

function shift(track: Track, seconds: number): Track {
  const items = itemsOf(track).map((item) => ({
    ...item,
    at: move(item.at, seconds),
    ...(item.to !== undefined && { to: move(item.to, seconds) }),
  }));
  return items.length > 0 ? { ...track, [LISTS[track.type]!]: items } : track;
}

function toStoryTime(track: Track, storyTime: (runningTime: number) => number, remarks: Remarks): Track {
  if (!canBeInRunningTime(track)) {
    throw new FormatError(
      `Only subtitles and lists of markers can be in running time. Leave out ${remarks.option('time')}.`,
    );
  }
  const items = itemsOf(track).map((item) => {
    const at = exactNumber(storyTime(item.at));
    const end = exactNumber(storyTime(endOf(item)));
    return {
      ...item,
      at,
      ...(item.to !== undefined && { to: end }),
      ...(item.duration !== undefined && { duration: exactNumber(end - at) }),
    };
  });
  return { ...track, [LISTS[track.type]!]: items };
}

/** Sound, and what moves with it, is stretched by the dilation in its turn. */
export function canBeInRunningTime({ type }: Track): boolean {
  return type === 'marker' || type === 'cue' || type === 'dialogue';
}

function move(time: number, seconds: number): number {
  return Math.max(0, exactNumber(time + seconds));
}

function toCues({ name, markers }: Extract<Track, { type: 'marker' }>, remarks: Remarks): Track {
  const cues = (markers as (Timed & { name: string })[]).map((marker) => {
    const duration = exactNumber(endOf(marker) - marker.at);
    if (duration > 0) remarks.add('A range becomes a cue at its start, with its length as "duration" in its "data".');
    return { at: marker.at, name: marker.name, ...(duration > 0 && { data: { duration } }) };
  });
  return { type: 'cue', ...(name !== undefined && { name }), cues };
}
