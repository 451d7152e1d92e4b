/** The times of a plain document that are given from a line or a marker. */
import { BUILT_IN_TRACKS, NamedTimes } from '../../../compiler/index.js';
import { type DocumentPath, isAbsolute, isRecord } from '../../../core/index.js';
import { namedListOf, namesInTracks } from '../../../formats/index.js';
import { type Fields, revise, reviseAt } from '../text/fields.js';
import { reviseEach } from './revise-each.js';

/** A relative time in its parts. `"warn.end-4f"` has the name `warn`, the edge `.end` and the offset `-4f`. */
interface Anchor {
  readonly name: string;
  readonly edge: string;
  readonly offset: string;
}

/** Returns what a time is to become. `path` leads to it from the document. */
type Rewrite = (time: string, anchor: Anchor, path: DocumentPath) => unknown;

const TIME_FIELDS = ['at', 'from', 'to'];

/** Renames a line's id or a marker's name, and every time that is given from it. No other may be named `to`. */
export function renameTimeName(document: Fields, from: string, to: string): Fields {
  const old = from.normalize();
  const renamed = reviseEach(document, 'tracks', (track) => {
    const named = namedListOf(track.type);
    if (!named) return track;
    return reviseEach(track, named.list, (item) => {
      const name = item[named.field];
      return typeof name === 'string' && name.normalize() === old ? revise(item, { [named.field]: to }) : item;
    });
  });
  return followTimeName(renamed, namesInTracks(document.tracks), old, to.normalize());
}

/**
 * Rewrites the times of a document in which the name `from` has just become `to`. A new name can also change how
 * other times are read, as `take-2` does for `"take-3"`, so those are given an explicit `.start`.
 */
export function followTimeName(document: Fields, oldNames: readonly string[], from: string, to: string): Fields {
  const read = anchorReader(namesInTracks(document.tracks));
  return rewriteTimes(document, oldNames, (time, { name: old, edge, offset }) => {
    const name = old === from ? to : old;
    const text = old === from ? name + edge + offset : time;
    return read(text)?.name === name ? text : name + (edge || '.start') + offset;
  });
}

/** Rewrites each time that is given from one of `names`, which must be all the names that the times can have. */
export function rewriteTimes(document: Fields, names: readonly string[], rewrite: Rewrite): Fields {
  const read = anchorReader(names);
  const path: (string | number)[] = [];
  let result = document;

  /** `isOwn` is for a game's own track, which may have a time at any depth and under any name. */
  const visit = (value: unknown, isTime: boolean, isOwn: boolean): unknown => {
    if (typeof value === 'string') {
      const anchor = isTime || isOwn ? read(value) : undefined;
      // Outside a time field, a bare name may as well be that of an object.
      return anchor && (isTime || anchor.edge + anchor.offset !== '') ? rewrite(value, anchor, [...path]) : value;
    }
    if (Array.isArray(value)) {
      const items = value.map((item: unknown, index) => visitAt(index, item, isTime, isOwn));
      return items.some((item, index) => item !== value[index]) ? items : value;
    }
    if (!isRecord(value)) return value;
    let revised: Fields = value;
    for (const [field, inner] of Object.entries(value)) {
      const holdsTime = isTime || TIME_FIELDS.includes(field);
      // The lists of a built-in track hold its items, and all else in those is data of another kind.
      const isSearched = holdsTime || (isOwn ? field !== 'target' : path.length === 2 && Array.isArray(inner));
      const next = isSearched ? visitAt(field, inner, holdsTime, isOwn) : inner;
      if (next !== inner) revised = revise(revised, { [field]: next });
    }
    return revised;
  };
  const visitAt = (step: string | number, value: unknown, isTime: boolean, isOwn: boolean): unknown => {
    path.push(step);
    const next = visit(value, isTime, isOwn);
    path.pop();
    return next;
  };

  for (const field of ['duration', 'dilation'])
    result = reviseAt(result, [field], visitAt(field, document[field], field === 'duration', false));
  path.push('tracks');
  return reviseEach(result, 'tracks', (track, index) => {
    const isOwn = !BUILT_IN_TRACKS.some(({ type }) => type === track.type);
    return visitAt(index, track, false, isOwn) as Fields;
  });
}

/** Reads times as the compiler does. The reader returns undefined for a time that is not given from one of the names. */
function anchorReader(names: readonly string[]): (time: string) => Anchor | undefined {
  const known = new Set(names);
  const times = new NamedTimes(undefined, () => undefined);
  for (const name of known) times.declare({ name, path: [], at: 0, to: undefined, length: 0 });
  return (time) => {
    if (isAbsolute(time.trim())) return undefined;
    const { name, reference, offset } = times.partsOf(time);
    return known.has(name) ? { name, edge: reference.slice(name.length), offset } : undefined;
  };
}
