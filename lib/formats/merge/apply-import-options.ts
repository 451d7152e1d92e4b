import { type CinematicDocument, LONGEST_SECONDS, revise } from '../../compiler/index.js';
import { exactNumber } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { endOf, itemsOf, mapItems, retime, type Timed } from '../retime-tracks.js';
import { roundTime, type Track } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { checkLanguage } from './merge-context.js';

/** Changes to a document that was imported. All are optional. */
export interface AdaptOptions {
  /** The seconds to add to every time. The number may be negative. */
  readonly at?: number;
  /** Whether markers stay names for times, which is the default, or become cues that the game is told of. */
  readonly markersAs?: 'markers' | 'cues';
  /** The language of the imported lines. */
  readonly language?: string;
  /** Converts running time to story time, after `at` is added. Give it for a file that was timed against a render. */
  readonly storyTime?: (runningTime: number) => number;
}

/**
 * Applies the options to an imported document: shifts its times, turns its markers into cues, and sets its language.
 */
export function adaptImport(document: CinematicDocument, options: AdaptOptions, remarks: Remarks): CinematicDocument {
  const { at = 0, markersAs, language, storyTime } = options;
  checkLanguage(language, remarks);
  let { tracks, duration } = document;
  if (at !== 0) {
    checkShift(document, at, remarks);
    const shift = (time: number): number => Math.max(0, exactNumber(time + at));
    tracks = tracks?.map((track) => retime(track, shift));
    if (typeof duration === 'number') duration = shift(duration);
  }
  if (storyTime) {
    if (tracks?.some((track) => !canBeInRunningTime(track))) {
      throw new FormatError(
        `Only subtitles and lists of markers can be in running time. Leave out ${remarks.option('time')}.`,
      );
    }
    tracks = tracks?.map((track) => retime(track, storyTime));
  }
  if (markersAs === 'cues') {
    if (!tracks?.some(({ type }) => type === 'marker')) remarks.add('There are no markers to turn into cues.');
    tracks = tracks?.map((track) => (track.type === 'marker' ? toCues(track, remarks) : track));
  }
  // The tracks are removed and added again, so that they stay the last field.
  const settings = revise(document, { tracks: undefined });
  return revise(settings, { duration, language: language ?? document.language, tracks }) as CinematicDocument;
}

/** Removes the `duration` of audio clips that play a whole file once, so that they last as long as their file after a new take. */
export function withoutFileLength(track: Track): Track {
  if (track.type !== 'audio') return track;
  return mapItems(track, (clip) => (clip.loop || 'offset' in clip ? clip : revise(clip, { duration: undefined })));
}

/** The last story time that imported tracks name. */
export function lastTimeOf(tracks: readonly Track[]): number {
  return tracks.flatMap(itemsOf).reduce((last, item) => Math.max(last, endOf(item)), 0);
}

/**
 * Whether a track may be imported in running time. Sound and animation may not: they are always in story time, because
 * the dilation stretches them when they play.
 */
export function canBeInRunningTime({ type }: Track): boolean {
  return type === 'marker' || type === 'cue' || type === 'dialogue';
}

function checkShift({ tracks = [], duration }: CinematicDocument, seconds: number, remarks: Remarks): void {
  const option = remarks.option('at');
  if (!Number.isFinite(seconds)) throw new FormatError(`Set ${option} to a number of seconds, such as 2.5.`);
  const end = typeof duration === 'number' ? duration : undefined;
  const first = tracks.flatMap(itemsOf).reduce((least, { at }) => Math.min(least, at), end ?? Infinity);
  if (roundTime(first + seconds) < 0) {
    throw new FormatError(
      `What is at ${first} s would come ${roundTime(-first - seconds)} s before the start. Set ${option} to ${-first} or more.`,
    );
  }
  if (Math.max(lastTimeOf(tracks), end ?? 0) + seconds > LONGEST_SECONDS)
    throw new FormatError(`A timeline lasts ${LONGEST_SECONDS} s at most. Lower ${option}.`);
}

function toCues({ name, markers }: Extract<Track, { type: 'marker' }>, remarks: Remarks): Track {
  const cues = (markers as (Timed & { name: string })[]).map((marker) => {
    const duration = exactNumber(endOf(marker) - marker.at);
    if (duration > 0) remarks.add('A range becomes a cue at its start, with its length as "duration" in its "data".');
    return { at: marker.at, name: marker.name, ...(duration > 0 && { data: { duration } }) };
  });
  return { type: 'cue', ...(name !== undefined && { name }), cues };
}
