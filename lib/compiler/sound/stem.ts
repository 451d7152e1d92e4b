import * as v from 'valibot';
import type { AudioClip, AudioTrack } from '../../core/index.js';
import type { PlacedStem } from '../contents.js';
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
  Partial<Pick<AudioTrack, 'content' | 'mode' | 'carryOn'>>;

export function compileStem(track: StemDocument, clips: readonly AudioClip[], context: TrackContext): AudioTrack {
  const {
    name = `track ${context.trackPath.at(-1)!}`,
    content,
    carryOn,
    mode = 'stretch',
    mute = false,
    solo = false,
  } = track;
  const space = track.space && compileSpace(track.space, context);
  const duck = compileDuck(track.duck, content === 'music', context);
  return { name, content, mode, ...(carryOn && { carryOn }), mute, solo, space, duck, clips };
}

/** Refuses the first stem past the limit. */
export function checkStemCount(stems: readonly PlacedStem[], context: TrackContext): void {
  const excess = stems[MOST_STEMS];
  if (!excess) return;
  const advice = excess.isInShot
    ? 'Tracks of different shots share a stem if they have the same name, mode, content and duck.'
    : 'Put clips that are treated alike on one track; they may overlap.';
  context.refuse(
    excess.path,
    excess.stem.name,
    `A document can have ${MOST_STEMS} tracks with sound, and this is one more. ${advice}`,
  );
}
