/** The cinematic document. Its checks, its TypeScript type and its JSON Schema all come from this one definition. */
import * as v from 'valibot';
import { animationSchema, animationTrack } from './animation-track.js';
import { audioSchema, audioTrack } from './audio-track.js';
import { cameraSchema, cameraTrack } from './camera-track.js';
import type { BuiltInTrack } from './compilation.js';
import { cueSchema, cueTrack } from './cue-track.js';
import { dialogueSchema, dialogueTrack } from './dialogue-track.js';
import { dilationSchema } from './dilation.js';
import {
  DOCUMENT_VERSION,
  fields,
  language,
  list,
  localized,
  name,
  text,
  time,
  VERSION_FIX,
  within,
} from './fields.js';
import { markerSchema, markerTrack } from './marker-track.js';
import { mouthSchema, mouthTrack } from './mouth-track.js';
import { noteSchema, noteTrack } from './note-track.js';
import { propertySchema, propertyTrack } from './property-track.js';
import { rtpcSchema, rtpcsSchema, rtpcTrack } from './rtpcs.js';
import { zonesSchema } from './space.js';
import { waitSchema, waitTrack } from './wait-track.js';

export const BUILT_IN_TRACKS: readonly BuiltInTrack<unknown, unknown>[] = [
  audioTrack,
  dialogueTrack,
  mouthTrack,
  propertyTrack,
  animationTrack,
  cameraTrack,
  cueTrack,
  markerTrack,
  waitTrack,
  noteTrack,
  rtpcTrack,
];

/** All of a document but its tracks. */
export const headFields = {
  $schema: v.optional(v.string('Write the path of the JSON Schema, in quotes.')),
  version: v.literal(DOCUMENT_VERSION, VERSION_FIX),
  name,
  fps: v.optional(within(1, 1000, 'Write a frame rate from 1 to 1000, such as 24, 29.97 or 60.')),
  duration: v.optional(time),
  language: v.optional(language),
  speakers: v.optional(
    v.record(
      v.string(),
      localized(text('Write the name to show, in quotes.')),
      'Write the name to show for each speaker: { "guard": { "en": "Guard", "de": "Wache" } }.',
    ),
  ),
  metresPerUnit: v.optional(within(1e-6, 1e6, 'Write the length of one unit of the scene, in metres.')),
  reverbZones: v.optional(zonesSchema),
  dilation: v.optional(dilationSchema),
  rtpcs: v.optional(rtpcsSchema),
};

export const documentSchema = fields({
  ...headFields,
  tracks: v.optional(
    list(
      v.variant('type', [
        audioSchema,
        dialogueSchema,
        mouthSchema,
        propertySchema,
        animationSchema,
        cameraSchema,
        cueSchema,
        markerSchema,
        waitSchema,
        noteSchema,
        rtpcSchema,
      ]),
    ),
  ),
});

type BuiltInDocument = v.InferInput<typeof documentSchema>;

/**
 * A cinematic as it is stored. `docs/document.md` describes every field.
 *
 * @typeParam Own - The game's own kinds of track, as they are stored.
 */
export type CinematicDocument<Own = never> = Omit<BuiltInDocument, 'tracks'> & {
  /** Where two move the same thing, the later one wins. */
  tracks?: (NonNullable<BuiltInDocument['tracks']>[number] | Own)[];
};
