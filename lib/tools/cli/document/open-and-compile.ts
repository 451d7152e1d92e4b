import { resolve } from 'node:path';
import * as v from 'valibot';
import {
  BUILT_IN_TRACKS,
  type CinematicDocument,
  type CompileOptions,
  compileValid,
  type DocumentFile,
  filesToMeasure,
  gatherShots,
  parseDocument,
  ErrorRecovery,
  type TrackType,
  validateDocument,
} from '../../../compiler/index.js';
import {
  type AnimationSource,
  type Cast,
  type Diagnostic,
  DocumentError,
  errorAt,
  invalidValue,
  type Timeline,
} from '../../../core/index.js';
import { decodeText } from '../../../formats/index.js';
import { isFile, readWhole } from '../files/input-file.js';
import { displayPath, SourcePaths } from '../files/resolve-src.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';
import { measureAnimations } from './animation-lengths.js';
import { DiagnosticList } from './diagnostic-list.js';
import { type GltfFile, readGltfFile } from './gltf-file.js';
import { Recordings } from './load-recordings.js';
import { type Source, sourcesIn } from './find-references.js';
import { ShotFiles } from './shot-files.js';

/**
 * Matches text that is clearly no document. Text that starts like JSON, a comment or Markdown does not match, because
 * the parser gives better advice for it.
 */
