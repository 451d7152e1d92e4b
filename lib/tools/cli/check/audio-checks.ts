import { clipsOverLimit, isAudible, MOST_VOICES, type OfflineRender } from '../../../audio/index.js';
import { round } from '../../../compiler/index.js';
import { invalidValue, isInRealTime, type Timeline } from '../../../core/index.js';
import type { Cinematic } from '../document/cinematic.js';
import type { Code } from '../document/findings.js';
import { count } from '../terminal.js';
import { decibelsOf } from './decibels.js';
import { findFlatTops, type Overload } from './overloads.js';
import type { Sound, SoundLevels } from './sounds.js';

/** To cut off less than this is no loss: the tail of a reverb, or the noise of a room. */
const INAUDIBLE_DB = -60;
/** Decoders and rounding disagree about a file's length by up to this many seconds. */
const LEAST_CUT = 0.005;

/** Warns of each file that is loaded and was clipped when it was made. */
export function checkFiles(cinematic: Cinematic): void {
  const unseen = new Set(cinematic.sources.map(({ name }) => name));
  for (const { name: src, path } of cinematic.sources) {
    const file = unseen.delete(src) ? cinematic.recordings.fileOf(src) : undefined;
    const flat = file && cinematic.recordings.scan(findFlatTops(file), `Looking for clipping in ${src}`);
    if (!file || !flat) continue;
    const fix = `The file is clipped: its wave is flat at full scale in ${count(flat.places, 'place')}, first at ${round(flat.firstFrame / file.sampleRate)} s. Export it at a lower level.`;
    cinematic.findings.add('warning', 'clipping', invalidValue(path, src, fix));
  }
}

/** Warns of clips that are not heard in full. The compiler does that for lines which the end cuts off. */
export function checkClips(
  cinematic: Cinematic,
  timeline: Timeline,
  sounds: readonly Sound[],
  levels: SoundLevels,
): void {
  const { duration, map, audio } = timeline;
  const lengthOf = (src: string): number => cinematic.recordings.secondsOf(src);
  const crowded = new Set(audio.flatMap((stem) => [...clipsOverLimit(stem, map, lengthOf)]));

  for (const { path, stem, line, clips, at, end } of sounds) {
    const [clip] = clips;
    if (line || !clip || !stem || !isAudible(stem, audio) || !cinematic.recordings.fileOf(clip.src)) continue;
    const warn = (code: Code, text: string): void =>
      cinematic.findings.add('warning', code, { path, message: `The clip "${clip.src}" ${text}` });
    const ending = `the timeline ends at ${round(duration)} s`;
    const heard = isInRealTime(stem.mode) ? map.runningTime(duration) - map.runningTime(at) : duration - at;
    // With no duration of its own, a clip's fade ends where the timeline does.
    const fadesInTime = clip.duration === undefined && clip.fadeOut > 0;

    if (crowded.has(clip))
      warn('too-many-voices', `is left out, because ${MOST_VOICES} others sound on its track. Move it to another.`);
    else if (!clip.loop && clip.offset >= lengthOf(clip.src))
      warn(
        'cut-off',
        `is silent, because its "offset" is past the file's end at ${round(lengthOf(clip.src))} s. Lower it.`,
      );
    else if (at >= duration)
      warn('cut-off', `is never heard: it starts at ${round(at)} s, and ${ending}. Move it, or raise "duration".`);
    else if (end > duration + LEAST_CUT && !fadesInTime && (clip.loop || levels.of(clips, heard).peakDb > INAUDIBLE_DB))
      warn(
        'cut-off',
        `is cut off: it sounds until ${round(end)} s, and ${ending}. Raise "duration", or give the clip a "fadeOut" and no length of its own.`,
      );
  }
}

/** Warns of a mix that goes past full scale, at the line or clip most to blame. */
export function reportOverloads(
  cinematic: Cinematic,
  timeline: Timeline,
  { sampleRate }: OfflineRender,
  overloads: readonly Overload[],
  sounds: readonly Sound[],
): void {
  for (const { stem, frame, peak } of overloads) {
    const at = timeline.storyTime(frame / sampleRate);
    const track = timeline.audio[stem]!;
    const onStem = sounds.filter((sound) => sound.stem === track && sound.clips.length > 0);
    const started = onStem.filter((sound) => sound.at <= at + LEAST_CUT).reverse();
    const blamed = started.find((sound) => sound.end > at) ?? started[0] ?? onStem[0];
    const over = (Math.ceil(decibelsOf(peak) * 10) / 10).toFixed(1);
    const message = `The mix is clipping: it peaks ${over} dB over full scale at ${round(at)} s, where "${track.name}" is loudest. Lower a "gainDb", or else the limiter turns the whole mix down there.`;
    cinematic.findings.add('warning', 'clipping', { path: blamed?.path ?? [], message });
  }
}
