import * as v from 'valibot';
import type { AudioClip, AudioTrack } from '../../core/index.js';
import { flag, gainDb, name } from '../fields.js';
import type { TrackContext } from '../track-type.js';
import { compileSpace, spaceSchema } from './spatial.js';
import { compileDuck, duckSchema } from './stem-rtpcs.js';

/** Stems are limited, because each has its own time stretcher, and all of them run on one audio thread. */
const MOST_STEMS = 32;

/** The fields that every track with sound has. */
export const stemFields = {
  name,
  gainDb,
  mute: flag,
  solo: flag,
  space: v.optional(spaceSchema),
  duck: v.optional(duckSchema),
};

type StemDocument = v.InferOutput<v.ObjectSchema<typeof stemFields, undefined>> &
  Partial<Pick<AudioTrack, 'content' | 'mode'>>;

export function compileStem(track: StemDocument, clips: readonly AudioClip[], context: TrackContext): AudioTrack {
  const { name = `track ${context.trackPath[1]!}`, content, mode = 'stretch', mute = false, solo = false } = track;
  const space = track.space && compileSpace(track.space, context);
  return { name, content, mode, mute, solo, space, duck: compileDuck(track.duck, content === 'music', context), clips };
}

/** Refuses the first track past the limit. `stems` has an entry for each track of the document. */
export function checkStemCount(stems: readonly (AudioTrack | undefined)[], context: TrackContext): void {
  const excess = stems.filter((stem) => stem !== undefined)[MOST_STEMS];
  const fix = `A document can have ${MOST_STEMS} tracks with sound, and this is one more. Put clips that are treated alike on one track; they may overlap.`;
  if (excess) context.refuse(['tracks', stems.indexOf(excess)], excess.name, fix);
}
