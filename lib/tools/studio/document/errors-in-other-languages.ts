import {
  type CinematicDocument,
  compileValid,
  type DocumentFile,
  type Fields,
  filesToMeasure,
  gatherShots,
  isByLanguage,
} from '../../../compiler/index.js';
import { type Diagnostic, DocumentError } from '../../../core/index.js';

type Track = NonNullable<CinematicDocument['tracks']>[number];

/** Takes the place of a track that is left out, so that the later tracks keep their paths. */
export const EMPTY_TRACK: Track = { type: 'cue', cues: [] };

/** The types of track that a time can be relative to. A time can also be relative to the cues and the waits of a shot. */
const NAMING_TYPES = ['dialogue', 'marker', 'sequence'];
const NAMING_TYPES_OF_SHOT = [...NAMING_TYPES, 'cue', 'wait'];

/**
 * Finds the errors that a game would meet in any language of a document and its shots. Only dialogue and marker tracks
 * can have errors that depend on the language, so only they and the tracks that they can refer to are compiled, and only
 * after a change. No error depends on a recording's length, so no recording is loaded.
 */
export class LanguageErrors {
  #inputs: readonly unknown[] = [];
  #errors: readonly Diagnostic[] = [];

  /** `files` are the valid document and its shots, and `documents` are those shots as they were loaded. */
  of([main, ...shots]: readonly DocumentFile[], documents: Fields): readonly Diagnostic[] {
    const document = withOnly(NAMING_TYPES, main!.document);
    const { fps, language, duration, tracks = [] } = document;
    const inputs = [fps, language, duration, ...tracks, ...Object.values(documents)];
    if (inputs.length !== this.#inputs.length || inputs.some((input, index) => input !== this.#inputs[index])) {
      const reduced = shots.map((shot) => [shot.name!, withOnly(NAMING_TYPES_OF_SHOT, shot.document)] as const);
      [this.#inputs, this.#errors] = [inputs, findErrors(document, Object.fromEntries(reduced))];
    }
    return this.#errors;
  }
}

function withOnly(types: readonly string[], document: CinematicDocument): CinematicDocument {
  const { version, fps, language, duration, tracks = [] } = document;
  return {
    version,
    fps,
    language,
    duration,
    tracks: tracks.map((track) => (types.includes(track.type) ? track : EMPTY_TRACK)),
  };
}

/** A text that is the same for two diagnostics at one place. */
export function placeKeyOf({ file, path }: Diagnostic): string {
  return String([file, path]);
}

/** The values that affect timing and may differ by language. Undefined for a type of track that has none. */
function valuesByLanguage(track: Track): unknown[] | undefined {
  if (track.type === 'marker') return track.markers.map(({ at }) => at);
  return track.type === 'dialogue' ? track.lines.map(({ audio }) => audio) : undefined;
}

function findErrors(document: CinematicDocument, documents: Readonly<Record<string, CinematicDocument>>): Diagnostic[] {
  const values = [document, ...Object.values(documents)]
    .flatMap(({ tracks = [] }) => tracks)
    .flatMap((track) => valuesByLanguage(track) ?? []);
  const languages = new Set(values.flatMap((value) => (isByLanguage(value) ? Object.keys(value as object) : [])));
  if (languages.size < 2) return [];
  const errors = new Map<string, Diagnostic>();
  const files = gatherShots(document, { documents });
  for (const language of [...languages, undefined]) {
    const audioLengths = Object.fromEntries(filesToMeasure(files, language).map((src) => [src, 0]));
    try {
      compileValid(document, { language, audioLengths }, (src) => src, files);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const where = language === undefined ? '' : ` This is in the language "${language}".`;
      for (const each of error.problems.filter((error) => !errors.has(placeKeyOf(error))))
        errors.set(placeKeyOf(each), { ...each, message: each.message + where, fix: each.fix && each.fix + where });
    }
  }
  return [...errors.values()];
}
