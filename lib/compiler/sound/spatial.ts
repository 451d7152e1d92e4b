import * as v from 'valibot';
import { REVERB_STEM, type ReverbZone, type StemSpace } from '../../core/index.js';
import { either, fields, flag, gainDb, list, name, number, text, within } from '../fields.js';
import type { TrackContext } from '../track-type.js';

/** A camera's usual distance from a speaker, so that a line in a medium shot is as loud as it was recorded. */
const DEFAULT_NEAR_METRES = 3;
/** Reverb zones are limited, because each one is a convolution that uses CPU all the time. */
const MOST_ZONES = 8;

const SPOT_FIX = 'Write the name of an object, or a point: [x, y, z].';
export const spot = either(
  Array.isArray,
  v.strictTuple([number(SPOT_FIX), number(SPOT_FIX), number(SPOT_FIX)], SPOT_FIX),
  text(SPOT_FIX),
);
const metres = within(0.001, 1e6, 'Write a distance in metres, above 0.');
const degrees = v.optional(within(0, 360, 'Write the whole angle of the cone in degrees, from 0 to 360.'));

export const spaceSchema = fields({
  source: spot,
  nearMetres: v.optional(metres),
  farMetres: v.optional(metres),
  rolloff: v.optional(within(0, 10, 'Write a rolloff from 0 to 10; at 1, twice the distance is 6 dB down.')),
  hrtf: flag,
  cone: v.optional(
    fields({
      innerDegrees: degrees,
      outerDegrees: degrees,
      outerGainDb: v.optional(within(-200, 0, 'Write a gain from -200 to 0 dB.')),
    }),
  ),
  reverbDb: gainDb,
});

export const zonesSchema = v.pipe(
  list(
    fields({
      name,
      centre: v.optional(spot),
      radiusMetres: v.optional(metres),
      sizeMetres: v.optional(v.strictTuple([metres, metres, metres], 'Write three lengths in metres: [x, y, z].')),
      blendMetres: v.optional(within(0, 1e6, 'Write a distance in metres.')),
      decaySeconds: v.optional(within(0.1, 10, 'Write the time that it takes to fall by 60 dB, from 0.1 to 10 s.')),
      damping: v.optional(within(0, 1, 'Write from 0, for bare stone, to 1, for curtains and carpets.')),
      gainDb,
    }),
  ),
  v.maxLength(MOST_ZONES, `A document can have ${MOST_ZONES} reverb zones. Join those that sound alike.`),
);

export function compileSpace(space: v.InferOutput<typeof spaceSchema>, context: TrackContext): StemSpace {
  const { metresPerUnit } = context;
  const {
    source,
    nearMetres = DEFAULT_NEAR_METRES,
    farMetres = Infinity,
    rolloff = 1,
    hrtf = false,
    reverbDb = 0,
  } = space;
  const { innerDegrees = 90, outerDegrees = Math.max(270, innerDegrees), outerGainDb = -9 } = space.cone ?? {};
  if (farMetres <= nearMetres)
    context.refuse(['space', 'farMetres'], farMetres, `Write more than "nearMetres", which is ${nearMetres}.`);
  if (outerDegrees < innerDegrees)
    context.refuse(
      ['space', 'cone', 'outerDegrees'],
      outerDegrees,
      `Write at least "innerDegrees", which is ${innerDegrees}.`,
    );
  const cone = space.cone && { innerDegrees, outerDegrees, outerGainDb };
  return {
    source,
    near: nearMetres / metresPerUnit,
    far: farMetres / metresPerUnit,
    rolloff,
    hrtf,
    cone,
    reverbDb,
    path: context.trackPath,
  };
}

export function compileZones(zones: v.InferOutput<typeof zonesSchema>, context: TrackContext): ReverbZone[] {
  const { metresPerUnit } = context;
  return zones.map((zone, index) => {
    const { centre, radiusMetres, sizeMetres, blendMetres = 2, decaySeconds = 1.2, damping = 0.5, gainDb = -14 } = zone;
    if ([radiusMetres, sizeMetres].filter((size) => size !== undefined).length !== (centre === undefined ? 0 : 1)) {
      const fix = 'Give a "centre" with either "radiusMetres" or "sizeMetres"; or none of them, for everywhere.';
      context.refuse(['reverbZones', index], zone, fix);
    }
    return {
      centre,
      halfSize: (sizeMetres ?? [0, 0, 0]).map((size) => size / 2 / metresPerUnit),
      radius: (radiusMetres ?? 0) / metresPerUnit,
      blend: blendMetres / metresPerUnit,
      decaySeconds,
      damping,
      gainDb,
    };
  });
}

/** Refuses more zones than the limit, which a document and its shots may have together. */
export function checkZoneCount(zones: readonly ReverbZone[], context: TrackContext): void {
  const fix = `A document and its shots can have ${MOST_ZONES} different reverb zones. Make those that sound alike equal.`;
  if (zones.length > MOST_ZONES) context.refuse(['reverbZones'], zones.length, fix);
}

/**
 * Refuses a positioned track that shares its name. Tracks with one name share a channel strip, which has only one
 * position.
 */
export function checkPlacedNames(
  tracks: readonly { readonly name: string; readonly space: StemSpace | undefined }[],
  context: TrackContext,
): void {
  const names = [REVERB_STEM, ...tracks.map(({ name }) => name)];
  for (const { name, space } of tracks) {
    if (space && names.indexOf(name) !== names.lastIndexOf(name))
      context.refuse([...space.path, 'name'], name, 'A track with a "space" needs a name that no other stem has.');
  }
}
