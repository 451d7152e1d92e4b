/** How a new path gets to the audio thread, which has time to read only the clips that have changed. */
import type { CompiledClip } from '../../core/index.js';
import type { Score } from './soundtrack.js';

/** The clips of one stem: their number, and those that differ from the clips with the same index before. */
interface StemChange {
  readonly length: number;
  readonly changed: ReadonlyMap<number, CompiledClip>;
}

export interface ScoreChange extends Omit<Score, 'stems'> {
  readonly stems: readonly StemChange[];
  /** Whether the new path has the same past as the old one. If not, a seek comes with the change. */
  readonly isLonger: boolean;
}

export function changeBetween(before: Score, after: Score, isLonger: boolean): ScoreChange {
  const { duration, segments, rtpcs, openings } = after;
  const stems = after.stems.map(({ clips }, stem) => {
    const old = before.stems[stem]!.clips;
    const changed = new Map<number, CompiledClip>();
    clips.forEach((clip, index) => isSame(clip, old[index]) || changed.set(index, clip));
    return { length: clips.length, changed };
  });
  return { duration, segments, rtpcs, openings, stems, isLonger };
}

export function withChange({ stems }: Score, change: ScoreChange): Score {
  return {
    ...change,
    stems: stems.map((stem, index) => {
      const { length, changed } = change.stems[index]!;
      return { ...stem, clips: Array.from({ length }, (_, clip) => changed.get(clip) ?? stem.clips[clip]!) };
    }),
  };
}

/** Compares plain data. Two paths of one story share most of theirs, which ends the comparison early. */
function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => isSame(Reflect.get(one, key), Reflect.get(other, key)))
  );
}
