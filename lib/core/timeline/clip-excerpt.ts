/** Trims audio clips and lines, and moves them from one timeline to another. See `excerpt.ts`. */
import { EPSILON } from '../time/epsilon.js';
import type { TimeMap } from '../time/time-map.js';
import { type AudioClip, type CompiledStem, isInRealTime } from './audio-track.js';

/** Sound that starts or stops in the middle is faded over this long, or it would click. */
export const DECLICK_SECONDS = 0.005;

const UNTRIMMED = { head: 0, tail: 0, fadeIn: 0, fadeOut: 0 };

/** Converts between story time and the times in the clips of one stem, which depend on the stem's mode. */
export class ClipClock {
  constructor(
    private readonly mode: CompiledStem['mode'],
    private readonly map: TimeMap,
  ) {}

  /** The story time at which a clip starts. */
  startOf({ at }: AudioClip): number {
    return this.mode === 'realtime' ? this.map.storyTime(at) : at;
  }

  /** The story time at which a clip ends. It is infinite for an endless loop, and for a file of unknown length. */
  endOf(clip: AudioClip): number {
    const start = this.startOf(clip);
    const seconds = secondsOf(clip);
    return isInRealTime(this.mode) ? this.map.storyTime(this.map.runningTime(start) + seconds) : start + seconds;
  }

  /** The `at` of a clip that starts at a story time. */
  at(storyTime: number): number {
    return this.mode === 'realtime' ? this.map.runningTime(storyTime) : storyTime;
  }

  /** How many seconds of a file are played between two story times. */
  secondsBetween(from: number, to: number): number {
    return isInRealTime(this.mode) ? this.map.runningTime(to) - this.map.runningTime(from) : to - from;
  }
}

function secondsOf({ duration = Infinity, length = Infinity }: AudioClip): number {
  return Math.min(duration, length);
}

/** Cuts `seconds` off a clip's start, and fades in there. The clip's own fades stay where they are in its sound. */
export function trimStart<Clip extends AudioClip>(clip: Clip, seconds: number, fadeIn: number): Clip {
  if (seconds <= EPSILON) return clip;
  const { offset, duration, length, trim = UNTRIMMED } = clip;
  return {
    ...clip,
    offset: offset + seconds,
    duration: duration === undefined ? undefined : duration - seconds,
    length: length === undefined ? undefined : length - seconds,
    trim: { ...trim, head: trim.head + seconds, fadeIn },
  };
}

/**
 * Ends a clip after `seconds`, with a fade, unless it is over by then. A clip that has a `fadeOut` and no `duration`
 * fades out at the end of its own timeline, which is `timelineSeconds` after the clip's start.
 */
export function trimEnd<Clip extends AudioClip>(
  clip: Clip,
  seconds: number,
  fadeOut: number,
  timelineSeconds: number,
): Clip {
  const { length, trim = UNTRIMMED } = clip;
  const duration = clip.duration ?? (clip.fadeOut > 0 ? timelineSeconds : Infinity);
  const isOpenEnded = clip.isOpenEnded ?? clip.duration === undefined;
  if (Math.min(duration, length ?? Infinity) <= seconds + EPSILON)
    return duration === clip.duration || duration === Infinity ? clip : { ...clip, duration, isOpenEnded };
  const tail = trim.tail + duration - seconds;
  return { ...clip, duration: seconds, isOpenEnded, trim: { ...trim, tail, fadeOut } };
}

/** Undoes `trimEnd`. */
export function untrimEnd<Clip extends AudioClip>(clip: Clip): Clip {
  const { duration, trim } = clip;
  if (!trim?.tail) return clip;
  const whole = trim.tail < Infinity ? duration! + trim.tail : undefined;
  return { ...clip, duration: whole, trim: { ...trim, tail: 0, fadeOut: 0 } };
}

/**
 * Lays out the clips of a track that carries on, on which one clip plays at a time. Each clip replaces the one before,
 * with a crossfade over its `fadeIn`. If that one is still playing the same file, it goes on instead.
 */
export function oneAtATime(clips: readonly AudioClip[], clock: ClipClock): AudioClip[] {
  const laid: AudioClip[] = [];
  for (const clip of [...clips].sort((a, b) => a.at - b.at)) {
    const last = laid.at(-1);
    const elapsed = last ? clock.secondsBetween(clock.startOf(last), clock.startOf(clip)) : 0;
    const isSounding = last !== undefined && secondsOf(last) > elapsed + EPSILON;
    if (isSounding && last.src === clip.src && (last.loop ?? last.length) !== undefined) {
      const duration = clip.duration === undefined ? undefined : elapsed + clip.duration;
      laid[laid.length - 1] = { ...last, duration, fadeOut: clip.fadeOut };
      continue;
    }
    const crossfade = Math.max(DECLICK_SECONDS, clip.fadeIn);
    if (isSounding) laid[laid.length - 1] = trimEnd(last, elapsed + crossfade, crossfade, Infinity);
    laid.push(clip);
  }
  return laid;
}
