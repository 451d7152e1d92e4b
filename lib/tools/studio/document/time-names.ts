/** Lists the names that the times of the edited document can be relative to. */
import type { ShotClip } from '../../../compiler/index.js';
import type { DialogueTrack, Marker, Timeline } from '../../../core/index.js';

/** The clips of the document's own sequence tracks. */
export function shotClipsIn(timeline: Timeline): ShotClip[] {
  return compiledTracksOf<ShotClip[]>(timeline, 'sequence').flat();
}

/**
 * The document's own lines, markers and shots, and the names inside those shots, such as `s1/warn`. A name that two of
 * them have is listed twice. The timeline's `lines` and `markers` would not do, because they have those of the shots too.
 */
export function timeNamesOf(timeline: Timeline): Marker[] {
  const lines = compiledTracksOf<DialogueTrack>(timeline, 'dialogue')
    .flatMap(({ spokenLines }) => spokenLines)
    .flatMap(({ line: { id, at, end } }) => (id === undefined ? [] : { name: id, at, end }));
  const markers = compiledTracksOf<{ markers: Marker[] }>(timeline, 'marker').flatMap((track) => track.markers);
  const shots = shotClipsIn(timeline).flatMap(({ id, at, end, offset, shot }) => {
    if (id === undefined) return [];
    const shift = at - offset;
    const inside = shot.names.map((each) => ({
      name: `${id}/${each.name}`,
      at: each.at + shift,
      end: each.end + shift,
    }));
    return [{ name: id, at, end }, ...inside];
  });
  const names = [...lines, ...markers, ...shots];
  const taken = new Set(names.map(({ name }) => name));
  // The named times of the game's own tracks are only among the timeline's markers.
  return [...names, ...timeline.markers.filter(({ name }) => !taken.has(name))];
}

/** The ids of the shots that a name such as `act/s1/warn` may be inside, the longest first. An id may contain a slash. */
export function shotIdsIn(name: string): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index)).reverse();
}

function compiledTracksOf<Compiled>({ tracks }: Timeline, type: string): Compiled[] {
  return tracks.flatMap((track) => (track.type === type ? [track.compiled as Compiled] : []));
}
