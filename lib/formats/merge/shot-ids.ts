import { type Fields, recordsAt } from '../../compiler/index.js';

/**
 * Gives each shot of an imported sequence an id that is not in `taken`, by adding `_2` or `_3` where it must. A shot
 * for which `followsLast` is true starts at the end of the shot before it. By default those are the shots that do so
 * already, which is the only relative time that an importer writes.
 */
export function withShotIds<Track extends Fields>(
  track: Track,
  taken: Iterable<string>,
  followsLast = (index: number): boolean => typeof recordsAt(track, ['clips'])[index]!.at === 'string',
): Track {
  const clips = recordsAt(track, ['clips']);
  const used = new Set(taken);
  const counts = new Map<string, number>();
  const ids = clips.map(({ id }) => {
    const base = String(id);
    let [fresh, count] = [base, counts.get(base) ?? 1];
    while (used.has(fresh)) fresh = `${base}_${++count}`;
    counts.set(base, count);
    used.add(fresh);
    return fresh;
  });
  return {
    ...track,
    clips: clips.map((clip, index) => ({
      ...clip,
      id: ids[index],
      ...(followsLast(index) && { at: `${ids[index - 1]!}.end` }),
    })),
  };
}

/** Gives the same data for two sequences that differ only in the ids and the casts of their shots. */
export function withoutIdsAndCasts(track: Fields): Fields {
  const clips = recordsAt(track, ['clips']).map((clip, index, all) => {
    const followsLast = clip.at === `${String(all[index - 1]?.id)}.end`;
    return { ...clip, id: undefined, cast: undefined, at: followsLast ? undefined : clip.at };
  });
  return { ...track, clips };
}
