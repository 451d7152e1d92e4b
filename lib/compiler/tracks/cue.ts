import * as v from 'valibot';
import { type CompiledTrack, copyData, type Cue, EPSILON } from '../../core/index.js';
import { fields, list, name, text, time } from '../fields.js';
import { round } from '../times.js';
import { defineTrack, type TrackContext } from '../track-type.js';

const cueSchema = fields({
  type: v.literal('cue'),
  name,
  cues: list(
    fields({
      at: time,
      name: text('Write a name for the cue.'),
      kind: v.optional(
        v.picklist(['moment', 'state'], 'Write "moment", or "state" for a cue that also fires on skip.'),
      ),
      data: v.optional(v.unknown()),
    }),
  ),
});

export const cueTrack = defineTrack({
  type: 'cue',
  schema: cueSchema,
  compile: ({ cues }, context) =>
    cues.map(({ name, at: time, kind = 'moment', data }, index): Cue => {
      const at = context.time(time, ['cues', index, 'at']);
      context.reach(at);
      return { name, at, kind, data: copyData(data) };
    }),
});

/** Warns of each cue that lies past the end of the timeline. */
export function checkCuesReached(tracks: readonly CompiledTrack[], duration: number, context: TrackContext): void {
  tracks.forEach(({ type, compiled }, track) => {
    if (type !== cueTrack.type) return;
    (compiled as Cue[]).forEach(({ name, at }, index) => {
      if (!(at > duration + EPSILON)) return;
      const message = `The cue "${name}" at ${round(at)} s never fires, because the timeline ends at ${round(duration)} s. Move it, or raise "duration".`;
      context.warn('unreachable-cue', message, ['tracks', track, 'cues', index, 'at']);
    });
  });
}
