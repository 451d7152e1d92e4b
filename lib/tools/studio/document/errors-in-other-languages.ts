import {
  type CinematicDocument,
  compileValid,
  filesToMeasure,
  gatherShots,
  isByLanguage,
} from '../../../compiler/index.js';
import { type Diagnostic, DocumentError } from '../../../core/index.js';

type Track = NonNullable<CinematicDocument['tracks']>[number];

/** Takes the place of a track that is left out, so that the later tracks keep their paths. */
export const EMPTY_TRACK: Track = { type: 'cue', cues: [] };

/**
 * Finds the errors that a game would meet in any language of a document. Only dialogue and marker tracks can have
 * errors that depend on the language, so only they are compiled, and only after a change. No error depends on a
 * recording's length, so no recording is loaded.
 */
export class LanguageErrors {
  #inputs: readonly unknown[] = [];
  #errors: readonly Diagnostic[] = [];

  of({ version, fps, language, duration, tracks: all = [] }: CinematicDocument): readonly Diagnostic[] {
    const tracks = all.map((track) => (valuesByLanguage(track) ? track : EMPTY_TRACK));
    const inputs = [fps, language, duration, ...tracks];
    if (inputs.length !== this.#inputs.length || inputs.some((input, index) => input !== this.#inputs[index]))
      [this.#inputs, this.#errors] = [inputs, findErrors({ version, fps, language, duration, tracks })];
    return this.#errors;
  }
}

/** The values that affect timing and may differ by language. Undefined for a type of track that has none. */
function valuesByLanguage(track: Track): unknown[] | undefined {
  if (track.type === 'marker') return track.markers.map(({ at }) => at);
  return track.type === 'dialogue' ? track.lines.map(({ audio }) => audio) : undefined;
}

function findErrors(document: CinematicDocument): Diagnostic[] {
  const values = document.tracks!.flatMap((track) => valuesByLanguage(track) ?? []);
  const languages = new Set(values.flatMap((value) => (isByLanguage(value) ? Object.keys(value as object) : [])));
  if (languages.size < 2) return [];
  const errors = new Map<string, Diagnostic>();
  for (const language of [...languages, undefined]) {
    const audioLengths = Object.fromEntries(filesToMeasure(gatherShots(document, {}), language).map((src) => [src, 0]));
    try {
      compileValid(document, { language, audioLengths }, (src) => src);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const where = language === undefined ? '' : ` This is in the language "${language}".`;
      for (const each of error.problems.filter(({ path }) => !errors.has(String(path))))
        errors.set(String(each.path), { ...each, message: each.message + where, fix: each.fix && each.fix + where });
    }
  }
  return [...errors.values()];
}
