/** Changes the document's "fps". Every time and length keeps its value in seconds. */
import { is } from 'valibot';
import { type Fields, headFields, isByLanguage, revise } from '../../../compiler/index.js';
import { exactNumber, frameRate, isAbsolute, isRecord } from '../../../core/index.js';
import type { CompiledDocument } from '../document/compiled-document.js';
import type { Item, Lane } from '../document/lane.js';
import { ANY_SHAPE, headShape, isBuiltIn, type Shape, trackShape } from '../document/schema-shapes.js';
import { decimalText, textLike } from '../document/format-time.js';
import type { Times } from '../document/read-and-write-times.js';
import { mapValues } from './walk-document.js';

type Convert = (time: string) => unknown;

/** In a game's own track, these fields hold times even if the schema accepts only text for them. */
const TIME_FIELDS = /^(at|from|to|duration|offset|gap|fadeIn|fadeOut|blend|ramp|attacks|attack|release)$/;
/** These fields are assumed to hold no times where the schema accepts any value. */
const WORD_FIELDS = /^(type|name|id|text|target|src|speaker|value|data)$/;

/** Sets or removes "fps", and rewrites all frames and timecodes for the new rate. */
export function changeFrameRate({ document, times, ownTypes }: CompiledDocument, fps: unknown): Fields {
  // The compiler reports a value that is not a frame rate.
  if (!is(headFields.fps, fps) || !times.hasFps) return revise(document, { fps });
  const convert = converter(times, fps);
  const tracks = mapValues(document.tracks, (track) =>
    isRecord(track) ? convertTimes(track, trackShape(track.type, ownTypes), convert, !isBuiltIn(track.type)) : track,
  );
  return revise(convertTimes(document, headShape(), convert, false), { fps, tracks });
}

/** Copies an item for a lane. If "fps" has changed since the item was read, converts its frames and timecodes. */
export function copyAtFrameRate(item: Item, { state, type, itemShape }: Lane): Fields {
  const [copy, origin, { fps }] = [structuredClone(item.value), item.lane.state, state.timeline];
  if (fps === origin.timeline.fps) return copy;
  return convertTimes(copy, itemShape, converter(origin.times, fps), !isBuiltIn(type));
}

function converter(times: Times, fps: number | undefined): Convert {
  const rate = fps === undefined ? undefined : frameRate(fps);
  return (time) => {
    const { reference, offset = '' } = times.anchorOf(time) ?? {};
    const counted = reference === undefined ? time : offset.slice(1);
    const seconds = isAbsolute(counted) ? times.read(counted) : undefined;
    if (seconds === undefined) return time;
    if (reference === undefined) return rate ? textLike(counted, seconds, rate) : exactNumber(seconds);
    return times.join(reference, offset[0]! + (rate ? textLike(counted, seconds, rate) : decimalText(seconds)));
  };
}

/**
 * Calls `convert` on each time in `root` that is written as text. A field counts as a time if its schema accepts both a
 * number and text. `isOwn` is true in a game's own track.
 */
function convertTimes(root: Fields, rootShape: Shape, convert: Convert, isOwn: boolean): Fields {
  const visit = (value: unknown, shape: Shape, name: string): unknown => {
    const { types, fields, each } = shape;
    if (types.size === 0 && WORD_FIELDS.test(name)) return value;
    const acceptsBoth = types.size === 0 || (types.has('number') && types.has('string'));
    if (typeof value === 'string') return acceptsBoth || (isOwn && TIME_FIELDS.test(name)) ? convert(value) : value;
    const hasTags = shape.isByLanguage && isByLanguage(value);
    return mapValues(value, (inner, key) => {
      const innerShape = hasTags ? each : (fields.get(String(key)) ?? each);
      // Skip a key's `value`, which accepts a number and text but is no time, and unknown fields from other tools.
      const isLeftAlone = !isOwn && (key === 'value' || (!innerShape && fields.size > 0));
      return isLeftAlone ? inner : visit(inner, innerShape ?? ANY_SHAPE, String(key));
    });
  };
  return visit(root, rootShape, '') as Fields;
}
