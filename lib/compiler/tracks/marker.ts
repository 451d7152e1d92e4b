import * as v from 'valibot';
import { type BuiltInTrack, type Compilation, isRelative } from '../compilation.js';
import { extent, fields, list, localized, name, text, time } from '../fields.js';
import type { DocumentTime } from '../track-type.js';

/** A named instant or range that other times can be given from. */
export interface Marker {
  /** What times call it by. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** The same as `at`, unless it is a range. */
  readonly end: number;
}

const markerSchema = fields({
  type: v.literal('marker'),
  name,
  markers: list(fields({ name: text('Write a name for the marker, in quotes.'), ...extent, at: localized(time) })),
});

export const markerTrack: BuiltInTrack<v.InferOutput<typeof markerSchema>, Marker[]> = {
  type: 'marker',
  schema: markerSchema,

  declare({ markers }, compilation) {
    markers.forEach((marker, index) => {
      const { name, duration, to } = marker;
      const path = ['markers', index];
      const length = compilation.length(duration, [...path, 'duration']) ?? 0;
      compilation.declare({ name, path, at: timeOf(marker, compilation) ?? 0, to, length });
    });
  },

  compile: ({ markers }, compilation) =>
    markers.map((marker, index) => {
      const path = ['markers', index];
      const time = timeOf(marker, compilation);
      if (time === undefined) compilation.refuse([...path, 'at'], marker.at, 'Write a time, or one for each language.');
      const at = compilation.time(time ?? 0, [...path, 'at']);
      const end = at + (compilation.extent({ ...marker, at: time ?? 0 }, path, at) ?? 0);
      compilation.reach(end);
      if (typeof marker.at === 'object' || isRelative(time))
        compilation.landmarks.push({ kind: 'marker', key: marker.name, at, end });
      return { name: marker.name, at, end };
    }),
};

/** A time for each language marks a word, so it goes with the recording that is heard, even if that is a fallback. */
function timeOf(
  { name, at }: v.InferOutput<typeof markerSchema>['markers'][number],
  compilation: Compilation,
): DocumentTime | undefined {
  const { voice } = compilation.setting;
  const heard = compilation.languageAt(voice.pick<DocumentTime>(at).value ?? 0);
  if (typeof at === 'object' && heard !== undefined && Object.hasOwn(at, heard)) return at[heard];
  return voice.pick<DocumentTime>(at, name).value;
}
