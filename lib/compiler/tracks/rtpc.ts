import * as v from 'valibot';
import type { CurvePoint, DocumentPath } from '../../core/index.js';
import { anyNumber, ease, fields, list, name, text, time } from '../fields.js';
import { isClosing } from '../times.js';
import { defineTrack } from '../track-type.js';

export const rtpcName = text('Write the name of an RTPC.');

const rtpcSchema = fields({
  type: v.literal('rtpc'),
  name,
  rtpc: rtpcName,
  keys: list(fields({ at: time, value: anyNumber, ease })),
});

export interface RtpcKeys {
  readonly rtpc: string;
  readonly path: DocumentPath;
  /** In the document's order. */
  readonly keys: readonly CurvePoint[];
  /** The keys of a track in a shot are only checked. What is played is the shot's curve. */
  readonly isInShot?: boolean;
}

export const rtpcTrack = defineTrack({
  type: 'rtpc',
  schema: rtpcSchema,
  compile({ rtpc, keys }, context): RtpcKeys {
    const times = context.times(keys, ['keys'], rtpc);
    for (const at of times) context.reach(at);
    const points = keys.map(({ at, value, ease = 'linear' }, index) => ({
      x: times[index]!,
      y: value,
      shape: ease,
      ...(isClosing(at) && { isClosing: true }),
    }));
    return { rtpc, path: context.trackPath, keys: points };
  },
});

/** The keys that a document's own tracks give an RTPC, in order of time. */
export function ownKeysOf(name: string, tracks: readonly RtpcKeys[]): CurvePoint[] {
  return tracks
    .flatMap(({ rtpc, keys, isInShot }) => (rtpc === name && !isInShot ? keys : []))
    .sort((a, b) => a.x - b.x);
}
