import * as v from 'valibot';
import { type DocumentPath, SHAPE_NAMES } from '../../core/index.js';
import { anyNumber, fields, list, text } from '../fields.js';
import { rtpcName } from '../tracks/rtpc.js';

const shape = v.optional(
  v.picklist(SHAPE_NAMES, 'Write "constant", "linear", "log", "exponential", "s" or "inverted-s".'),
);

export const rtpcsSchema = list(
  fields({
    name: rtpcName,
    min: v.optional(anyNumber),
    max: v.optional(anyNumber),
    default: v.optional(anyNumber),
    controls: v.optional(
      list(
        fields({
          target: text('Write a stem and its property, such as "music.lowpassHz", or the name of an AudioParam.'),
          curve: v.pipe(
            list(fields({ x: anyNumber, y: anyNumber, shape })),
            v.nonEmpty('A curve needs at least one point: { "x": 0, "y": 0 }.'),
          ),
        }),
      ),
    ),
  }),
);

export type RtpcDocument = v.InferOutput<typeof rtpcsSchema>[number];

/** One entry of a document's `rtpcs`. */
export interface DeclaredRtpc {
  readonly rtpc: RtpcDocument;
  readonly path: DocumentPath;
  /** For an entry of a shot: when that shot is first heard, and first seen. */
  readonly shotStart?: { readonly heard: number; readonly seen: number };
}
