import {
  type CinematicDocument,
  type CompileOptions,
  compileValid,
  DOCUMENT_VERSION,
  type DocumentFile,
  type Fields,
  filesToMeasure,
  gatherShots,
  listAt,
  MOST_TRACKS,
  ErrorRecovery,
  type TrackType,
  validateDocument,
  valueAt,
} from '../../../compiler/index.js';
import {
  type Diagnostic,
  DocumentError,
  invalidValue,
  isRecord,
  pathOfFile,
  type Timeline,
} from '../../../core/index.js';
import type { TargetFinder } from '../scene/target-finder.js';
import { withExceptionsReported } from './catch-track-exceptions.js';
import { EMPTY_TRACK, LanguageErrors, placeKeyOf } from './errors-in-other-languages.js';
import { atShotClips } from './shot-diagnostics.js';
import type { ShotDocuments } from './shot-documents.js';

export interface CompilerSettings {
  /** Called for each compilation. */
  readonly options: () => CompileOptions & {
    /** True if the game compiles without the option `animations`. The studio then finds the clips in the scene. */
    readonly gameLacksAnimations?: boolean;
  };
  /** Turns a `src` into the address that the file is loaded from. */
  readonly address: (src: string) => string;
  /** The length of an audio file in seconds, or undefined until the file has loaded. */
  readonly lengthOf: (address: string) => number | undefined;
  /** By default, the shots are those in the option `documents`. */
  readonly shots?: Pick<ShotDocuments, 'documentsFor' | 'textOf'>;
  readonly scene?: () => { readonly targets: TargetFinder };
}

/** A result that was made with placeholders for the invalid parts of a document, and the errors of those parts. */
type WithErrors<Result> = readonly [result: Result, errors: readonly Diagnostic[]];

/** A timeline, and the valid document and shots that it was compiled from. */
interface Build {
  readonly timeline: Timeline;
  readonly files: readonly DocumentFile[];
}

const BLANK: CinematicDocument = { version: DOCUMENT_VERSION };

/** Compiles a document after each edit. Only changed tracks are validated again, and invalid parts are left out. */
export class Compiler {
  readonly #validTracks = new WeakMap<object, WithErrors<CinematicDocument>>();
  readonly #languageErrors = new LanguageErrors();

  constructor(readonly settings: CompilerSettings) {}

  /** An error or a warning inside a shot is given at the clip that plays the shot. */
  compile(
    document: Fields,
  ): readonly [timeline: Timeline, errors: readonly Diagnostic[], warnings: readonly Diagnostic[]] {
    const list = listAt(document, ['tracks']);
    const isReadable = Array.isArray(document.tracks) && list.length <= MOST_TRACKS;
    const [head, headErrors] = this.#validate(isReadable ? { ...document, tracks: [] } : document);
    const schemaErrors = [...headErrors];
    const tracks = (isReadable ? list : []).map((track, index) => {
      const cached = isRecord(track) ? this.#validTracks.get(track) : undefined;
      const result = cached ?? this.#validate({ ...BLANK, tracks: [track] });
      if (isRecord(track)) this.#validTracks.set(track, result);
      // The track was validated alone, as track 0, so its errors are worded again for its real index.
      for (const { code, message, fix = message, path: pathAlone } of result[1]) {
        const path = ['tracks', index, ...pathAlone.slice(2)];
        schemaErrors.push({ ...invalidValue(path, valueAt(document, path), fix), code });
      }
      return result[0].tracks?.[0] ?? EMPTY_TRACK;
    });
    const valid = { ...head, tracks };
    const { shots, options } = this.settings;
    const documents = shots?.documentsFor(document) ?? options().documents ?? {};
    const [{ timeline, files }, errors] = this.#buildValidParts(document, valid, documents, schemaErrors);
    const places = new Set(errors.map(placeKeyOf));
    const others = [...this.#languageErrors.of(files, documents), ...this.#clipLengthErrors(files)];
    const all = [...errors, ...others.filter((error) => !places.has(placeKeyOf(error)))];
    const textOf = (src: string): string | undefined => shots?.textOf(src);
    return [
      timeline,
      atShotClips(all, document, documents, textOf),
      atShotClips(timeline.warnings, document, documents, textOf),
    ];
  }

  /** Whether each animation clip must state its length, because the game cannot work out the duration otherwise. */
  needsClipDurations({ duration }: { readonly duration?: unknown }): boolean {
    return duration === undefined && (this.settings.options().gameLacksAnimations ?? false);
  }

  #buildValidParts(
    document: Fields,
    valid: CinematicDocument,
    documents: Fields,
    schemaErrors: Diagnostic[],
  ): WithErrors<Build> {
    try {
      return [this.#build(valid, documents), schemaErrors];
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const [build, errors] = this.#withRecovery(document, documents, (patched, shots) => this.#build(patched, shots));
      return [build ?? this.#build(BLANK, {}), errors];
    }
  }

  /** An error for each animation clip whose length the studio knows and the game does not. */
  #clipLengthErrors(files: readonly DocumentFile[]): Diagnostic[] {
    const fix = `The game needs this clip's length. Give the clip or the document a "duration", or give loadTimeline the option "animations".`;
    return files
      .filter(({ needsLength, document }) => needsLength && this.needsClipDurations(document))
      .flatMap(({ name, document: { tracks = [] } }) =>
        tracks.flatMap((track, index) =>
          (track.type === 'animation' ? track.clips : []).flatMap(({ clip, loop, duration, to }, row) => {
            const path = [...pathOfFile(name), 'tracks', index, 'clips', row, 'clip'];
            return loop || (duration ?? to) !== undefined ? [] : invalidValue(path, clip, fix);
          }),
        ),
      );
  }

  get #ownTypes(): TrackType[] {
    return (this.settings.options().trackTypes ?? []).map(withExceptionsReported);
  }

  #validate(document: unknown): WithErrors<CinematicDocument> {
    const [valid = BLANK, errors] = this.#withRecovery(document, {}, (patched) => patched);
    return [valid, errors];
  }

  /** Replaces a document's invalid parts with placeholders and calls `use`. The result is undefined if that fails. */
  #withRecovery<Result>(
    document: unknown,
    documents: Fields,
    use: (valid: CinematicDocument, shots: Fields) => Result,
  ): WithErrors<Result | undefined> {
    const recovery = new ErrorRecovery(document, documents);
    return [
      recovery.attempt((patched, shots) => use(validateDocument(patched, this.#ownTypes), shots)),
      recovery.problems,
    ];
  }

  /**
   * Compiles a valid document. An audio file that is still loading counts as 0 seconds long, and the session compiles
   * again when the file has loaded.
   */
  #build(document: CinematicDocument, documents: Fields): Build {
    const { address, lengthOf } = this.settings;
    const options = { ...this.settings.options(), trackTypes: this.#ownTypes, documents };
    const files = gatherShots(document, options);
    const lengths = filesToMeasure(files, options.language).map((src) => [src, lengthOf(address(src)) ?? 0] as const);
    const audioLengths = { ...Object.fromEntries(lengths), ...options.audioLengths };
    return { timeline: compileValid(document, { ...options, audioLengths }, address, files), files };
  }
}
