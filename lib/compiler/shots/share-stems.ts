/** Lets the tracks of different shots share stems and reverb zones, of which a timeline can have only a few. */
import {
  type AudioClip,
  type AudioTrack,
  ClipClock,
  groupBy,
  oneAtATime,
  type ReverbZone,
  type TimeMap,
} from '../../core/index.js';
import type { PlacedStem } from '../contents.js';

export interface SharedStems {
  readonly stems: PlacedStem[];
  /** The stem that each track plays on. */
  readonly stemOf: Map<AudioTrack, AudioTrack>;
}

/**
 * Puts each track of a shot on the first stem that has its name and is played in the same way. If the timeline
 * `hasBranches`, the clips that carry on are left as they are, because the path decides which of them replaces which.
 */
export function shareStems(tracks: readonly PlacedStem[], map: TimeMap, hasBranches: boolean): SharedStems {
  const groups: PlacedStem[][] = [];
  const byKey = new Map<string, PlacedStem[]>();
  const keyOf = ({ name, mode, content, mute, carryOn = false, duck }: AudioTrack): string =>
    JSON.stringify([name, mode, content, mute, carryOn, duck?.depthDb, duck?.attack, duck?.release, duck?.under]);
  // The main document's tracks each keep their own stem, and come first.
  for (const track of [...tracks].sort((a, b) => Number(a.isInShot ?? false) - Number(b.isInShot ?? false))) {
    const key = keyOf(track.stem);
    if (track.isInShot && byKey.has(key)) byKey.get(key)!.push(track);
    else groups.push([track]);
    if (!byKey.has(key)) byKey.set(key, groups.at(-1)!);
  }

  const stemOf = new Map<AudioTrack, AudioTrack>();
  const stems = groups.map((group) => {
    const first = group[0]!;
    let stem = group.length > 1 ? join(group.map((track) => track.stem)) : first.stem;
    if (stem.carryOn && !hasBranches) stem = { ...stem, clips: oneAtATime(stem.clips, new ClipClock(stem.mode, map)) };
    for (const track of group) stemOf.set(track.stem, stem);
    return { ...first, stem };
  });
  return { stems, stemOf };
}

/** The stem takes its `space` from the first track that has one. If the tracks have other sources, each clip has its own. */
function join(tracks: readonly AudioTrack[]): AudioTrack {
  const isMoving = new Set(tracks.map(({ space }) => JSON.stringify(space?.source))).size > 1;
  const clips = tracks.flatMap(({ clips, space }): readonly AudioClip[] =>
    isMoving ? clips.map((clip) => ({ ...clip, source: space?.source ?? null })) : clips,
  );
  return { ...tracks[0]!, space: tracks.find(({ space }) => space)?.space, clips };
}

/** Makes one zone of those that are alike. It exists whenever any of them does. */
export function shareZones(zones: readonly ReverbZone[]): ReverbZone[] {
  const groups = groupBy(zones, (zone) => (zone.during ? JSON.stringify({ ...zone, during: undefined }) : zone));
  return Array.from(groups.values(), (group) => {
    const first = group[0]!;
    return first.during ? { ...first, during: group.flatMap(({ during }) => during!) } : first;
  });
}
