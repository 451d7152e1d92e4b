import { type CinematicDocument, compileValid, filesToMeasure, isByLanguage } from '../../../compiler/index.js';
import { type Diagnostic, DocumentError, formatPath } from '../../../core/index.js';

type Track = NonNullable<CinematicDocument['tracks']>[number];

const NO_TRACK: Track = { type: 'cue', cues: [] };

/**
 * Finds the faults that a game meets in any language of a document. Only the recordings of lines and the times of
 * markers can have such faults, so only those tracks are compiled, and only when one of them has changed. No fault
 * depends on the length of a recording, so no file is loaded.
 */
export class LanguageFaults {
  #inputs: readonly unknown[] = [];
  #faults: readonly Diagnostic[] = [];

  /** Those at places that have none of the `known` faults. `document` has passed its schema. */
  besides(known: readonly Diagnostic[], document: CinematicDocument): Diagnostic[] {
    const { version, fps, language, duration } = document;
    const tracks = (document.tracks ?? []).map((track) => (valuesByLanguage(track) ? track : NO_TRACK));
    const inputs = [fps, language, duration, ...tracks];
    if (inputs.length !== this.#inputs.length || inputs.some((input, index) => input !== this.#inputs[index])) {
      this.#inputs = inputs;
      this.#faults = findFaults({ version, fps, language, duration, tracks });
    }
    const places = new Set(known.map(({ path }) => formatPath(path)));
    return this.#faults.filter(({ path }) => !places.has(formatPath(path)));
  }
}

/** The fields of a track that time it and may differ by language; undefined for a type of track that has none. */
function valuesByLanguage(track: Track): unknown[] | undefined {
  if (track.type === 'marker') return track.markers.map(({ at }) => at);
  return track.type === 'dialogue' ? track.lines.map(({ audio }) => audio) : undefined;
}

function findFaults(document: CinematicDocument): Diagnostic[] {
  const values = document.tracks!.flatMap((track) => valuesByLanguage(track) ?? []);
  const languages = new Set(values.flatMap((value) => (isByLanguage(value) ? Object.keys(value as object) : [])));
  if (languages.size < 2) return [];
  const faults = [...languages, undefined].flatMap((language) => {
    const audioLengths = Object.fromEntries(filesToMeasure(document, language).map((src) => [src, 0]));
    try {
      compileValid(document, { language, audioLengths }, (src) => src);
      return [];
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const where = language === undefined ? '' : ` This is in the language "${language}".`;
      return error.problems.map((error) => ({
        ...error,
        message: error.message + where,
        fix: error.fix && error.fix + where,
      }));
    }
  });
  return [...new Map(faults.reverse().map((fault) => [formatPath(fault.path), fault])).values()].reverse();
}
