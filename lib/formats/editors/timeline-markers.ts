import type { CinematicDocument } from '../../compiler/index.js';
import { EPSILON } from '../../core/index.js';
import type { ImportOptions } from '../import-options.js';
import { type ListedMarker, toMarkerTrack } from '../markers/to-marker-track.js';
import type { Remarks } from '../remarks.js';
import { remarkOnStart, type Timecodes, type TimelineStart } from './timecodes.js';

/** A marker on an editor's timeline. Its times are the seconds from 00:00:00:00. */
export interface TimelineMarker extends ListedMarker {
  /** The note, comment or description. */
  readonly note: string;
}

/** Makes a marker track that counts from the start of the timeline. `stated` is that start, if the file has it. */
export function fromTimelineStart(
  markers: readonly TimelineMarker[],
  { timecodes, stated }: { readonly timecodes: Timecodes; readonly stated?: TimelineStart },
  options: ImportOptions,
  remarks: Remarks,
): CinematicDocument {
  const given = timecodes.givenStart(options, remarks);
  const origin = given ?? stated ?? timecodes.guessStart(markers.map(({ start }) => start));
  if (!given) remarkOnStart(origin, stated ? 'stated' : 'guessed', remarks);
  const listed = markers.map((marker) => {
    const { line, start, end } = marker;
    if (start < origin.seconds - EPSILON) {
      const message = `A marker before ${origin.timecode} is moved to 0 s. To keep its place, give an earlier timecode in ${remarks.option('timelineStart')}.`;
      remarks.add(message, line, { severity: 'warning' });
    }
    const fromOrigin = (seconds: number): number => Math.max(0, seconds - origin.seconds);
    return { ...marker, name: markerNameOf(marker, remarks), start: fromOrigin(start), end: fromOrigin(end) };
  });
  return toMarkerTrack(listed, options, remarks);
}

/** Editors often write only a note on a marker, so the note's first line stands in for a missing name. */
export function markerNameOf(
  { name, note, line }: Pick<TimelineMarker, 'name' | 'note' | 'line'>,
  remarks: Remarks,
): string {
  if (note.trim() === '') return name;
  remarks.add(name ? 'The note of a marker is left out.' : 'A marker with no name is called by its note.', line);
  return name || note.trim().split('\n')[0]!.trim();
}
