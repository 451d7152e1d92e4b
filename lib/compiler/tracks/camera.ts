import * as v from 'valibot';
import { createEase, EPSILON } from '../../core/index.js';
import { ease, fields, list, name, text, time } from '../fields.js';
import { type Spot, spot } from '../spatial.js';
import { defineTrack } from '../track-type.js';

/** The start of a shot. */
export interface Cut {
  /** Its story time. */
  readonly at: number;
  /** The name of a camera, or null for the gameplay camera. */
  readonly camera: string | null;
  /** The object or the point in the world that the camera faces. */
  readonly lookAt: Spot | undefined;
  /** How much of the picture is this shot's at a story time, against the shot before; undefined before the cut. */
  readonly share: (storyTime: number) => number | undefined;
  /** The story seconds that it takes to blend in. */
  readonly blend: number;
}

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
      const ease = createEase(cut.ease ?? 'sine-in-out');
      if (cut.camera === null && cut.lookAt !== undefined) {
        const fix = 'The game aims its own camera. Remove "lookAt", or name a camera.';
        context.refuse(['cuts', index, 'lookAt'], cut.lookAt, fix);
      }
      context.reach(at + blend);
      const share = (storyTime: number): number | undefined => {
        if (storyTime + EPSILON < at) return undefined;
        return storyTime + EPSILON >= at + blend ? 1 : ease(Math.max(0, storyTime - at) / blend);
      };
      return { at, camera: cut.camera, lookAt: cut.lookAt, blend, share };
    }),
});
