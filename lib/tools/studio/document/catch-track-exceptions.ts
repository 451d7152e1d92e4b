import type { TrackContext, TrackType } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';

/** Wraps a game's own track type, so that an exception in the game's code becomes an error of the track. */
export function withExceptionsReported(own: TrackType): TrackType {
  // `validateDocument` reports a value that is not a track type at all.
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
  const guard =
    <Result>(method: (track: unknown, context: TrackContext) => Result, fallback: Result) =>
    (track: unknown, context: TrackContext): Result => {
      try {
        return method(track, context);
      } catch (cause) {
        context.refuse([], track, fix(cause));
        return fallback;
      }
    };
  return {
    type: own.type,
    schema: { '~standard': { ...own.schema['~standard'], validate } },
    namedTimes: own.namedTimes && guard(own.namedTimes.bind(own), []),
    compile: guard(own.compile.bind(own), undefined),
    bind: own.bind?.bind(own),
  };
}
