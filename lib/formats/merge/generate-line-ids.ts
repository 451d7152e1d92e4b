/** Makes ids for imported lines and shots, so that relative times can refer to them. */
import { type Fields, recordsAt } from '../../compiler/index.js';
import { fingerprint } from '../json/pair-items.js';
import { namesInTracks } from './line-and-marker-names.js';
import { withoutIdsAndCasts, withShotIds } from './shot-ids.js';

const MOST_WORDS = 3;
const MOST_CHARACTERS = 24;

/**
 * Gives a new id to each line that has none, or that repeats an earlier line's id. A new id avoids those in `taken`. A
 * missing id is made from the line's first words, so it stays the same when other lines are added to the file. A shot
 * whose id is taken gets a new one too.
 */
export function withLineAndShotIds<Track extends Fields>(
  tracks: readonly Track[],
  taken: Iterable<string> = [],
): Track[] {
  const outside = [...taken];
  const used = new Set([...outside, ...namesInTracks(tracks)]);
  const given = new Set<string>();
  const counts = new Map<string, number>();
  const withId = ({ id, ...line }: Fields): Fields => {
    const own = typeof id === 'string' ? id.normalize() : undefined;
    if (own !== undefined && !given.has(own)) {
      given.add(own);
      return { id, ...line };
    }
    const base = own ?? idFromText(String(line.text));
    let [fresh, count] = [base, counts.get(base) ?? 1];
    while (used.has(fresh)) fresh = `${base}_${++count}`;
    counts.set(base, count);
    used.add(fresh);
    return { id: fresh, ...line };
  };
  return tracks.map((track) => {
    if (track.type === 'sequence')
      return withShotIds(track, [...outside, ...namesInTracks(tracks.filter((other) => other !== track))]);
    return track.type === 'dialogue' ? { ...track, lines: recordsAt(track, ['lines']).map(withId) } : track;
  });
}

/** Finds the track of a document that equals an imported one, apart from the ids of its lines and shots, and its casts. */
export function findEqualTrack<Track extends Fields>(imported: Fields, tracks: readonly Track[]): Track | undefined {
  const lines = recordsAt(imported, ['lines']);
  const withImportedIds = (track: Fields): Fields => ({
    ...(track.type === 'sequence' ? withoutIdsAndCasts(track) : track),
    lines: recordsAt(track, ['lines']).map((line, index) => ({ ...line, id: lines[index]?.id })),
  });
  const wanted = fingerprint(withImportedIds(imported));
  return tracks.find(
    (track) =>
      track.type === imported.type && track.name === imported.name && fingerprint(withImportedIds(track)) === wanted,
  );
}

/**
 * Makes an id from the first words of a text. The id never starts with a digit, since `90f` would be read as a time.
 */
function idFromText(text: string): string {
  const plain = text.toLowerCase().normalize().replace(/['’]/g, '');
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.slice(0, MOST_WORDS) ?? [];
  if (!/^\p{L}/u.test(words[0] ?? '')) words.unshift('line');
  return Array.from(words.join('_')).slice(0, MOST_CHARACTERS).join('').replace(/_$/, '');
}
