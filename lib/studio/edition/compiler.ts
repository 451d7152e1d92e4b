import { Salvage } from '../../files/salvage.js';
import { type CompileOptions, compileValid } from '../../timeline/compile.js';
import { DocumentError, type Problem } from '../../timeline/document-error.js';
import { DOCUMENT_VERSION, isRecord } from '../../timeline/fields.js';
import { filesToMeasure } from '../../timeline/files-to-measure.js';
import type { CinematicDocument } from '../../timeline/schema.js';
import type { Timeline } from '../../timeline/timeline.js';
import { validateDocument } from '../../timeline/validate.js';
import { type Fields, listAt } from '../text/fields.js';

export interface CompilerSettings {
  /** Asked for at each compilation. */
  readonly options: () => CompileOptions;
  /** What a `src` is loaded by. */
  readonly address: (src: string) => string;
  /** The seconds in the file at an address, if that is known yet. */
  readonly lengthOf: (address: string) => number | undefined;
}

/** What plays of a document, and what is wrong with the rest. */
export interface Compiled {
  readonly timeline: Timeline;
  readonly faults: readonly Problem[];
}

interface Checked {
  readonly document: CinematicDocument;
  readonly faults: readonly Problem[];
}

const BLANK: CinematicDocument = { version: DOCUMENT_VERSION };

/** Compiles a document after each edit. It checks only the tracks that have changed, and plays around any fault. */
export class Compiler {
  readonly #tracks = new WeakMap<object, Checked>();

  constructor(readonly settings: CompilerSettings) {}

  compile(document: Fields): Compiled {
    const { trackTypes } = this.settings.options();
    const tracks = listAt(document, ['tracks']).map((track, index) => {
      const known = isRecord(track) ? this.#tracks.get(track) : undefined;
      const checked = known ?? this.#check({ ...BLANK, tracks: [track] });
      if (isRecord(track)) this.#tracks.set(track, checked);
      const faults = checked.faults.map(({ path, message }) => ({
        path: ['tracks', index, ...path.slice(2)],
        message: message.replace('tracks[0]', `tracks[${index}]`),
      }));
      return { track: checked.document.tracks?.[0] ?? { type: 'cue' as const, cues: [] }, faults };
    });
    const head = this.#check(Array.isArray(document.tracks) ? { ...document, tracks: [] } : document);
    const checked = { ...head.document, tracks: tracks.map(({ track }) => track) };
    try {
      return { timeline: this.#build(checked), faults: [head, ...tracks].flatMap(({ faults }) => faults) };
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const salvage = new Salvage(document);
      const timeline = salvage.attempt((patched) => this.#build(validateDocument(patched, trackTypes)));
      return { timeline: timeline ?? this.#build(BLANK), faults: salvage.problems };
    }
  }

  #check(document: unknown): Checked {
    const salvage = new Salvage(document);
    const checked = salvage.attempt((patched) => validateDocument(patched, this.settings.options().trackTypes));
    return { document: checked ?? BLANK, faults: salvage.problems };
  }

  /** A file that has yet to load counts as missing, and the document is compiled again when it has. */
  #build(document: CinematicDocument): Timeline {
    const { address, lengthOf } = this.settings;
    const options = this.settings.options();
    const measured = filesToMeasure(document, options.language).map(
      (src) => [src, lengthOf(address(src)) ?? 0] as const,
    );
    return compileValid(
      document,
      { ...options, audioLengths: { ...Object.fromEntries(measured), ...options.audioLengths } },
      address,
    );
  }
}
