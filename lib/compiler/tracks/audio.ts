import * as v from 'valibot';
import type { ClipPlan, StemPlan } from '../../core/index.js';
import { type BuiltInTrack, type Compilation, isRelative } from '../compilation.js';
import { either, extent, fields, flag, gainDb, list, name, text, time, trim } from '../fields.js';
import { HOW_TO_MEASURE } from '../sentence.js';
import { compileSpace, spaceSchema, type StemSpace } from '../spatial.js';
import { compileDuck, type Duck, duckSchema } from '../stem-rtpcs.js';

/** A change to a file, made before it plays. A clip's times in the file are those after the change. */
export interface Voicing {
  readonly pitchSemitones: number;
  readonly lengthFactor: number;
  /** The seconds of the file that are worth changing. */
  readonly from: number;
  readonly to: number;
}

/** One use of an audio file, which may be changed first. */
export interface AudioClip extends ClipPlan {
  /** Only a clip of a sentence can have one. */
  readonly voicing?: Voicing;
}

/** The clips of one stem. */
export interface AudioTrack extends StemPlan {
  /** The name of the stem. */
  readonly name: string;
  /** Whether the document silences it. */
  readonly mute: boolean;
  /** Whether the document silences the stems that are not solo. */
  readonly solo: boolean;
  /** Where it sounds from, if it has a place. */
  readonly space: StemSpace | undefined;
  /** How it makes room for dialogue, if it does. */
  readonly duck: Duck | undefined;
  /** In authored order. */
  readonly clips: readonly AudioClip[];
}

/** Each has a stretcher of its own, and they all share one audio thread. */
const MOST_STEMS = 32;

/** What every track that makes sound has. */
export const stemFields = {
  name,
  gainDb,
  mute: flag,
  solo: flag,
  space: v.optional(spaceSchema),
  duck: v.optional(duckSchema),
};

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

export const audioTrack: BuiltInTrack<AudioDocument, AudioTrack> = {
  type: 'audio',
  schema: audioSchema,
  compile: (track, compilation) =>
    compileStem(
      track,
      track.clips.map((_, index) => compileClip(track, index, compilation)),
      compilation,
    ),
};

export function compileStem(
  track: Omit<AudioDocument, 'type' | 'clips'>,
  clips: readonly AudioClip[],
  compilation: Compilation,
): AudioTrack {
  const { name = `track ${compilation.place[1]!}`, content, mode = 'stretch', mute = false, solo = false } = track;
  if (++compilation.stemCount === MOST_STEMS + 1) {
    const fix = `A document can have ${MOST_STEMS} tracks with sound, and this is one more. Put clips that are treated alike on one track; they may overlap.`;
    compilation.refuse([], name, fix);
  }
  const space = track.space && compileSpace(track.space, compilation);
  return {
    name,
    content,
    mode,
    mute,
    solo,
    space,
    duck: compileDuck(track.duck, content === 'music', compilation),
    clips,
  };
}

function compileClip(track: AudioDocument, index: number, compilation: Compilation): AudioClip {
  const { map, setting } = compilation;
  const { mode } = track;
  const clip = track.clips[index]!;
  const path = ['clips', index];
  const isReal = isInRealTime(mode);
  // Lines and markers are in story time, even where the track is laid out in running time.
  const toClipClock = (time: unknown, seconds: number): number =>
    mode === 'trigger' || (isReal && isRelative(time)) ? map.runningTime(seconds) : seconds;
  const authoredAt = compilation.time(clip.at, [...path, 'at']);
  const start = toClipClock(clip.at, authoredAt);
  const duration = compilation.extent(clip, path, start, (end) => toClipClock(clip.to, end));
  const offset = compilation.length(clip.offset, [...path, 'offset']) ?? 0;

  let loop = clip.loop ? { from: 0, to: Infinity } : undefined;
  if (typeof clip.loop === 'object') {
    loop = {
      from: compilation.length(clip.loop.from, [...path, 'loop', 'from']),
      to: compilation.length(clip.loop.to, [...path, 'loop', 'to']),
    };
    if (loop.to <= loop.from)
      compilation.refuse([...path, 'loop', 'to'], clip.loop.to, 'A loop must end after its "from".');
  }

  const measured = setting.audioLengths.get(clip.src);
  const storyTimeAfter = (seconds: number): number => (isReal ? map.storyTime(start + seconds) : start + seconds);
  if (duration !== undefined) compilation.reach(storyTimeAfter(duration));
  else if (loop) {
    const pass = (loop.to < Infinity ? loop.to : (measured ?? 0)) - Math.min(offset, loop.from);
    compilation.reachLoop({ path, name: clip.src, at: storyTimeAfter(0), firstPassEnd: storyTimeAfter(pass) });
  } else if (measured === undefined) compilation.reachUnknown([...path, 'src'], clip.src, HOW_TO_MEASURE);
  else compilation.reach(storyTimeAfter(Math.max(0, measured - offset)));

  return {
    src: setting.address(clip.src),
    at: mode === 'trigger' ? authoredAt : start,
    duration,
    offset,
    gainDb: (track.gainDb ?? 0) + (clip.gainDb ?? 0),
    fadeIn: compilation.length(clip.fadeIn, [...path, 'fadeIn']) ?? 0,
    fadeOut: compilation.length(clip.fadeOut, [...path, 'fadeOut']) ?? 0,
    fadeCurve: clip.fadeCurve ?? 'linear',
    loop,
    attacks: clip.attacks?.map((time, mark) => compilation.length(time, [...path, 'attacks', mark])) ?? [],
    findAttacks: clip.findAttacks ?? true,
  };
}

/** Whether a track of this mode plays its clips at their own pace, whatever the dilation. */
export function isInRealTime(mode: AudioTrack['mode'] | undefined): boolean {
  return mode === 'trigger' || mode === 'realtime';
}
