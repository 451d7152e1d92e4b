/** The table of lengths and levels that `check` prints. */
import { round } from '../../../compiler/index.js';
import type { Shot, Timeline } from '../../../core/index.js';
import { printable } from '../../../formats/index.js';
import type { Path } from '../../../runtime/index.js';
import type { Recordings } from '../document/load-recordings.js';
import { count, table } from '../terminal.js';
import { measureClips, roundDb, type Sound, soundsOf } from './measure-sounds.js';

const LONGEST_LABEL = 60;

/** A line or a clip. Times are story time, and a silent sound has no levels. */
interface Row {
  readonly id?: string;
  /** The id of the shot that a line is in. */
  readonly shot?: string;
  readonly speaker?: string;
  readonly text?: string;
  readonly track?: string;
  readonly sources: readonly string[];
  readonly at: number;
  readonly end: number;
  readonly peakDb: number | undefined;
  readonly loudnessLufs: number | undefined;
}

/** The figures of a timeline in one spoken language. */
export interface Summary {
  readonly language: string | undefined;
  readonly storySeconds: number;
  readonly runningSeconds: number;
  readonly trackCount: number;
  readonly cueCount: number;
  readonly markerCount: number;
  readonly mixPeakDb: number | undefined;
  readonly lines: readonly Row[];
  readonly clips: readonly Row[];
  readonly shots: readonly Shot[];
  readonly questions: readonly Question[];
  /** Paths that together take every choice. The list is empty for a timeline with no branches. */
  readonly paths: readonly { readonly choices: readonly string[]; readonly runningSeconds: number }[];
}

/** A wait that has choices. */
interface Question {
  readonly name: string;
  readonly at: number;
  readonly default: string | undefined;
  readonly choices: readonly { readonly name: string; readonly text: string; readonly goTo: number }[];
}

export function summarise(
  timeline: Timeline,
  paths: readonly Path[],
  recordings: Recordings,
): Omit<Summary, 'language' | 'mixPeakDb'> {
  const sounds = soundsOf(timeline, recordings);
  const rowOf = ({ line, stem, clips, at, end }: Sound): Row => {
    const { peakDb, lufs } = measureClips(recordings, clips);
    return {
      ...(line ? { id: line.id, shot: line.shot, speaker: line.speaker, text: line.text } : { track: stem?.name }),
      sources: clips.map(({ src }) => shorten(src, src.startsWith('data:') ? LONGEST_LABEL : Infinity)),
      at: round(at),
      end: round(end),
      peakDb: roundDb(peakDb),
      loudnessLufs: roundDb(lufs),
    };
  };
  return {
    storySeconds: round(timeline.duration),
    runningSeconds: round(timeline.runningTime(timeline.duration)),
    trackCount: timeline.tracks.length,
    cueCount: timeline.cues.length,
    markerCount: timeline.markers.length,
    lines: sounds.filter(({ line }) => line).map(rowOf),
    clips: sounds.filter(({ line }) => !line).map(rowOf),
    shots: timeline.shots.map(({ id, src, at, end }) => ({ id, src, at: round(at), end: round(end) })),
    questions: timeline.waits.flatMap(({ name, at, default: fallback, choices }) => {
      const offered = choices?.map((choice) => ({ name: choice.name, text: choice.text, goTo: round(choice.goTo) }));
      return offered ? { name, at: round(at), default: fallback, choices: offered } : [];
    }),
    paths: (timeline.branches ? paths : []).map(({ answers, timeline: along }) => ({
      choices: answers.map(({ name }) => name),
      runningSeconds: round(along.runningTime(along.duration)),
    })),
  };
}

/** Formats a summary for the terminal. A line of dialogue with no recording is counted, but not listed. */
export function formatSummary(summary: Summary, title: string): string {
  const { language, storySeconds, runningSeconds, mixPeakDb, lines, clips, shots, questions, paths } = summary;
  const counts = [
    count(summary.trackCount, 'track'),
    count(lines.length, 'line'),
    count(summary.cueCount, 'cue'),
    count(summary.markerCount, 'marker'),
    ...(shots.length > 0 ? [count(shots.length, 'shot')] : []),
    ...(questions.length > 0 ? [count(questions.length, 'question')] : []),
  ];
  const recorded = lines.filter(({ sources }) => sources.length > 0);
  const text = [
    printable(language === undefined ? title : `${title} (${language})`),
    `  story length ${storySeconds} s, running length ${runningSeconds} s`,
    `  ${counts.join(', ')}${mixPeakDb === undefined ? '' : `; the mix peaks at ${mixPeakDb.toFixed(1)} dBFS`}`,
    ...formatTable(
      ['at', 'end', 'shot'],
      shots.map(({ id, src, at, end }) => [at.toFixed(3), end.toFixed(3), labelOf(id, src)]),
    ),
    ...formatTable(['at', 'goes to', 'choice'], questions.flatMap(rowsOfQuestion)),
    ...formatTable(
      ['running length', 'path'],
      paths.map(({ choices, runningSeconds }) => [
        runningSeconds.toFixed(3),
        printable(choices.join(',') || 'no choices'),
      ]),
    ),
    ...formatRows(recorded, 'line'),
    ...formatRows(clips, 'clip'),
  ];
  return `${text.join('\n')}\n`;
}

function rowsOfQuestion({ name: wait, at, default: fallback, choices }: Question): string[][] {
  return choices.map(({ name, text, goTo }) => [
    at.toFixed(3),
    goTo.toFixed(3),
    labelOf(wait, name === fallback ? `${name} (default)` : name, text === name ? undefined : text),
  ]);
}

function formatRows(rows: readonly Row[], kind: string): string[] {
  const cells = rows.map(({ at, end, peakDb, loudnessLufs, id, shot, track, text, sources }) => [
    at.toFixed(3),
    end.toFixed(3),
    peakDb?.toFixed(1) ?? '-',
    loudnessLufs?.toFixed(1) ?? '-',
    labelOf([shot, id ?? track].filter(Boolean).join('/'), text || sources.join(' ')),
  ]);
  return formatTable(['at', 'end', 'peak dBFS', 'loudness LUFS', kind], cells);
}

function formatTable(heading: string[], rows: readonly string[][]): string[] {
  return rows.length === 0 ? [] : ['', ...table([heading, ...rows])];
}

function labelOf(...parts: (string | undefined)[]): string {
  return printable(shorten(parts.filter(Boolean).join(': '), LONGEST_LABEL));
}

function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
