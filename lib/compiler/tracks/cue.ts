import * as v from 'valibot';
import { copyData } from '../../core/index.js';
import { fields, list, name, text, time } from '../fields.js';
import { defineTrack } from '../track-type.js';

/** A named instant that the game is told of. */
export interface Cue {
  /** What the game knows it by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** A moment fires when it is played through. A state also fires when it is skipped. */
  readonly kind: 'moment' | 'state';
  /** Whatever the document attached to it. Each time that the cue fires, its handlers get a new copy. */
  readonly data: unknown;
}

const cueSchema = fields({
  type: v.literal('cue'),
  name,
  cues: list(
    fields({
      at: time,
      name: text('Write a name for the cue, in quotes.'),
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
