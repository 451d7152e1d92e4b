/** The items that times can be given from: lines by their `id`, and markers by their `name`. */
import { recordsIn } from './languages.js';

/** Where a track has such items. */
interface NamedList {
  readonly list: string;
  /** The field of an item that holds its name. */
  readonly field: string;
}

const NAMED_LISTS = new Map<unknown, NamedList>([
  ['dialogue', { list: 'lines', field: 'id' }],
  ['marker', { list: 'markers', field: 'name' }],
]);

/** Undefined for a type of track whose items no time can be given from. */
export function namedListOf(trackType: unknown): NamedList | undefined {
  return NAMED_LISTS.get(trackType);
}

/** The ids of the lines and the names of the markers. A name that two of them have is listed twice. */
export function namesInTracks(tracks: unknown): string[] {
  return recordsIn(tracks).flatMap((track) => {
    const named = namedListOf(track.type);
    const names = named ? recordsIn(track[named.list]).map((item) => item[named.field]) : [];
    return names.flatMap((name) => (typeof name === 'string' ? name.normalize() : []));
  });
}
