/** Changes the document's "fps". Every time and length keeps its value in seconds. */
import { is } from 'valibot';
import { type Fields, headFields, isByLanguage, recordsAt, revise, type TrackType } from '../../../compiler/index.js';
import { exactNumber, frameRate, isAbsolute, isRecord } from '../../../core/index.js';
import type { CompiledDocument } from '../document/compiled-document.js';
import type { Item, Lane } from '../document/lane.js';
import { ANY_SHAPE, isBuiltIn, type Shape, trackShape } from '../document/schema-shapes.js';
import { decimalText, textLike } from '../document/time-forms.js';
import type { Times } from '../document/times.js';
import { mapValues } from './walk-document.js';

type Convert = (time: string) => unknown;

/** The fields of the built-in types that hold a time, a length, or a list or a table of those. */
const TIME_FIELDS = /^(at|from|to|duration|offset|gap|fadeIn|fadeOut|blend|ramp|attacks|attack|release)$/;
/** The fields of the built-in types that hold objects with time fields. */
const HOLDERS = /^(dilation|audio|clips|lines|keys|cuts|cues|markers|waits|notes|loop|duck|visemes)$/;
/** In a track with no known schema, these fields are assumed to hold no times. */
const WORD_FIELDS = /^(type|name|id|text|target|src|speaker|value|data)$/;

/** Sets or removes "fps", and rewrites all frames and timecodes for the new rate. */
export function changeFrameRate({ document, times, ownTypes }: CompiledDocument, fps: unknown): Fields {
  // The compiler reports a value that is not a frame rate.
  if (!is(headFields.fps, fps) || !times.hasFps) return revise(document, { fps });
  const convert = converter(times, fps);
  const tracks = mapValues(document.tracks, (track) =>
    isRecord(track) ? convertInTrack(track, track.type, ownTypes, convert) : track,
  );
  return revise(convertBuiltIn(document, convert), { fps, tracks });
}

/** Copies an item for a lane. The item may come from an earlier state of the document, which had another "fps". */
export function copyAtFrameRate(item: Item, { state: target, type, listName = 'dilation' }: Lane): Fields {
  const [copy, origin, { fps }] = [structuredClone(item.value), item.lane.state, target.timeline];
  if (fps === origin.timeline.fps) return copy;
  const track = convertInTrack({ [listName]: [copy] }, type, target.ownTypes, converter(origin.times, fps));
  return recordsAt(track, [listName])[0]!;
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

function convertInTrack(track: Fields, type: unknown, ownTypes: readonly TrackType[], convert: Convert): Fields {
  if (type === 'dilation' || isBuiltIn(type)) return convertBuiltIn(track, convert);
  return convertOwn(track, trackShape(type, ownTypes), '', convert) as Fields;
}

function convertBuiltIn<Holder>(holder: Holder, convert: Convert): Holder {
  const convertAll = (value: unknown): unknown =>
    typeof value === 'string' ? convert(value) : mapValues(value, convertAll);
  return mapValues(holder, (value, key) => {
    if (TIME_FIELDS.test(String(key))) return convertAll(value);
    if (key === 'audio' && isByLanguage(value)) return mapValues(value, (audio) => convertBuiltIn(audio, convert));
    return typeof key === 'number' || HOLDERS.test(key) ? convertBuiltIn(value, convert) : value;
  });
}

/** In a game's own type, a field counts as a time if it accepts both a number and text. */
function convertOwn(value: unknown, shape: Shape, name: string, convert: Convert): unknown {
  const { types, fields, each = ANY_SHAPE } = shape;
  if (types.size === 0 && WORD_FIELDS.test(name)) return value;
  if (typeof value !== 'string')
    return mapValues(value, (inner, key) => convertOwn(inner, fields.get(String(key)) ?? each, String(key), convert));
  return types.size === 0 || types.has('number') || TIME_FIELDS.test(name) ? convert(value) : value;
}
