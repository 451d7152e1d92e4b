/** Reads an edit in OpenTimelineIO as a sequence of shots, with its other sound and its markers. */
import { fieldOf, listAt } from '../../compiler/index.js';
import { type DocumentPath, formatTimecode, type FrameRate, framesOfSeconds, groupBy } from '../../core/index.js';
import { remarkOnStart, Timecodes } from '../editors/timecodes.js';
import { markerNameOf, type TimelineMarker } from '../editors/timeline-markers.js';
import { FormatError } from '../format-error.js';
import { HIGHEST, type ImportOptions } from '../import-options.js';
import { type Importer, roundTime, type Track, trackNameOf } from '../importer.js';
import { toMarkerTrack } from '../markers/to-marker-track.js';
import { namesInTracks } from '../merge/line-and-marker-names.js';
import { withShotIds } from '../merge/shot-ids.js';
import { Remarks } from '../remarks.js';
import { linkSounds, visibleShots } from './cut-shots.js';
import { type Item, parseItems, schemaOf, timeAt } from './parse-items.js';
import { placeClips, SAME_TIME } from './place-clips.js';
import { toAudioTracks, toSequenceClips } from './to-tracks.js';

/** An edit that is empty for this many seconds has its start timecode as a gap. That includes a leader at 00:57:00:00. */
const LEAST_START_GAP = 57 * 60;

export const otioImporter: Importer<unknown> = {
  format: 'otio',
  recognises: (json) => schemaOf(json) !== undefined,

  read(json, options, remarks) {
    const { timeline, path } = findTimeline(json, remarks);
    const root =
      schemaOf(timeline) === 'Timeline'
        ? parseItems(fieldOf(timeline, 'tracks'), [...path, 'tracks'])
        : parseItems(timeline, path);
    const globalStart = timeAt(timeline, 'global_start_time', path);
    const { start, rate } = findStart(root, globalStart, options, remarks);
    const { pictures, sounds, markers } = placeClips(root, { start, globalStart: globalStart?.seconds ?? 0 }, remarks);
    const shots = visibleShots(pictures, remarks);
    const otherSounds = linkSounds(shots, sounds, remarks);

    const tracks: Track[] = [];
    const markerTracks = toMarkerTracks(markers, options, remarks);
    const name = trackNameOf(options);
    if (shots.length > 0) {
      const sequence: Track = {
        type: 'sequence',
        ...(name && { name }),
        clips: toSequenceClips(shots, options, remarks),
      };
      const touchesLast = (index: number): boolean => index > 0 && shots[index]!.at - shots[index - 1]!.end < SAME_TIME;
      tracks.push(withShotIds(sequence, namesInTracks(markerTracks), touchesLast));
    } else remarks.add('The edit has no pictures, so there is no sequence.');
    tracks.push(...toAudioTracks(otherSounds, options, remarks), ...markerTracks);
    return { version: 1, ...(rate && { fps: Number(framesOfSeconds(1, rate).toFixed(3)) }), tracks };
  },
};

/** A collection may hold several timelines. A lone stack, track or clip serves as a timeline too. */
function findTimeline(json: unknown, remarks: Remarks): { timeline: unknown; path: DocumentPath } {
  const search = (value: unknown, path: DocumentPath): { timeline: unknown; path: DocumentPath }[] => {
    if (/^Serialize?ableCollection$/.test(schemaOf(value) ?? ''))
      return listAt(value, ['children']).flatMap((child, index) => search(child, [...path, 'children', index]));
    return path.length === 0 || schemaOf(value) === 'Timeline' ? [{ timeline: value, path }] : [];
  };
  const [first, second] = search(json, []);
  if (!first) throw new FormatError('This collection has no timeline. Select a timeline, and export again.');
  if (second) remarks.add('Only the first timeline of the file is read.');
  return first;
}

/**
 * Finds the frame rate of the edit, and the time at which its tracks start. That time is 0 by default, because the
 * times of items do not include the timeline's `global_start_time`.
 */
function findStart(
  root: Item,
  globalStart: ReturnType<typeof timeAt>,
  options: ImportOptions,
  remarks: Remarks,
): { start: number; rate: FrameRate | undefined } {
  const { pictures, sounds } = placeClips(root, { start: 0, globalStart: 0 }, new Remarks());
  const isFrameRate = (rate: FrameRate | undefined): boolean =>
    rate !== undefined && rate.frames > rate.seconds && framesOfSeconds(1, rate) <= HIGHEST.fps;
  const rate = [globalStart?.rate, ...pictures.map((picture) => picture.rate)].find(isFrameRate);
  const first = [...pictures, ...sounds].reduce((least, { at }) => Math.min(least, at), Infinity);
  const gap = first >= LEAST_START_GAP && first < Infinity ? first : 0;
  const stated = globalStart?.seconds ?? 0;

  const counting = rate ?? { frames: 24, seconds: 1 };
  // The file does not say whether its timecode is drop-frame. If it is, then the start is a whole second in drop-frame.
  const asDropFrame = formatTimecode(stated + gap, counting);
  const isDropFrame = asDropFrame.endsWith(';00') || Boolean(options.timelineStart?.includes(';'));
  const given = new Timecodes(counting, isDropFrame).givenStart(options, remarks);
  if (given) {
    if (given.seconds > stated + first + SAME_TIME)
      remarks.add(`What comes before ${given.timecode} is left out.`, undefined, { severity: 'warning' });
    return { start: stated - given.seconds, rate };
  }
  const wholeRate = { frames: Math.round(framesOfSeconds(1, counting)), seconds: 1 };
  const nonDrop = formatTimecode(framesOfSeconds(stated + gap, counting) / wholeRate.frames, wholeRate);
  remarkOnStart(
    { timecode: isDropFrame ? asDropFrame : nonDrop, seconds: stated + gap },
    gap > 0 ? 'guessed' : 'stated',
    remarks,
  );
  return { start: -gap, rate };
}

/** A marker on a clip is also on the sound that is linked to that clip, so equal markers become one. */
function toMarkerTracks(
  markers: readonly TimelineMarker[],
  options: ImportOptions,
  remarks: Remarks,
): readonly Track[] {
  const copies = groupBy(markers, ({ name, note, start, end }) =>
    JSON.stringify([name, note, roundTime(start), roundTime(end)]),
  );
  const listed = [...copies.values()].map(([marker]) => ({ ...marker!, name: markerNameOf(marker!, remarks) }));
  return listed.length === 0
    ? []
    : toMarkerTrack(
        listed.sort((a, b) => a.start - b.start),
        options,
        remarks,
      ).tracks!;
}
