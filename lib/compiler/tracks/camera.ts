import * as v from 'valibot';
import type { Cut } from '../../core/index.js';
import { ease, fields, list, name, text, time } from '../fields.js';
import { spot } from '../sound/spatial.js';
import { defineTrack } from '../track-type.js';

const cameraSchema = fields({
  type: v.literal('camera'),
  name,
  cuts: list(
    fields({
      at: time,
      camera: v.nullable(text('Write the name of a camera, or null for the gameplay camera.')),
      lookAt: v.optional(spot),
      blend: v.optional(time),
      ease,
    }),
  ),
});

export const cameraTrack = defineTrack({
  type: 'camera',
  schema: cameraSchema,
  compile: ({ cuts }, context) =>
    context.times(cuts, ['cuts']).map((at, index): Cut => {
      const cut = cuts[index]!;
      const blend = context.length(cut.blend ?? 0, ['cuts', index, 'blend']);
      if (cut.camera === null && cut.lookAt !== undefined) {
        const fix = 'The game aims its own camera. Remove "lookAt", or name a camera.';
        context.refuse(['cuts', index, 'lookAt'], cut.lookAt, fix);
      }
      context.reach(at + blend);
      return { at, camera: cut.camera, lookAt: cut.lookAt, blend, ease: cut.ease ?? 'sine-in-out' };
    }),
});
