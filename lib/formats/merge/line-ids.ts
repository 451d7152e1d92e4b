/** Ids for imported lines, so that other times can be given from them. */
import { recordsIn } from './languages.js';
import { fingerprint } from './merging.js';
import { namesInTracks } from './named-items.js';

type Fields = Readonly<Record<string, unknown>>;

const MOST_WORDS = 3;
const MOST_CHARACTERS = 24;

/**
 * Gives each line that has no id, or the id of an earlier line, one of its own. An id is made of the line's first words,
 * so a line gets the same one again when other lines are added to the file. None is among `taken`.
 */
export function withLineIds<Track extends Fields>(tracks: readonly Track[], taken: Iterable<string> = []): Track[] {
  const used = new Set([...taken, ...namesInTracks(tracks)]);
  const given = new Set<string>();
  const counts = new Map<string, number>();
  const withId = ({ id, ...line }: Fields): Fields => {
    const own = typeof id === 'string' ? id.normalize() : undefined;
    if (own !== undefined && !given.has(own)) {
      given.add(own);
      return { id, ...line };
    }
    const stem = own ?? stemOf(String(line.text));
    let [fresh, count] = [stem, counts.get(stem) ?? 1];
    while (used.has(fresh)) fresh = `${stem}_${++count}`;
    counts.set(stem, count);
    used.add(fresh);
    return { id: fresh, ...line };
  };
  return tracks.map((track) =>
    track.type === 'dialogue' ? { ...track, lines: recordsIn(track.lines).map(withId) } : track,
  );
}

/** The track of a document that is the same as an imported one, whatever ids its lines have been given. */
export function findTwin<Track extends Fields>(imported: Fields, tracks: readonly Track[]): Track | undefined {
  const lines = recordsIn(imported.lines);
  const withImportedIds = (track: Fields): Fields => ({
    ...track,
    lines: recordsIn(track.lines).map((line, index) => ({ ...line, id: lines[index]?.id })),
  });
  const wanted = fingerprint(withImportedIds(imported));
  return tracks.find(
    (track) =>
      track.type === imported.type && track.name === imported.name && fingerprint(withImportedIds(track)) === wanted,
  );
}

/** It never starts with a digit, since `90f` would be read as a time. */
function stemOf(text: string): string {
  const plain = text.toLowerCase().normalize().replace(/['’]/g, '');
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.slice(0, MOST_WORDS) ?? [];
  if (!/^\p{L}/u.test(words[0] ?? '')) words.unshift('line');
  return Array.from(words.join('_')).slice(0, MOST_CHARACTERS).join('').replace(/_$/, '');
}
