/** Lists the lines and the audio clips of a timeline, and measures their levels. */
import { LoudnessMeter, PagedSource } from '../../../audio/index.js';
import {
  type AudioClip,
  type AudioTrack,
  decibelsToGain,
  type DocumentPath,
  isInRealTime,
  type Line,
  type Timeline,
} from '../../../core/index.js';
import type { Recordings } from '../document/load-recordings.js';

/** Decoders and rounding disagree about a file's length by up to this much. */
export const TOLERANCE_SECONDS = 0.005;

/** A line of dialogue, or a clip of an audio track. */
export interface Sound {
  readonly path: DocumentPath;
  readonly stem: AudioTrack | undefined;
  readonly line?: Line;
  readonly clips: readonly AudioClip[];
  /** The start and the end, in story time. A loop with no duration ends with the timeline. */
  readonly at: number;
  readonly end: number;
}

/** The sounds of a timeline and of its shots, in order of time. */
export function soundsOf(
  { audio, spokenLines, map, duration: timelineEnd }: Timeline,
  recordings: Recordings,
): Sound[] {
  const keyOf = ({ src, at }: AudioClip): string => `${at} ${src}`;
  const stemsOfTakes = new Map(
    audio.flatMap((stem) => stem.clips.flatMap((clip) => (clip.path ? [] : [[keyOf(clip), stem] as const]))),
  );
  const lines = spokenLines.map(({ path, line, clips }): Sound => {
    return { path, stem: clips[0] && stemsOfTakes.get(keyOf(clips[0])), line, clips, at: line.at, end: line.end };
  });
  const others = audio.flatMap((stem) =>
    stem.clips.flatMap((clip): Sound[] => {
      const { path, src, duration = Infinity, offset, loop, trim } = clip;
      const length = loop ? duration : Math.min(duration, Math.max(0, recordings.secondsOf(src) - offset));
      // A trim leaves a clip in if it did not know that the file is over by then.
      if (!path || (length === 0 && trim && trim.head > 0)) return [];
      const toStoryTime = (time: number): number => (isInRealTime(stem.mode) ? map.storyTime(time) : time);
      const start = stem.mode === 'trigger' ? map.runningTime(clip.at) : clip.at;
      const at = toStoryTime(start);
      const end = length < Infinity ? toStoryTime(start + length) : Math.max(at, timelineEnd);
      return [{ path, stem, clips: [clip], at, end }];
    }),
  );
  return [...lines, ...others].sort((a, b) => a.at - b.at);
}

/** Measurements are cached, because a document may use one footstep a thousand times. */
const metersByDocument = new WeakMap<Recordings, Map<string, LoudnessMeter>>();

/**
 * Measures the part of each clip that is left after trimming, with its gain but before any fade, stretch or ducking.
 * Only one pass of a loop is measured. `skip` leaves out that many seconds at the start of each clip.
 */
export function measureClips(recordings: Recordings, clips: readonly AudioClip[], skip = 0): LoudnessMeter {
  const parts = clips.map(({ src, offset, duration = Infinity, loop, voiceShift, gainDb }) => {
    const factor = voiceShift?.lengthFactor ?? 1;
    const end = Math.min(offset + duration, loop && loop.to > offset ? loop.to : Infinity);
    return { src, from: offset / factor + skip, to: end / factor, gainDb };
  });
  const meters = metersByDocument.get(recordings) ?? new Map<string, LoudnessMeter>();
  const key = JSON.stringify(parts);
  if (meters.has(key)) return meters.get(key)!;

  const meter = new LoudnessMeter();
  for (const { src, from, to, gainDb } of parts) {
    const file = recordings.fileOf(src);
    if (!file) continue;
    const [first, last] = [from, to].map((seconds) => Math.min(file.length, Math.round(seconds * file.sampleRate)));
    const work = meter.add(new PagedSource(file), file.sampleRate, first!, last!, decibelsToGain(gainDb));
    recordings.scan(work, `Measuring ${src}`);
  }
  metersByDocument.set(recordings, meters.set(key, meter));
  return meter;
}

/** Rounds to a tenth of a decibel. Silence gives undefined, because JSON has no number for minus infinity. */
export function roundDb(decibels: number): number | undefined {
  return Number.isFinite(decibels) ? Math.round(decibels * 10) / 10 + 0 : undefined;
}

/** The rounded level of a sample value, in dBFS. */
export function peakDbOf(peak: number): number | undefined {
  return roundDb(20 * Math.log10(peak));
}