const NOT_A_DOCUMENT = /^\s*[^\s{[/`]/;

/** The flags of every command that reads a document. */
export interface DocumentFlags {
  readonly root?: string;
  readonly trackType?: readonly string[];
  readonly animations?: readonly string[];
  readonly scene?: string;
  readonly fromGame?: readonly string[];
  readonly cast?: Cast;
  readonly language?: string;
  /** Makes audio on another host a warning instead of an error. Only `check` can do without such a file. */
  readonly allowsRemoteAudio?: boolean;
  /** Makes a loop with no way out an error instead of a warning, even though other paths can be played. */
  readonly refusesEndlessLoops?: boolean;
}

/** A document on disk with its shots, its audio and its models. It collects their diagnostics, and goes on after an error. */
export class Cinematic {
  readonly diagnostics = new DiagnosticList();
  /** Placeholders that accept any track of the game's own types. */
  readonly trackTypes: TrackType[];
  /** The document, with placeholders for its invalid values. It is undefined if the text is beyond repair. */
  document: CinematicDocument | undefined;
  /** The document and each of its shots, with their placeholders. The list is empty if `document` is undefined. */
  files: readonly DocumentFile[] = [];
  readonly shots: ShotFiles;
  /** Knows where the placeholders in `files` are. */
  recovery: ErrorRecovery | undefined;
  /** The first use of each `src`, leaving out the placeholders. */
  sources: readonly Source[] = [];
  /** The model that the document plays on, if it is on this disk. */
  scene: GltfFile | undefined;
  /** The scene if there is one, followed by the files of `--animations`. */
  models: readonly GltfFile[] = [];
  animations: readonly AnimationSource[] = [];

  private constructor(
    readonly path: string,
    readonly text: string,
    private readonly flags: DocumentFlags,
    readonly recordings: Recordings,
  ) {
    this.shots = new ShotFiles(recordings.paths);
    this.trackTypes = [...new Set(flags.trackType)]
      .filter((type) => !BUILT_IN_TRACKS.some((builtIn) => builtIn.type === type))
      .map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));
  }

  /** Opens a document, calls `work` with it, and then frees its decoded audio. Pass `text` if the file is already read. */
  static async use<Result>(
    { path, text }: { readonly path: string; readonly text?: string },
    flags: DocumentFlags,
    progress: Progress,
    work: (cinematic: Cinematic) => Promise<Result>,
  ): Promise<Result> {
    const recordings = new Recordings(new SourcePaths(path, flags.root), progress);
    try {
      text ??= (await decodeText(await readWhole(path))).text;
      return await work(await new Cinematic(path, text, flags, recordings).#open());
    } finally {
      recordings.close();
    }
  }

  /** Opens a changed text of this document. Both objects share their recordings, so no file is decoded twice. */
  revised(text: string): Promise<Cinematic> {
    return new Cinematic(this.path, text, this.flags, this.recordings).#open();
  }

  get cast(): Cast {
    return this.flags.cast ?? {};
  }

  get hasErrors(): boolean {
    return this.diagnostics.all.some(({ severity }) => severity === 'error');
  }

  /** The paths of the document, its shots, their audio and the models. No output may replace them. */
  get inputs(): string[] {
    const audio = this.sources.flatMap(({ name }) => this.recordings.paths.pathOf(name) ?? []);
    return [this.path, ...this.shots.inputs, ...audio, ...this.models.map(({ path }) => path)];
  }

  /** The diagnostics so far, as a report lists them. */
  problems(): Report['problems'] {
    const named = this.diagnostics.locatedIn(this.text, this.shots.texts).map((diagnostic) => {
      return { ...diagnostic, file: diagnostic.file === undefined ? this.path : this.shots.nameOf(diagnostic.file) };
    });
    // One file is read twice if its `src` is spelt in two ways.
    const byPlace = named.map((each) => [[each.file, each.path, each.line, each.message].join(), each] as const);
    return [...new Map(byPlace).values()];
  }

  /** The report of a command that stops because of errors. `verb` is a past participle, such as "rendered". */
  failureReport(verb: string): Report {
    return { ok: false, problems: this.problems(), closingLine: `${this.path} was not ${verb}.` };
  }

  /** Loads audio files, and reports the diagnostics of each one at its first use in the document. */
  async load(sources: readonly string[]): Promise<void> {
    const wanted = new Set(sources);
    const references = this.sources.filter(({ name }) => wanted.has(name));
    for (const [index, source] of references.entries()) {
      for (const { severity, code, message } of await this.recordings.load(source, index / references.length)) {
        const isAllowed = code === 'remote-audio' && this.flags.allowsRemoteAudio;
        this.diagnostics.add(
          isAllowed ? 'warning' : severity,
          code,
          invalidValue(source.path, source.written, message),
        );
      }
    }
  }

  /** Compiles the document, after loading the audio files that its times depend on. */
  async compile(languages: Pick<CompileOptions, 'language' | 'subtitleLanguage'>): Promise<Timeline | undefined> {
    const { document, files, trackTypes, animations, recordings } = this;
    if (!document) return undefined;
    const needed = filesToMeasure(files, languages.language);
    await this.load(needed);
    const lengths = [...needed, ...recordings.loadedSources].map((src) => [src, recordings.secondsOf(src)] as const);
    const options = { ...languages, trackTypes, animations, audioLengths: Object.fromEntries(lengths) };
    const { shots } = this.recovery!;
    const recovery = new ErrorRecovery(document, shots, this.recovery);
    const timeline = recovery.attempt((input, documents) =>
      documents === shots
        ? compileValid(document, options, (src) => src, [...files])
        : compileValid(validateDocument(input, trackTypes), { ...options, documents }, (src) => src),
    );
    this.#addErrors(recovery.problems);
    for (const { code, message, file, path: place } of timeline?.warnings ?? []) {
      const severity = code === 'endless-loop' && this.flags.refusesEndlessLoops ? 'error' : 'warning';
      const warning = { severity, code, message, file, path: place.length > 0 ? place : ['language'] } as const;
      if (!recovery.mayHaveCaused(warning)) this.diagnostics.add(severity, code, warning);
    }
    return timeline;
  }

  async #open(): Promise<this> {
    this.files = (await this.#parse()) ?? [];
    const document = (this.document = this.files[0]?.document);
    if (!document) return this;
    const seen = new Set<string>();
    this.sources = sourcesIn(this.files).filter(
      ({ name, path }) => !this.recovery!.isPatched(path) && !seen.has(name) && seen.add(name),
    );
    await this.#readModels(document);
    this.animations = await measureAnimations(this, this.flags.fromGame ?? [], this.diagnostics);
    return this;
  }

  async #parse(): Promise<DocumentFile[] | undefined> {
    try {
      if (NOT_A_DOCUMENT.test(this.text)) {
        const message =
          'This is no document, which starts with {. To make one of audio, subtitles or markers, use twopop import.';
        throw new DocumentError([{ ...errorAt([], message), line: 1, column: 1 }]);
      }
      const { trackTypes } = this;
      const parsed = await parseDocument(this.text, this.path);
      this.recovery = new ErrorRecovery(parsed, await this.shots.load(parsed));
      const files = this.recovery.attempt((input, documents) =>
        gatherShots(validateDocument(input, trackTypes), { documents, trackTypes }),
      );
      this.#addErrors(this.recovery.problems);
      return files;
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      this.#addErrors(error.problems);
      return undefined;
    }
  }

  /** Adds the errors that keep the document from compiling. */
  #addErrors(errors: readonly Diagnostic[]): void {
    for (const error of errors)
      this.diagnostics.add('error', this.shots.isAboutMissingShot(error) ? 'missing-shot' : 'invalid', error);
  }

  /**
   * Reads the scene and the `--animations` files. A missing file throws if a flag names it, and is only a warning if
   * the document names it.
   */
  async #readModels({ scene: src }: CinematicDocument): Promise<void> {
    const { flags } = this;
    const path = flags.scene ?? (src === undefined ? undefined : this.recordings.paths.pathOf(src));
    if (path !== undefined && (flags.scene !== undefined || isFile(path))) this.scene = await readGltfFile(path);
    else if (path !== undefined) {
      const fix = `There is no ${displayPath(path)}. Check the path, which is relative to the document.`;
      this.diagnostics.add('warning', 'missing-scene', invalidValue(['scene'], src, fix));
    }
    const others = new Map(flags.animations?.map((other) => [resolve(other), other]));
    if (this.scene) others.delete(resolve(this.scene.path));
    this.models = [this.scene ?? [], await Promise.all([...others.values()].map(readGltfFile))].flat();
  }
}
