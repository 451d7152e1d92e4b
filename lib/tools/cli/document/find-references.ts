/** Finds where a document names things outside itself: audio files, objects and animation clips. */
import type { CinematicDocument } from '../../../compiler/index.js';
import type { DocumentPath } from '../../../core/index.js';
import { clipsIn, groupBy } from '../../../formats/index.js';
import type { ClipUse } from '../../viewer/protocol.js';

/** A name, and the place in the document where it is written. */
export interface Reference {
  readonly name: string;
  readonly path: DocumentPath;
}

/** Every `src`, in every language. */
export function sourcesIn({ tracks = [] }: CinematicDocument): Reference[] {
  return tracks.flatMap((track, index): Reference[] => {
    if (track.type === 'audio')
      return track.clips.map(({ src }, clip) => ({ name: src, path: ['tracks', index, 'clips', clip, 'src'] }));
    if (track.type !== 'dialogue') return [];
    return track.lines
      .flatMap(({ audio }, line) => clipsIn(audio, ['tracks', index, 'lines', line, 'audio']))
      .map(({ clip, src, path }) => ({ name: src, path: clip === src ? path : [...path, 'src'] }));
  });
}

interface ClipReference extends ClipUse {
  readonly path: DocumentPath;
  /** Whether a document with no `duration` depends on the clip's length. */
  readonly isOpenEnded: boolean;
}

/** Every use of an animation clip. */
export function clipUsesIn({ tracks = [] }: CinematicDocument): ClipReference[] {
  return tracks.flatMap((track, index) =>
    track.type !== 'animation'
      ? []
      : track.clips.map(({ clip, loop, duration, to }, place) => ({
          clip,
          target: track.target,
          path: ['tracks', index, 'clips', place, 'clip'],
          isOpenEnded: !loop && (duration ?? to) === undefined,
        })),
  );
}

/** Every target of a track, and every object that a cut, a sound or a reverb zone names. */
function targetsIn({ tracks = [], reverbZones = [] }: CinematicDocument): Reference[] {
  const centres = reverbZones.flatMap(({ centre }, index) =>
    typeof centre === 'string' ? { name: centre, path: ['reverbZones', index, 'centre'] } : [],
  );
  const targets = tracks.flatMap((track, index) => {
    const at = (name: unknown, ...path: DocumentPath): Reference[] =>
      typeof name === 'string' ? [{ name, path: ['tracks', index, ...path] }] : [];
    if (track.type === 'camera')
      return track.cuts.flatMap(({ camera, lookAt }, cut) => [
        ...at(camera, 'cuts', cut, 'camera'),
        ...at(lookAt, 'cuts', cut, 'lookAt'),
      ]);
    if (track.type === 'audio' || track.type === 'dialogue') return at(track.space?.source, 'space', 'source');
    if (track.type === 'mouth') {
      const shapes = Object.entries(track.shapes ?? {}).flatMap(([viseme, shape]) => at(shape, 'shapes', viseme));
      return [...shapes, ...at(track.target, 'target')];
    }
    return track.type === 'property' || track.type === 'animation' ? at(track.target, 'target') : [];
  });
  return [...targets, ...centres];
}

/**
 * Makes a function that finds where the `target` of a stage's warning is written. If a name is written several times,
 * each warning about it gets the next of those places.
 */
export function targetLocator(document: CinematicDocument): (target: string) => DocumentPath | undefined {
  const clips = clipUsesIn(document).map(({ clip, path }) => ({ name: clip, path }));
  const byName = groupBy([...targetsIn(document), ...clips], ({ name }) => name);
  return (target) => {
    const places = byName.get(target) ?? [];
    return (places.length > 1 ? places.shift() : places[0])?.path;
  };
}
