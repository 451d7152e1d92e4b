import * as v from 'valibot';
import { secondsOf } from '../audio/stream.js';
import { decodeText } from '../files/decode-text.js';
import { locateProblems } from '../files/json-places.js';
import { parseDocument } from '../files/json-text.js';
import { MIXED_DOWN } from '../formats/audio/sound.js';
import { type CompileOptions, compileValid } from '../timeline/compile.js';
import { DocumentError, type Problem, problem } from '../timeline/document-error.js';
import { filesToMeasure } from '../timeline/files-to-measure.js';
import { MOST_PROBLEMS } from '../timeline/limits.js';
import { BUILT_IN_TRACKS, type CinematicDocument } from '../timeline/schema.js';
import { suggest } from '../timeline/suggest.js';
import type { Timeline } from '../timeline/timeline.js';
import type { TrackType } from '../timeline/track-type.js';
import { validateDocument } from '../timeline/validate.js';
import { animationsIn, type Mention, sourcesIn } from './document-parts.js';
import { type Finding, finding, type Report, reported, type Reported, type Severity } from './findings.js';
import { isFile, readWhole } from './input-file.js';
import { readModel } from './model.js';
import type { Progress } from './progress.js';
import { Recordings } from './recordings.js';
import { Salvage } from '../files/salvage.js';
import { shown, SourcePaths } from './source-path.js';

