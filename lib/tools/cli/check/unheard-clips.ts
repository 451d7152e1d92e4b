import { clipsOverLimit, isAudible, MAX_VOICES } from '../../../audio/index.js';
import { round } from '../../../compiler/index.js';
import { isInRealTime, type Timeline } from '../../../core/index.js';
import type { Cinematic } from '../document/open-and-compile.js';
import type { Code } from '../report.js';
import { measureClips, type Sound, TOLERANCE_SECONDS } from './measure-sounds.js';

/** Sound under this level, such as a reverb tail or room noise, may be cut off without a warning. */
const INAUDIBLE_DB = -60;

/** Warns of audio clips that are not heard in full. The compiler gives that warning for lines of dialogue. */
export function checkClipsAreHeard(cinematic: Cinematic, timeline: Timeline, sounds: readonly Sound[]): void {
  const { recordings, diagnostics } = cinematic;
  const { duration, map, audio } = timeline;
  const lengthOf = (src: string): number => recordings.secondsOf(src);
  const overLimit = new Set(audio.flatMap((stem) => [...clipsOverLimit(stem, map, lengthOf)]));
  const ending = `the timeline ends at ${round(duration)} s`;

  for (const { path, stem, line, clips, at, end } of sounds) {
    const [clip] = clips;
    if (line || !clip || !stem || !isAudible(stem, audio) || !recordings.fileOf(clip.src)) continue;
    const warn = (code: Code, text: string): void =>
      diagnostics.add('warning', code, { path, message: `The clip "${clip.src}" ${text}` });
    const length = lengthOf(clip.src);
    const heard = isInRealTime(stem.mode) ? map.runningTime(duration) - map.runningTime(at) : duration - at;
    // The fade of a clip with no duration of its own ends where the timeline ends.
    const isCut = end > duration + TOLERANCE_SECONDS && !(clip.duration === undefined && clip.fadeOut > 0);

    if (overLimit.has(clip))
      warn('too-many-voices', `is left out, because ${MAX_VOICES} others sound on its track. Move it to another.`);
    else if (!clip.loop && clip.offset >= length)
      warn('cut-off', `is silent, because its "offset" is past the file's end at ${round(length)} s. Lower it.`);
    else if (at >= duration)
      warn('cut-off', `is never heard: it starts at ${round(at)} s, and ${ending}. Move it, or raise "duration".`);
    else if (isCut && (clip.loop || measureClips(recordings, clips, heard).peakDb > INAUDIBLE_DB)) {
      const fix = 'Raise "duration", or give the clip a "fadeOut" and no length of its own.';
      warn('cut-off', `is cut off: it sounds until ${round(end)} s, and ${ending}. ${fix}`);
    }
  }
}
