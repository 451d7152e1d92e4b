import * as v from 'valibot';
import type { DocumentPath } from '../../core/index.js';
import { fields, list, name, time } from '../fields.js';
import { defineTrack, type DocumentTime } from '../track-type.js';

/** A jump whose `goTo` is not resolved yet, because it may name a wait of any track. */
export interface WrittenJump {
  readonly at: number;
  readonly goTo: DocumentTime;
  readonly path: DocumentPath;
  /** The jump's `at`, as the document writes it. */
  readonly time: DocumentTime;
}

export const jumpTrack = defineTrack({
  type: 'jump',
  schema: fields({ type: v.literal('jump'), name, jumps: list(fields({ at: time, goTo: time })) }),
  compile: ({ jumps }, context) =>
    jumps.map(({ at: time, goTo }, index): WrittenJump => {
      const at = context.time(time, ['jumps', index, 'at']);
      context.reach(at);
      return { at, goTo, path: [...context.trackPath, 'jumps', index], time };
    }),
});
