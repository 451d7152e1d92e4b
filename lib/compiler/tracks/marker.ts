import * as v from 'valibot';
import type { Landmark, Marker } from '../../core/index.js';
import { extent, fields, list, localized, name, text, time } from '../fields.js';
import { isRelative, lengthReader } from '../times.js';
import { defineTrack, type DocumentTime, type TrackContext } from '../track-type.js';

const markerSchema = fields({
  type: v.literal('marker'),
  name,
  markers: list(fields({ name: text('Write a name for the marker.'), ...extent, at: localized(time) })),
});

export const markerTrack = defineTrack({
  type: 'marker',
  schema: markerSchema,

  namedTimes: ({ markers }, context) =>
    markers.map((marker, index) => {
      const path = ['markers', index];
      const length = lengthReader(marker, path, context)('duration') ?? 0;
      return { name: marker.name, path, at: timeOf(marker, context) ?? 0, to: marker.to, length };
    }),

  compile(track, context) {
    const landmarks: Landmark[] = [];
    const markers = track.markers.map((marker, index): Marker => {
      const path = ['markers', index];
      const time = timeOf(marker, context);
      if (time === undefined) context.refuse([...path, 'at'], marker.at, 'Write a time, or one for each language.');
      const at = context.time(time ?? 0, [...path, 'at']);
      const end = at + (context.extent({ ...marker, at: time ?? 0 }, path, at) ?? 0);
      context.reach(end);
      if (typeof marker.at === 'object' || isRelative(time))
        landmarks.push({ kind: 'marker', key: marker.name, at, end });
      return { name: marker.name, at, end };
    });
    return { markers, landmarks };
  },
});

/**
 * Picks a marker's time. If the marker has a time for each language and is relative to a line, this uses the language
 * of the recording that the line plays, even if that is a fallback.
 */
function timeOf(
  { name, at }: v.InferOutput<typeof markerSchema>['markers'][number],
  context: TrackContext,
): DocumentTime | undefined {
  const heard = context.languageAt(context.spoken<DocumentTime>(at).value ?? 0);
  if (typeof at === 'object' && heard !== undefined && Object.hasOwn(at, heard)) return at[heard];
  return context.spoken<DocumentTime>(at, name).value;
}