const STRAY_PERCENT = /%(?![\da-f]{2})/i;
/** The parser has better advice for what starts as JSON, a comment or Markdown does. */
const NO_DOCUMENT = /^\s*[^\s{[/`]/;

/** The flags of every command that reads a document. */
export interface DocumentFlags {
  readonly root?: string;
  readonly ownTrack?: readonly string[];
  readonly animations?: readonly string[];
  readonly scene?: string;
  readonly language?: string;
}

/** A document on disk with its audio. It gathers whatever is wrong with them, and goes on as far as it can. */
export class Cinematic {
  /** With stand-ins for its faults. Undefined if nothing can be made of it. */
  document: CinematicDocument | undefined;
  /** Every `src` that is really written in it. */
  sources: readonly Mention[] = [];

  /** Stand-ins for the game's own. */
  readonly trackTypes: TrackType[];

  readonly #findings = new Map<string, Finding>();
  readonly #animationLengths = new Map<string, number>();
  readonly #audioLengths = new Map<string, number>();
  #salvage: Salvage | undefined;

  private constructor(
    readonly path: string,
    readonly text: string,
    private readonly flags: DocumentFlags,
    readonly paths: SourcePaths,
    readonly recordings: Recordings,
  ) {
    this.trackTypes = [...new Set(flags.ownTrack)]
      .filter((type) => !BUILT_IN_TRACKS.some((builtIn) => builtIn.type === type))
      .map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));
  }

  /** Lends the document at a path, whose `text` may have been read already. */
  static async use<Result>(
    { path, text }: { readonly path: string; readonly text?: string },
    flags: DocumentFlags,
    progress: Progress,
    work: (cinematic: Cinematic) => Promise<Result>,
  ): Promise<Result> {
    const content = text ?? decodeText(await readWhole(path));
    const paths = new SourcePaths(path, flags.root);
    const recordings = new Recordings(paths, progress);
    try {
      return await work(await new Cinematic(path, content, flags, paths, recordings).#read());
    } finally {
      recordings.close();
    }
  }

  /** Another text in its place. The two share their recordings, so none is decoded twice. */
  revised(text: string): Promise<Cinematic> {
    return new Cinematic(this.path, text, this.flags, this.paths, this.recordings).#read();
  }

  /** The files that no output may replace. */
  get inputs(): string[] {
    const sources = [...new Set(this.sources.map(({ name }) => name))].flatMap((src) => this.paths.pathOf(src) ?? []);
    return [this.path, ...sources, ...this.#models];
  }

  /** The path of the glTF file that it plays on, if that is on this disk. */
  get scene(): string | undefined {
    const src = this.document?.scene;
    return this.flags.scene ?? (src === undefined ? undefined : this.paths.pathOf(src));
  }

  /** The length of each animation clip; 0 where that is unknown. */
  get animations(): { name: string; duration: number }[] {
    return [...this.#animationLengths].map(([name, duration]) => ({ name, duration }));
  }

  get #models(): string[] {
    const { scene, flags } = this;
    return [
      ...(scene !== undefined && (flags.scene !== undefined || isFile(scene)) ? [scene] : []),
      ...(flags.animations ?? []),
    ];
  }

  get hasErrors(): boolean {
    return [...this.#findings.values()].some(({ severity }) => severity === 'error');
  }

  /** One that has been found already, as in another language, is not repeated. */
  add(found: Finding): void {
    if (this.#findings.size < MOST_PROBLEMS || (found.severity === 'error' && this.#findings.size < 2 * MOST_PROBLEMS))
      this.#findings.set(`${found.path.join()} ${found.message}`, found);
  }

  /** All that has been found, in the order of the file. */
  problems(): Reported[] {
    const findings = [...this.#findings.values()];
    const placed = findings.filter(({ line }) => line !== undefined);
    const others = locateProblems(
      findings.filter(({ line }) => line === undefined),
      this.text,
    );
    return [...placed, ...others]
      .sort((a, b) => a.line! - b.line! || a.column! - b.column!)
      .map((found) => reported(found, this.path));
  }

  /** The report of a command that cannot go on. */
  refusal(work: string): Report {
    return { ok: false, problems: this.problems(), verdict: `${this.path} was not ${work}.` };
  }

  /** Loads some of its files, and reports on each where it is first named. `ifRemote` is for one on another host. */
  async load(wanted: Iterable<string>, ifRemote: Severity = 'error'): Promise<void> {
    const fresh = new Set([...wanted].filter((src) => !this.#audioLengths.has(src)));
    const total = fresh.size;
    for (const { name: src, path } of this.sources) {
      if (!fresh.delete(src)) continue;
      const recording = await this.recordings.load(src, 1 - (fresh.size + 1) / total);
      this.#audioLengths.set(src, 'file' in recording ? secondsOf(recording.file) : 0);
      const report = (severity: Severity, code: string, text: string): void =>
        this.add({ ...problem(path, src, text), severity, code });
      if (STRAY_PERCENT.test(src) && 'file' in recording)
        report('warning', 'bad-address', 'A "src" is a URL, and many servers refuse this one. Write %25 for the %.');
      if ('fault' in recording)
        report(recording.fault === 'remote-audio' ? ifRemote : 'error', recording.fault, recording.reason);
      else
        for (const { message } of recording.remarks)
          report(message.endsWith(MIXED_DOWN) ? 'note' : 'warning', 'audio-file', message);
    }
    // What is left is a stand-in.
    for (const src of fresh) this.#audioLengths.set(src, 0);
  }

  /** Compiles it for some languages, loading the files that its times depend on. */
  async compile(
    languages: Pick<CompileOptions, 'language' | 'subtitleLanguage'>,
    ifRemote: Severity = 'error',
  ): Promise<Timeline | undefined> {
    if (!this.document) return undefined;
    await this.load(filesToMeasure(this.document, languages.language), ifRemote);
    const options = {
      ...languages,
      trackTypes: this.trackTypes,
      audioLengths: Object.fromEntries(this.#audioLengths),
      animations: this.animations,
    };
    const salvage = new Salvage(this.document, this.#salvage);
    const timeline = salvage.attempt((input) =>
      compileValid(
        input === this.document ? this.document! : validateDocument(input, this.trackTypes),
        options,
        (src) => src,
      ),
    );
    this.#addFaults(salvage.problems);
    for (const warning of timeline?.warnings ?? []) {
      const path = timeline!.warningPaths.get(warning) ?? ['language'];
      if (!salvage.isNearPatch(path)) this.add(finding('warning', warning.code, path, warning.message));
    }
    return timeline;
  }

  async #read(): Promise<this> {
    await this.#validate();
    await this.#measureAnimations();
    return this;
  }

  async #validate(): Promise<void> {
    if (NO_DOCUMENT.test(this.text)) {
      const message =
        'This is no document, which starts with {. To make one of audio, subtitles or markers, use twopop import.';
      this.#addFaults([{ path: [], message, line: 1, column: 1 }]);
      return;
    }
    try {
      this.#salvage = new Salvage(await parseDocument(this.text, this.path));
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      this.#addFaults(error.problems);
      return;
    }
    const salvage = this.#salvage;
    this.document = salvage.attempt((input) => validateDocument(input, this.trackTypes));
    this.#addFaults(salvage.problems);
    if (this.document) this.sources = sourcesIn(this.document).filter(({ path }) => !salvage.isPatched(path));
  }

  /** A game gives these from its model, so to lack them is no fault of the document's. */
  async #measureAnimations(): Promise<void> {
    const lengths = this.#animationLengths;
    const models = this.#models;
    const { scene } = this;
    if (scene !== undefined && !models.includes(scene)) {
      const fix = `There is no ${shown(scene)}. Check the path, which is relative to the document.`;
      this.add({ ...problem(['scene'], this.document!.scene, fix), severity: 'warning', code: 'missing-scene' });
    }
    for (const model of models) for (const [name, length] of (await readModel(model)).clips) lengths.set(name, length);
    const known = new Set(lengths.keys());
    for (const { name, path, isOpenEnded } of this.document ? animationsIn(this.document) : []) {
      if (known.has(name)) continue;
      lengths.set(name, 0);
      if (models.length > 0) {
        const fix = `Neither the scene nor any model given with --animations has this clip.${suggest(name, known)}`;
        this.add({ ...problem(path, name, fix), severity: 'warning', code: 'missing-target' });
      } else if (isOpenEnded && this.document!.duration === undefined) {
        const fix = `Its length is unknown, and the timeline's is taken without it. Give the model with --animations, or the document a "duration".`;
        this.add({ ...problem(path, name, fix), severity: 'note', code: 'unmeasured-animation' });
      }
    }
  }

  #addFaults(problems: readonly Problem[]): void {
    for (const fault of problems) this.add({ ...fault, severity: 'error', code: 'invalid' });
  }
}
