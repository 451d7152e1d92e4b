/** The items that a relative time can refer to: lines and shots by their `id`, and markers by their `name`. */
import { recordsAt, textAt } from '../../compiler/index.js';

interface NamedList {
  readonly list: string;
  /** The field of an item that holds its name. */
  readonly field: string;
}

const NAMED_LISTS = new Map<unknown, NamedList>([
  ['dialogue', { list: 'lines', field: 'id' }],
  ['sequence', { list: 'clips', field: 'id' }],
  ['marker', { list: 'markers', field: 'name' }],
]);

/** Returns undefined for a type of track whose items no time can refer to. */
export function namedListOf(trackType: unknown): NamedList | undefined {
  return NAMED_LISTS.get(trackType);
}

/** The ids of the lines and the shots, and the names of the markers. A name that two of them have is listed twice. */
export function namesInTracks(tracks: unknown): string[] {
  return recordsAt(tracks, []).flatMap((track) => {
    const named = namedListOf(track.type);
    return named ? recordsAt(track, [named.list]).flatMap((item) => textAt(item, named.field)?.normalize() ?? []) : [];
  });
}
