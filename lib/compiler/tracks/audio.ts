import * as v from 'valibot';
import { type AudioClip, isInRealTime } from '../../core/index.js';
import { either, extent, fields, flag, gainDb, list, text, time, trim } from '../fields.js';
import { HOW_TO_MEASURE } from '../sound/sentence.js';
import { compileStem, stemFields } from '../sound/stem.js';
import { isRelative, lengthReader, refuseUnknownLength } from '../times.js';
import { defineTrack, type TrackContext } from '../track-type.js';

const audioSchema = fields({
  type: v.literal('audio'),
  ...stemFields,
  content: v.optional(v.picklist(['speech', 'music', 'effects'], 'Write "speech", "music" or "effects".')),
  mode: v.optional(
    v.picklist(
      ['stretch', 'varispeed', 'trigger', 'realtime'],
      'Write "stretch", "varispeed", "trigger" or "realtime".',
    ),
  ),
  carryOn: flag,
  clips: list(
    fields({
      src: text('Write the path or URL of an audio file.'),
      ...extent,
      ...trim,
      fadeCurve: v.optional(v.picklist(['linear', 'equal-power'], 'Write "linear" or "equal-power".')),
      gainDb,
      attacks: v.optional(list(time)),
      findAttacks: flag,
      loop: v.optional(
        either(
          (input) => typeof input === 'object',
          fields({ from: time, to: time }),
          v.boolean('Write true, or the part of the file to repeat: { "from": 1, "to": 3 }.'),
        ),
      ),
    }),
  ),
});

type AudioDocument = v.InferOutput<typeof audioSchema>;

export const audioTrack = defineTrack({
  type: 'audio',
  schema: audioSchema,
  compile(written, context) {
    // Sound that carries on should not stop at a wait either.
    const track = written.carryOn ? { ...written, mode: written.mode ?? 'realtime' } : written;
    const clips = track.clips.map((_, index) => compileClip(track, index, context));
    return compileStem(track, clips, context);
  },
});

function compileClip(track: AudioDocument, index: number, context: TrackContext): AudioClip {
  const { mode } = track;
  const clip = track.clips[index]!;
  const path = ['clips', index];
  const lengthOf = lengthReader(clip, path, context);
  const isReal = isInRealTime(mode);
  // Lines and markers are in story time, even where the track is laid out in running time.
  const toClipClock = (time: unknown, seconds: number): number =>
    mode === 'trigger' || (isReal && isRelative(time)) ? context.runningTime(seconds) : seconds;
  const authoredAt = context.time(clip.at, [...path, 'at']);
  const start = toClipClock(clip.at, authoredAt);
  const duration = context.extent(clip, path, start, (end) => toClipClock(clip.to, end));
  const offset = lengthOf('offset') ?? 0;

  let loop = clip.loop ? { from: 0, to: Infinity } : undefined;
  if (typeof clip.loop === 'object') {
    loop = {
      from: context.length(clip.loop.from, [...path, 'loop', 'from']),
      to: context.length(clip.loop.to, [...path, 'loop', 'to']),
    };
    if (loop.to <= loop.from)
      context.refuse([...path, 'loop', 'to'], clip.loop.to, 'A loop must end after its "from".');
  }

  const measured = context.audioLength(clip.src);
  const storyTimeAfter = (seconds: number): number => (isReal ? context.storyTime(start + seconds) : start + seconds);
  if (track.carryOn && (!loop || duration !== undefined)) {
    // Such a clip may outlast the timeline, so it counts towards the length as a loop does.
    context.reachLoop(path, clip.src, storyTimeAfter(0), storyTimeAfter(duration ?? (measured ?? offset) - offset));
  } else if (duration !== undefined) context.reach(storyTimeAfter(duration));
  else if (loop) {
    const pass = (loop.to < Infinity ? loop.to : (measured ?? 0)) - Math.min(offset, loop.from);
    context.reachLoop(path, clip.src, storyTimeAfter(0), storyTimeAfter(pass));
  } else if (measured === undefined) refuseUnknownLength([...path, 'src'], clip.src, HOW_TO_MEASURE, context);
  else context.reach(storyTimeAfter(Math.max(0, measured - offset)));

  return {
    src: context.address(clip.src),
    path: [...context.trackPath, ...path],
    at: mode === 'trigger' ? authoredAt : start,
    duration,
    offset,
    gainDb: (track.gainDb ?? 0) + (clip.gainDb ?? 0),
    fadeIn: lengthOf('fadeIn') ?? 0,
    fadeOut: lengthOf('fadeOut') ?? 0,
    fadeCurve: clip.fadeCurve ?? 'linear',
    loop,
    attacks: clip.attacks?.map((time, mark) => context.length(time, [...path, 'attacks', mark])) ?? [],
    findAttacks: clip.findAttacks ?? true,
    length: measured && !loop ? Math.max(0, measured - offset) : undefined,
    to: isReal && clip.to !== undefined ? storyTimeAfter(duration!) : undefined,
  };
}
