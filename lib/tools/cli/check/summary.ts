/** The table of lengths and levels that `check` prints. */
import { round } from '../../../compiler/index.js';
import type { Timeline } from '../../../core/index.js';
import { printable } from '../../../formats/index.js';
import type { Recordings } from '../document/load-recordings.js';
import { count, table } from '../terminal.js';
import { measureClips, roundDb, type Sound } from './measure-sounds.js';

const LONGEST_LABEL = 60;

/** A line or a clip. Times are story time, and a silent sound has no levels. */
interface Row {
  readonly id?: string;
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
}

export function summarise(
  timeline: Timeline,
  sounds: readonly Sound[],
  recordings: Recordings,
): Omit<Summary, 'language' | 'mixPeakDb'> {
  const rowOf = ({ line, stem, clips, at, end }: Sound): Row => {
    const { peakDb, lufs } = measureClips(recordings, clips);
    return {
      ...(line ? { id: line.id, speaker: line.speaker, text: line.text } : { track: stem?.name }),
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
  };
}

/** Formats a summary for the terminal. A line of dialogue with no recording is counted, but not listed. */
export function formatSummary(summary: Summary, title: string): string {
  const { language, storySeconds, runningSeconds, mixPeakDb, lines, clips } = summary;
  const counts = [
    count(summary.trackCount, 'track'),
    count(lines.length, 'line'),
    count(summary.cueCount, 'cue'),
    count(summary.markerCount, 'marker'),
  ];
  const recorded = lines.filter(({ sources }) => sources.length > 0);
  const text = [
    printable(language === undefined ? title : `${title} (${language})`),
    `  story length ${storySeconds} s, running length ${runningSeconds} s`,
    `  ${counts.join(', ')}${mixPeakDb === undefined ? '' : `; the mix peaks at ${mixPeakDb.toFixed(1)} dBFS`}`,
    ...formatRows(recorded, 'line'),
    ...formatRows(clips, 'clip'),
  ];
  return `${text.join('\n')}\n`;
}

function formatRows(rows: readonly Row[], kind: string): string[] {
  if (rows.length === 0) return [];
  const cells = rows.map(({ at, end, peakDb, loudnessLufs, id, track, text, sources }) => [
    at.toFixed(3),
    end.toFixed(3),
    peakDb?.toFixed(1) ?? '-',
    loudnessLufs?.toFixed(1) ?? '-',
    printable(shorten([id ?? track, text || sources.join(' ')].filter(Boolean).join(': '), LONGEST_LABEL)),
  ]);
  return ['', ...table([['at', 'end', 'peak dBFS', 'loudness LUFS', kind], ...cells])];
}

function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
