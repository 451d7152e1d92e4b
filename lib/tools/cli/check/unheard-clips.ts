/** Warns of audio clips that are not heard in full. The compiler gives that warning for lines of dialogue. */
import { clipsOverLimit, isAudible, MAX_VOICES } from '../../../audio/index.js';
import { round } from '../../../compiler/index.js';
import { type AudioClip, type AudioTrack, isInRealTime, type Timeline } from '../../../core/index.js';
import type { Path } from '../../../runtime/index.js';
import type { Cinematic } from '../document/open-and-compile.js';
import type { Code } from '../report.js';
import { measureClips, type Sound, soundsOf, TOLERANCE_SECONDS } from './measure-sounds.js';

/** Sound under this level, such as a reverb tail or room noise, may be cut off without a warning. */
const INAUDIBLE_DB = -60;

interface CheckedClip extends Sound {
  readonly stem: AudioTrack;
  readonly clip: AudioClip;
  /** Whether the clip starts past the end of its file. */
  readonly isSilent: boolean;
  readonly warn: (code: Code, text: string) => void;
}

/** Warns of the clips that no path can play. */
export function checkSilentClips(cinematic: Cinematic, story: Timeline): void {
  for (const { clip, at, isSilent, warn } of clipsOf(cinematic, story)) {
    const length = cinematic.recordings.secondsOf(clip.src);
    const ending = `the timeline ends at ${round(story.duration)} s`;
    if (isSilent)
      warn('cut-off', `is silent, because its "offset" is past the file's end at ${round(length)} s. Lower it.`);
    else if (at >= story.duration)
      warn('cut-off', `is never heard: it starts at ${round(at)} s, and ${ending}. Move it, or raise "duration".`);
  }
}

/** Warns of the clips that one path leaves out or cuts off. A jump or the end of a shot cuts a clip on purpose. */
export function checkClipsAlong(cinematic: Cinematic, { story, timeline }: Path): void {
  const { recordings } = cinematic;
  const { duration, map, audio } = timeline;
  const overLimit = new Set(
    audio.flatMap((stem) => [...clipsOverLimit(stem, map, (src) => recordings.secondsOf(src))]),
  );
  for (const { stem, clip, at, end, isSilent, warn } of clipsOf(cinematic, timeline)) {
    const heard = isInRealTime(stem.mode) ? map.runningTime(duration) - map.runningTime(at) : duration - at;
    // The fade of a clip with no duration of its own ends where the timeline ends.
    const isCut = end > duration + TOLERANCE_SECONDS && !(clip.duration === undefined && clip.fadeOut > 0);
    if (overLimit.has(clip))
      warn('too-many-voices', `is left out, because ${MAX_VOICES} others sound on its track. Move it to another.`);
    else if (!isCut || isSilent || at >= duration || stem.carryOn) continue;
    else if (clip.loop || measureClips(recordings, [clip], heard).peakDb > INAUDIBLE_DB) {
      const times = `it sounds until ${round(story.duration + end - duration)} s, and the timeline ends at ${round(story.duration)} s`;
      warn('cut-off', `is cut off: ${times}. Raise "duration", or give the clip a "fadeOut" and no length of its own.`);
    }
  }
}

/** The clips of the audio tracks that are not muted, and whose files are loaded. */
function clipsOf({ recordings, diagnostics }: Cinematic, timeline: Timeline): CheckedClip[] {
  return soundsOf(timeline, recordings).flatMap((sound) => {
    const { path, stem, line, clips } = sound;
    const [clip] = clips;
    if (line || !clip || !stem || !isAudible(stem, timeline.audio) || !recordings.fileOf(clip.src)) return [];
    const warn = (code: Code, text: string): void =>
      diagnostics.add('warning', code, { path, message: `The clip "${clip.src}" ${text}` });
    return { ...sound, stem, clip, warn, isSilent: !clip.loop && clip.offset >= recordings.secondsOf(clip.src) };
  });
}
