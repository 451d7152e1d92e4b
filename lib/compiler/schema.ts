/** The cinematic document. Its checks, its TypeScript type and its JSON Schema all come from this one definition. */
import * as v from 'valibot';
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
import { rtpcsSchema } from './sound/rtpc-schema.js';
import { zonesSchema } from './sound/spatial.js';
import type { StoredBy } from './track-type.js';
import { animationTrack } from './tracks/animation.js';
import { audioTrack } from './tracks/audio.js';
import { cameraTrack } from './tracks/camera.js';
import { cueTrack } from './tracks/cue.js';
import { dialogueTrack } from './tracks/dialogue.js';
import { jumpTrack } from './tracks/jump.js';
import { markerTrack } from './tracks/marker.js';
import { mouthTrack } from './tracks/mouth.js';
import { noteTrack } from './tracks/note.js';
import { propertyTrack } from './tracks/property.js';
import { rtpcTrack } from './tracks/rtpc.js';
import { sequenceTrack } from './tracks/sequence.js';
import { waitTrack } from './tracks/wait.js';

export const BUILT_IN_TRACKS = [
  audioTrack,
  dialogueTrack,
  mouthTrack,
  propertyTrack,
  animationTrack,
  cameraTrack,
  cueTrack,
  sequenceTrack,
  markerTrack,
  waitTrack,
  jumpTrack,
  noteTrack,
  rtpcTrack,
];

/** All of a document but its tracks. */
export const headFields = {
  $schema: v.optional(v.string('Write the path of the JSON Schema.')),
  version: v.literal(DOCUMENT_VERSION, VERSION_FIX),
  name,
  fps: v.optional(within(1, 1000, 'Write a frame rate from 1 to 1000, such as 24, 29.97 or 60.')),
  duration: v.optional(time),
  scene: v.optional(text('Write the address of a .glb or .gltf file.')),
  language: v.optional(language),
  speakers: v.optional(
    v.record(
      v.string(),
      localized(text('Write the name to show.')),
      'Write the name to show for each speaker: { "guard": { "en": "Guard", "de": "Wache" } }.',
    ),
  ),
  metresPerUnit: v.optional(within(1e-6, 1e6, 'Write the length of one unit of the scene, in metres.')),
  reverbZones: v.optional(zonesSchema),
  dilation: v.optional(dilationSchema),
  rtpcs: v.optional(rtpcsSchema),
};

/** The schema of a whole document, from which the JSON Schema is generated. */
export const documentSchema: v.GenericSchema = fields({
  ...headFields,
  tracks: v.optional(list(v.variant('type', BUILT_IN_TRACKS.map(({ schema }) => schema) as never))),
});

/**
 * A cinematic as it is stored. `docs/document.md` describes every field.
 *
 * @typeParam Own - The game's own kinds of track, as they are stored.
 */
export type CinematicDocument<Own = never> = v.InferInput<v.StrictObjectSchema<typeof headFields, undefined>> & {
  /** The tracks. If two tracks animate the same thing, the later one in the list wins. */
  tracks?: (StoredBy<typeof BUILT_IN_TRACKS> | Own)[];
};
