import { reasonOf } from '../../../core/index.js';
import type { TrackType } from '../../../compiler/index.js';

/** A game's own track type, with whatever its code throws on a track turned into a fault of that track. */
export function guarded(own: TrackType): TrackType {
  // What is no track type at all is left for `validateDocument`, which says so.
  const given = own as Partial<TrackType> | undefined;
  if (typeof given?.compile !== 'function' || !given.schema?.['~standard']) return own;
  const fix = (cause: unknown): string => `The game's code for this type of track threw: ${reasonOf(cause)}`;
  const validate = (track: unknown): unknown => {
    try {
      return own.schema['~standard'].validate(track);
    } catch (cause) {
      return { issues: [{ message: fix(cause) }] };
    }
  };
  return {
    type: own.type,
    schema: { '~standard': { ...own.schema['~standard'], validate } },
    compile(track, context) {
      try {
        return own.compile(track, context);
      } catch (cause) {
        context.refuse([], track, fix(cause));
        return undefined;
      }
    },
    bind: own.bind?.bind(own),
  };
}
