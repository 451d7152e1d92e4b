/** Finds where a document and its shots name things outside themselves: audio files, objects and animation clips. */
import { type CinematicDocument, type DocumentFile, srcFrom } from '../../../compiler/index.js';
import { type Cast, castName, type Diagnostic, type DocumentPath, groupBy, pathOfFile } from '../../../core/index.js';
import { clipsIn } from '../../../formats/index.js';
import type { ClipUse } from '../../viewer/protocol.js';

/** A name, and the place where it is written. The path of a place in a shot starts with `pathOfFile`. */
interface Reference {
  readonly name: string;
  readonly path: DocumentPath;
}

/** A `src`. Its `name` is relative to the main document. */
export interface Source extends Reference {
  readonly written: string;
}

/** The main document, or a shot with the casts of the clips around it, from the innermost outwards. */
interface CastFile {
  readonly file: DocumentFile;
  readonly casts: readonly { readonly cast: Cast; readonly path: DocumentPath }[];
}

/** Every `src` of audio, in every language. `files` come from `gatherShots`. */
export function sourcesIn(files: readonly DocumentFile[]): Source[] {
  return files.flatMap(({ src, name: file, document }) =>
    writtenSourcesIn(document).map(({ name, path }) => {
      return { name: srcFrom(src, name), written: name, path: [...pathOfFile(file), ...path] };
    }),
  );
}

function writtenSourcesIn({ tracks = [] }: CinematicDocument): Reference[] {
  return tracks.flatMap((track, index): Reference[] => {
    if (track.type === 'audio')
      return track.clips.map(({ src }, clip) => ({ name: src, path: ['tracks', index, 'clips', clip, 'src'] }));
    if (track.type !== 'dialogue') return [];
    return track.lines
      .flatMap(({ audio }, line) => clipsIn(audio, ['tracks', index, 'lines', line, 'audio']))
      .map(({ clip, src, path }) => ({ name: src, path: clip === src ? path : [...path, 'src'] }));
  });
}

/** Lists the main document, and each shot once for every different cast that it plays with. */
function castFilesOf(files: readonly DocumentFile[]): CastFile[] {
  const found: CastFile[] = [{ file: files[0]!, casts: [] }];
  const seen = new Set<string>();
  for (const { file, casts: outer } of found) {
    for (const [index, track] of (file.document.tracks ?? []).entries()) {
      for (const [row, { src, cast }] of (track.type === 'sequence' ? track.clips : []).entries()) {
        const path = [...pathOfFile(file.name), 'tracks', index, 'clips', row, 'cast'];
        const shot = { file: file.shots.get(src)!, casts: cast ? [{ cast, path }, ...outer] : outer };
        const key = JSON.stringify([shot.file.src, shot.casts.map((each) => each.cast)]);
        if (!seen.has(key)) found.push(shot);
        seen.add(key);
      }
    }
  }
  return found;
}

interface ClipReference extends ClipUse {
  readonly path: DocumentPath;
  /** Whether the length of the clip's document depends on the clip's length. */
  readonly isOpenEnded: boolean;
}

/** Every use of an animation clip. Its target is the object that plays it, after the shots' casts and `gameCast`. */
export function clipUsesIn(files: readonly DocumentFile[], gameCast: Cast = {}): ClipReference[] {
  return castFilesOf(files).flatMap(({ file: { name, document, needsLength }, casts }) =>
    (document.tracks ?? []).flatMap((track, index) =>
      track.type !== 'animation'
        ? []
        : track.clips.map(({ clip, loop, duration, to }, place) => ({
            clip,
            target: track.target && castName(track.target, [...casts.map(({ cast }) => cast), gameCast]),
            path: [...pathOfFile(name), 'tracks', index, 'clips', place, 'clip'],
            isOpenEnded: needsLength && !loop && (duration ?? to ?? document.duration) === undefined,
          })),
    ),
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

interface CastReference extends Reference {
  /** If a cast has replaced a role in the name: the actor, and the place where the cast names it. */
  readonly actor?: Reference;
}

function castTargetsIn({ file, casts }: CastFile): CastReference[] {
  return targetsIn(file.document).map(({ name, path }) =>
    casts.reduce<CastReference>(
      (target, { cast, path: castPath }) => {
        const replaced = castName(target.name, [cast]);
        if (replaced === target.name) return target;
        const [role, actor] = Object.entries(cast).find(
          ([key, value]) => castName(target.name, [{ [key]: value }]) === replaced,
        )!;
        return { name: replaced, path: target.path, actor: { name: actor, path: [...castPath, role] } };
      },
      { name, path: [...pathOfFile(file.name), ...path] },
    ),
  );
}

/**
 * Makes a function that finds where the `target` of a stage's warning is written. If a name is written several times,
 * each warning about it gets the next of those places. An actor that the scene lacks is found in the cast that names it.
 */
export function targetLocator(
  files: readonly DocumentFile[],
): (warning: Pick<Diagnostic, 'target' | 'missingObject'>) => DocumentPath | undefined {
  const clips = clipUsesIn(files).map(({ clip, path }): CastReference => ({ name: clip, path }));
  const byName = groupBy([...castFilesOf(files).flatMap(castTargetsIn), ...clips], ({ name }) => name);
  return ({ target = '', missingObject = target }) => {
    const places = byName.get(target) ?? [];
    const place = places.length > 1 ? places.shift() : places[0];
    return place?.actor?.name === missingObject ? place.actor.path : place?.path;
  };
}
