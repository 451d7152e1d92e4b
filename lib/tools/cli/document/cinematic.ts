import { resolve } from 'node:path';
import * as v from 'valibot';
import {
  BUILT_IN_TRACKS,
  type CinematicDocument,
  type CompileOptions,
  compileValid,
  filesToMeasure,
  Salvage,
  type TrackType,
  validateDocument,
} from '../../../compiler/index.js';
import { type AnimationSource, type DocumentPath, invalidValue, type Timeline } from '../../../core/index.js';
import { decodeText, MIXED_DOWN } from '../../../formats/index.js';
import type { ModelPaths } from '../check/outlines.js';
import { isFile, readWhole } from '../files/input-file.js';
import { shown, SourcePaths } from '../files/source-path.js';
import type { Progress } from '../progress.js';
import { type Report, reported, type Reported } from '../report.js';
import { measureAnimations } from './animations.js';
import { type Reference, sourcesIn } from './document-parts.js';
import { type Code, Findings, type Severity } from './findings.js';
import { type Recording, Recordings } from './recordings.js';
import { type Salvaged, salvageDocument } from './salvage-document.js';

const STRAY_PERCENT = /%(?![\da-f]{2})/i;

/** The flags of every command that reads a document. */
export interface DocumentFlags {
  readonly root?: string;
  readonly trackType?: readonly string[];
  readonly animations?: readonly string[];
  readonly scene?: string;
  readonly fromGame?: readonly string[];
  readonly language?: string;
}

/** A document on disk with its audio. It gathers whatever is wrong with them, and goes on as far as it can. */
export class Cinematic {
  readonly findings = new Findings();
  /** Stand-ins for the game's own. */
  readonly trackTypes: TrackType[];
  /** Every `src` that is really written in it. */
  sources: readonly Reference[] = [];
  animations: readonly AnimationSource[] = [];

  readonly #audioLengths = new Map<string, number>();
  #salvaged: Salvaged | undefined;

  private constructor(
    readonly path: string,
    readonly text: string,
    private readonly flags: DocumentFlags,
    readonly paths: SourcePaths,
    readonly recordings: Recordings,
  ) {
    this.trackTypes = [...new Set(flags.trackType)]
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

  /** With stand-ins for its faults. Undefined if nothing can be made of it. */
  get document(): CinematicDocument | undefined {
    return this.#salvaged?.document;
  }

  /** The files that no output may replace. */
  get inputs(): string[] {
    const sources = [...new Set(this.sources.map(({ name }) => name))].flatMap((src) => this.paths.pathOf(src) ?? []);
    const { scene, extras } = this.models;
    return [this.path, sources, scene ?? [], extras].flat();
  }

  /** The path of the glTF file that it plays on, if that is on this disk. */
  get scene(): string | undefined {
    const src = this.document?.scene;
    return this.flags.scene ?? (src === undefined ? undefined : this.paths.pathOf(src));
  }

  /** A scene that a flag names has to be there, and one that the document names need not. */
  get models(): ModelPaths {
    const { scene, flags } = this;
    const hasScene = scene !== undefined && (flags.scene !== undefined || isFile(scene));
    const extras = new Map(flags.animations?.map((path) => [resolve(path), path]));
    if (hasScene) extras.delete(resolve(scene));
    return { scene: hasScene ? scene : undefined, extras: [...extras.values()] };
  }

  /** Whether what is at a place may stand in for a fault, and not be what the file says. */
  isStandIn(path: DocumentPath): boolean {
    return this.#salvaged?.salvage.isPatched(path) ?? false;
  }

  /** All that has been found, in the order of the file. */
  problems(): Reported[] {
    return this.findings.placedIn(this.text).map((finding) => reported(finding, this.path));
  }

  /** The report of a command that cannot go on. */
  refusal(work: string): Report {
    return { ok: false, problems: this.problems(), closingLine: `${this.path} was not ${work}.` };
  }

  /** Loads some of its files, and reports on each where it is first named. `ifRemote` is for one on another host. */
  async load(wanted: Iterable<string>, ifRemote: Severity = 'error'): Promise<void> {
    const fresh = new Set([...wanted].filter((src) => !this.#audioLengths.has(src)));
    const total = fresh.size;
    for (const source of this.sources) {
      const { name: src } = source;
      if (!fresh.delete(src)) continue;
      this.#judge(source, await this.recordings.load(src, 1 - (fresh.size + 1) / total), ifRemote);
      this.#audioLengths.set(src, this.recordings.secondsOf(src));
    }
    // What is left is a stand-in.
    for (const src of fresh) this.#audioLengths.set(src, 0);
  }

  /** Compiles it for some languages, loading the files that its times depend on. */
  async compile(
    languages: Pick<CompileOptions, 'language' | 'subtitleLanguage'>,
    ifRemote: Severity = 'error',
  ): Promise<Timeline | undefined> {
    if (!this.#salvaged) return undefined;
    const { document, salvage: earlier } = this.#salvaged;
    await this.load(filesToMeasure(document, languages.language), ifRemote);
    const options = {
      ...languages,
      trackTypes: this.trackTypes,
      audioLengths: Object.fromEntries(this.#audioLengths),
      animations: this.animations,
    };
    const salvage = new Salvage(document, earlier);
    const timeline = salvage.attempt((input) =>
      compileValid(input === document ? document : validateDocument(input, this.trackTypes), options, (src) => src),
    );
    this.findings.addFaults(salvage.problems);
    for (const warning of timeline?.warnings ?? []) {
      const path = warning.path.length > 0 ? warning.path : ['language'];
      if (!salvage.isNearPatch(path)) this.findings.add('warning', warning.code, { path, message: warning.message });
    }
    return timeline;
  }

  async #read(): Promise<this> {
    const salvaged = await salvageDocument(this, this.trackTypes, this.findings);
    this.#salvaged = salvaged;
    if (salvaged) this.sources = sourcesIn(salvaged.document).filter(({ path }) => !salvaged.salvage.isPatched(path));

    const { document, scene, models } = this;
    if (scene !== undefined && models.scene === undefined) {
      const fix = `There is no ${shown(scene)}. Check the path, which is relative to the document.`;
      this.findings.add('warning', 'missing-scene', invalidValue(['scene'], document?.scene, fix));
    }
    if (document) this.animations = await measureAnimations(document, models, this.flags.fromGame ?? [], this.findings);
    return this;
  }

  #judge({ name: src, path }: Reference, recording: Recording, ifRemote: Severity): void {
    const add = (severity: Severity, code: Code, text: string): void =>
      this.findings.add(severity, code, invalidValue(path, src, text));
    if ('fault' in recording) {
      add(recording.fault === 'remote-audio' ? ifRemote : 'error', recording.fault, recording.reason);
      return;
    }
    if (STRAY_PERCENT.test(src))
      add('warning', 'bad-address', 'A "src" is a URL, and many servers refuse this one. Write %25 for the %.');
    for (const { message } of recording.remarks)
      add(message.endsWith(MIXED_DOWN) ? 'note' : 'warning', 'audio-file', message);
  }
}
