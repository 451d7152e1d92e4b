/** Finds and rewrites the times of a document that are relative to a line, a marker or a shot. */
import { type Fields, NamedTimes, revise, valueAt } from '../../../../compiler/index.js';
import { type DocumentPath, isAbsolute, isRecord } from '../../../../core/index.js';
import { namedListOf, namesInTracks } from '../../../../formats/index.js';
import { isBuiltIn } from '../../document/schema-shapes.js';
import { shotIdsIn } from '../../document/time-names.js';
import { mapValues, reviseMatches } from '../walk-document.js';

/**
 * A relative time in its parts. `"warn.end-4f"` has the name `warn`, the edge `.end` and the offset `-4f`. A time inside
 * a shot has the shot's name: `"s1/warn.end"` has the name `s1` and the edge `/warn.end`.
 */
interface TimeParts {
  readonly name: string;
  readonly edge: string;
  readonly offset: string;
}

/** Returns the new value of a time. `path` is the time's place in the document. */
type Rewrite = (time: string, parts: TimeParts, path: DocumentPath) => unknown;

const TIME_FIELDS: readonly unknown[] = ['at', 'from', 'to', 'goTo'];

/** Changes the ids of lines and shots and the names of markers, but not the times that refer to them. */
export function reviseTimeNames(document: Fields, change: (name: string, item: Fields) => string): Fields {
  return reviseMatches(document, 'tracks.dialogue|marker|sequence.lines|markers|clips.*', (item, [, index]) => {
    const { field } = namedListOf(valueAt(document, ['tracks', index!, 'type']))!;
    if (!isRecord(item) || typeof item[field] !== 'string') return item;
    const old = item[field].normalize();
    const name = change(old, item);
    return name === old ? item : revise(item, { [field]: name });
  });
}

/** Renames a line or a marker, and updates every time that refers to it. The name `to` must be unused. */
export function renameTimeName(document: Fields, from: string, to: string): Fields {
  const old = from.normalize();
  const renamed = reviseTimeNames(document, (name) => (name === old ? to : name));
  return followTimeName(renamed, namesInTracks(document.tracks), old, to.normalize());
}

/**
 * Rewrites the times of a document in which the name `from` has just become `to`. A new name can change how other times
 * are read: with a line "take-2", the time "take-3" reads as a name. Such times get an explicit `.start`.
 */
export function followTimeName(document: Fields, oldNames: readonly string[], from: string, to: string): Fields {
  const read = partsReader(namesInTracks(document.tracks));
  return rewriteTimes(document, oldNames, (time, { name: old, edge, offset }) => {
    const name = old === from ? to : old;
    const text = old === from ? name + edge + offset : time;
    return read(text)?.name === name ? text : name + (edge || '.start') + offset;
  });
}

/** Rewrites each time that is relative to one of `names`, which must list all names in the document. */
export function rewriteTimes(document: Fields, names: readonly string[], rewrite: Rewrite): Fields {
  const read = partsReader(names);
  /** `isOwn` is true inside a game's own track, which may have a time at any depth and under any name. */
  const visit = (value: unknown, path: DocumentPath, isTime: boolean, isOwn: boolean): unknown => {
    if (typeof value === 'string') {
      const parts = isTime || isOwn ? read(value) : undefined;
      // Outside a time field, a name with no `.start`, `.end` or offset may be the name of an object.
      return parts && (isTime || parts.offset !== '' || /\.(start|end)$/.test(parts.edge))
        ? rewrite(value, parts, path)
        : value;
    }
    return mapValues(value, (inner, key) => {
      const holdsTime = isTime || TIME_FIELDS.includes(key);
      // A built-in track has times only in the items of its own lists, and in their choices.
      const mayHoldTime =
        typeof key === 'number' ||
        (isOwn ? key !== 'target' : (path.length === 2 || key === 'choices') && Array.isArray(inner));
      return holdsTime || mayHoldTime ? visit(inner, [...path, key], holdsTime, isOwn) : inner;
    });
  };
  const withHead = reviseMatches(document, 'duration|dilation', (value, path) =>
    visit(value, path, path[0] === 'duration', false),
  );
  return reviseMatches(withHead, 'tracks.*', (track, path) =>
    isRecord(track) ? visit(track, path, false, !isBuiltIn(track.type)) : track,
  );
}

/**
 * Makes a function that splits a time as the compiler does. It returns undefined unless the time uses one of `names`.
 */
function partsReader(names: readonly string[]): (time: string) => TimeParts | undefined {
  const known = new Set(names);
  const times = new NamedTimes(undefined, () => undefined);
  for (const name of known) times.declare({ name, path: [], at: 0, to: undefined, length: 0 });
  return (time) => {
    if (isAbsolute(time.trim())) return undefined;
    const { name: whole, reference, offset } = times.partsOf(time);
    const name = [whole, ...shotIdsIn(whole)].find((each) => known.has(each));
    return name === undefined ? undefined : { name, edge: reference.slice(name.length), offset };
  };
}
