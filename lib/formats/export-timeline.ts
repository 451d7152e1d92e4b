import {
  checkTimeline,
  EPSILON,
  type Line,
  type Marker,
  type SpokenLine,
  subtitleSpansOf,
  type Timeline,
} from '../core/index.js';
import { EXPORT_FORMATS, type ExportOptions, TIME_KINDS } from './export-options.js';
import { refuseOption } from './format-error.js';
import { writeAudacity, writeReaper } from './markers/write-marker-lists.js';
import { type Remark, Remarks } from './remarks.js';
import { writeSrt, writeVtt } from './subtitles/write-subtitles.js';

/** The result of {@link exportTimeline}. */
export interface Exported {
  /** The file, to be saved as UTF-8. */
  readonly text: string;
  /** What was left out or changed. */
  readonly remarks: readonly Remark[];
}

/**
 * Writes a timeline's lines as subtitles, or its markers and cues as a list for an audio editor. For one path through a
 * timeline with jumps or choices, pass `followChoices(timeline, choices)`.
 */
export function exportTimeline(timeline: Timeline, options: ExportOptions): Exported {
  checkTimeline(timeline);
  const { format, time = 'running' } = { ...options };
  const remarks = new Remarks();
  if (!EXPORT_FORMATS.includes(format))
    refuseOption(remarks.option('format'), format, `one of ${EXPORT_FORMATS.join(', ')}`);
  if (!TIME_KINDS.includes(time)) refuseOption(remarks.option('time'), time, `one of ${TIME_KINDS.join(', ')}`);

  const convert = (storyTime: number): number => {
    const clipped = Math.min(storyTime, timeline.duration);
    return time === 'story' ? clipped : timeline.runningTime(clipped);
  };
  /** Cuts spans of story time to the timeline, and converts them to the time that was asked for. */
  const place = <Span extends Marker | Line>(spans: readonly Span[], what: string, latest: number): Span[] =>
    spans.flatMap((span) => {
      if (span.at > latest) remarks.add(`A ${what} after the end of the timeline is left out.`);
      else if (span.end > timeline.duration + EPSILON)
        remarks.add(`A ${what} is cut short at the end of the timeline.`);
      return span.at > latest ? [] : { ...span, at: convert(span.at), end: convert(span.end) };
    });

  let text: string;
  if (format === 'vtt' || format === 'srt') {
    const lines = place(linesOf(timeline, remarks), 'line', timeline.duration - EPSILON);
    text = (format === 'vtt' ? writeVtt : writeSrt)(lines, remarks);
  } else {
    const markers = place(markersOf(timeline, remarks), 'marker or cue', timeline.duration + EPSILON);
    text = (format === 'audacity' ? writeAudacity : writeReaper)(markers, remarks);
  }
  if (timeline.branches)
    remarks.add('All branches are written, one after another. For one path, export followChoices(timeline, choices).');
  if (time === 'running') {
    timeline.waits.forEach(() =>
      remarks.add('A wait is taken as released at once. In play, what follows it comes later.'),
    );
  }
  return { text, remarks: remarks.list };
}

/** The lines that a director shows. The `end` of each is the story time at which it leaves the screen. */
function linesOf(timeline: Timeline, remarks: Remarks): Line[] {
  const { spokenLines, duration } = timeline;
  const idOf = idNumberer(spokenLines);
  const shown = subtitleSpansOf(timeline)
    .map(({ line, until }) => ({ ...line, id: idOf(line), end: Math.max(line.end, Math.min(until, duration)) }))
    .filter(({ at, end }) => end > at);
  for (let count = shown.length; count < spokenLines.length; count++) {
    remarks.add('A line with no text or no length is never shown, and is left out.');
  }
  if (timeline.lines.length === 0) remarks.add('The timeline has no lines, so there are no subtitles.');
  return shown;
}

/**
 * Makes a function that tells the uses of one line apart, because WebVTT requires ids to be unique. A line in a shot is
 * `s1/warn`, and a line that a path comes to a second time is `warn#2`.
 */
function idNumberer(spokenLines: readonly SpokenLine[]): (line: Line) => string | undefined {
  const places = new Map(spokenLines.map(({ line, path }) => [line, path]));
  const counts = new Map<string, number>();
  return (line) => {
    if (line.id === undefined) return undefined;
    const name = line.shot === undefined ? line.id : `${line.shot}/${line.id}`;
    const key = String([name, places.get(line)]);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}

/** The markers and the cues, in order of time. */
function markersOf({ markers, cues: played, authored, duration }: Timeline, remarks: Remarks): Marker[] {
  // The authored cues include those that a shot's trim has cut off. Only those past the end get a remark.
  const cues = [...played, ...authored.cues.filter(({ at }) => at > duration + EPSILON)];
  for (const { kind, data } of cues) {
    if (kind === 'state' || data !== undefined)
      remarks.add('A list has no place for the "kind" and "data" of a cue, so they are left out.');
  }
  const all = [...markers, ...cues.map(({ name, at }) => ({ name, at, end: at }))];
  if (all.length === 0) remarks.add('The timeline has no markers or cues, so the list is empty.');
  return all.sort((a, b) => a.at - b.at);
}
