/** A change of the document's "fps". Every time and length stays the same number of seconds. */
import { is } from 'valibot';
import { BUILT_IN_TRACKS, headFields } from '../../../compiler/index.js';
import { exactNumber, frameRate, isAbsolute, isRecord } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { ANY_SHAPE, type Shape, trackShape } from '../document/schemas.js';
import { decimalText, textLike } from '../document/time-forms.js';
import type { Times } from '../document/times.js';
import { type Fields, revise } from '../text/fields.js';

type Convert = (time: string) => unknown;

/** The fields of the built-in types that hold a time, a length, or a list or a table of those. */
const TIME_FIELDS = /^(at|from|to|duration|offset|gap|fadeIn|fadeOut|blend|ramp|attacks|attack|release)$/;
/** The fields of the built-in types that hold objects with such fields. */
const HOLDERS = /^(dilation|clips|lines|keys|cuts|cues|markers|waits|notes|loop|duck|visemes)$/;
/** In a track whose schema is not known, these fields are taken to hold words. */
const WORD_FIELDS = /^(type|name|id|text|target|src|speaker|value|data)$/;

/** Sets "fps", or removes it, and rewrites all that is counted in frames or timecode for the new rate. */
export function changeFrameRate(edition: DocumentState, fps: unknown): Fields {
  const { document, times, ownTypes } = edition;
  // The check of the document explains a value that is no frame rate.
  if (!is(headFields.fps, fps) || !times.hasFps) return revise(document, { fps });
  const convert = converter(times, fps);
  const tracks = Array.isArray(document.tracks)
    ? mapValues(document.tracks, (track) =>
        isRecord(track) ? convertInTrack(track, track.type, ownTypes, convert) : track,
      )
    : document.tracks;
  return revise(convertBuiltIn(document, convert) as Fields, { fps, tracks });
}

/** An item that was copied from an earlier state of the document, with its times rewritten for the present "fps". */
export function atFrameRateOf(
  edition: DocumentState,
  origin: DocumentState,
  type: string,
  list: string,
  item: Fields,
): Fields {
  const { fps } = edition.timeline;
  if (fps === origin.timeline.fps) return item;
  const holder = convertInTrack({ [list]: [item] }, type, edition.ownTypes, converter(origin.times, fps));
  return (holder[list] as Fields[])[0]!;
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

function convertInTrack(track: Fields, type: unknown, ownTypes: DocumentState['ownTypes'], convert: Convert): Fields {
  const isBuiltIn = type === 'dilation' || BUILT_IN_TRACKS.some((known) => known.type === type);
  return (
    isBuiltIn ? convertBuiltIn(track, convert) : convertOwn(track, trackShape(type, ownTypes), '', convert)
  ) as Fields;
}

function convertBuiltIn(holder: unknown, convert: Convert): unknown {
  if (Array.isArray(holder)) return mapValues(holder, (item) => convertBuiltIn(item, convert));
  const convertAll = (value: unknown): unknown =>
    typeof value === 'string' ? convert(value) : mapValues(value, convertAll);
  return mapValues(holder, (value, name) => {
    if (TIME_FIELDS.test(name)) return convertAll(value);
    if (name === 'audio' && isRecord(value) && !('src' in value))
      return mapValues(value, (sentence) => convertBuiltIn(sentence, convert));
    return name === 'audio' || HOLDERS.test(name) ? convertBuiltIn(value, convert) : value;
  });
}

/** In a game's own type, a time is a field that takes both a number and a text. */
function convertOwn(value: unknown, shape: Shape, name: string, convert: Convert): unknown {
  const { types, fields, each = ANY_SHAPE } = shape;
  if (types.size === 0 && WORD_FIELDS.test(name)) return value;
  if (typeof value !== 'string')
    return mapValues(value, (inner, key) => convertOwn(inner, fields.get(key) ?? each, key, convert));
  return types.size === 0 || types.has('number') || TIME_FIELDS.test(name) ? convert(value) : value;
}

/** Changes each value of a list or an object. If none changes, the result is the same list or object. */
function mapValues(holder: unknown, change: (value: unknown, key: string) => unknown): unknown {
  if (isRecord(holder))
    return revise(holder, Object.fromEntries(Object.entries(holder).map(([key, value]) => [key, change(value, key)])));
  if (!Array.isArray(holder)) return holder;
  const changed = holder.map((value: unknown) => change(value, ''));
  return changed.every((value, index) => value === holder[index]) ? holder : changed;
}
