import { LoudnessMeter, PagedSource } from '../../../audio/index.js';
import {
  type AudioClip,
  type AudioTrack,
  decibelsToGain,
  type DialogueTrack,
  type DocumentPath,
  isInRealTime,
  type Line,
  type Timeline,
} from '../../../core/index.js';
import type { Recordings } from '../document/recordings.js';

/** A line of dialogue, or a clip of an audio track. */
export interface Sound {
  readonly path: DocumentPath;
  readonly stem: AudioTrack | undefined;
  readonly line: Line | undefined;
  readonly clips: readonly AudioClip[];
  /** In story time. A loop with no duration ends with the timeline. */
  readonly at: number;
  readonly end: number;
}

/** The lines and the clips of a timeline, in order of time. */
export function soundsOf(timeline: Timeline, recordings: Recordings): Sound[] {
  const sounds = timeline.tracks.flatMap(({ type, compiled }, index): Sound[] => {
    if (type === 'dialogue') {
      const { spokenLines: spokenLines, stem } = compiled as DialogueTrack;
      return spokenLines.map(({ path, line, clips }) => ({ path, stem, line, clips, at: line.at, end: line.end }));
    }
    if (type !== 'audio') return [];
    const stem = compiled as AudioTrack;
    const isReal = isInRealTime(stem.mode);
    const toStoryTime = (time: number): number => (isReal ? timeline.map.storyTime(time) : time);
    return stem.clips.map((clip, place) => {
      const start = stem.mode === 'trigger' ? timeline.map.runningTime(clip.at) : clip.at;
      const length = lengthOf(clip, recordings);
      const at = toStoryTime(start);
      const end = length < Infinity ? toStoryTime(start + length) : Math.max(at, timeline.duration);
      return { path: ['tracks', index, 'clips', place], stem, line: undefined, clips: [clip], at, end };
    });
  });
  return sounds.sort((a, b) => a.at - b.at);
}

function lengthOf({ src, duration = Infinity, offset, loop }: AudioClip, recordings: Recordings): number {
  return loop ? duration : Math.min(duration, Math.max(0, recordings.secondsOf(src) - offset));
}

/** Measures sounds as their clips trim them and with their gain, but before any fade, stretch or ducking. */
export class SoundLevels {
  /** A footstep may be used a thousand times. */
  readonly #meters = new Map<string, LoudnessMeter>();

  constructor(private readonly recordings: Recordings) {}

  /** `skip` leaves out that many seconds at the start of each clip. A loop is measured once through. */
  of(clips: readonly AudioClip[], skip = 0): LoudnessMeter {
    const parts = clips.map(({ src, offset, duration = Infinity, loop, voiceShift: voiceShift, gainDb }) => {
      const factor = voiceShift?.lengthFactor ?? 1;
      const end = Math.min(offset + duration, loop && loop.to > offset ? loop.to : Infinity);
      return { src, from: offset / factor + skip, to: end / factor, gainDb };
    });
    const key = JSON.stringify(parts);
    if (this.#meters.has(key)) return this.#meters.get(key)!;

    const meter = new LoudnessMeter();
    for (const { src, from, to, gainDb } of parts) {
      const file = this.recordings.fileOf(src);
      if (!file) continue;
      const [first, last] = [from, to].map((seconds) => Math.min(file.length, Math.round(seconds * file.sampleRate)));
      const work = meter.add(new PagedSource(file), file.sampleRate, first!, last!, decibelsToGain(gainDb));
      this.recordings.scan(work, `Measuring ${src}`);
    }
    this.#meters.set(key, meter);
    return meter;
  }
}
