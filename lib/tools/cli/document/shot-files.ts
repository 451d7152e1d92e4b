import { type Fields, loadShots, parseDocument } from '../../../compiler/index.js';
import { type Diagnostic, DocumentError, reasonOf } from '../../../core/index.js';
import { decodeText } from '../../../formats/index.js';
import { Failure } from '../failure.js';
import { isFile, readWhole } from '../files/input-file.js';
import { displayPath, type SourcePaths } from '../files/resolve-src.js';
import { isSecret } from '../files/secret-files.js';

/** Reads the shots of a document from the disk. Each is known by its `src` from the main document. */
export class ShotFiles {
  /** The text of each shot that could be read. */
  readonly texts = new Map<string, string>();
  /** Why each of the other shots could not be read. */
  readonly #failures = new Set<string | undefined>();

  constructor(private readonly paths: SourcePaths) {}

  /** The paths of the shots that were read. */
  get inputs(): string[] {
    return [...this.texts.keys()].flatMap((src) => this.paths.pathOf(src) ?? []);
  }

  /** Reads the shots at every depth, for the compiler's option `documents`. */
  load(document: unknown): Promise<Fields> {
    // One file is read at a time, because a document may name more files than a process may have open.
    let queue: Promise<unknown> = Promise.resolve();
    return loadShots(document, (src) => {
      const shot = queue.then(() => this.#read(src));
      queue = shot.catch((cause: unknown) => cause instanceof DocumentError || this.#failures.add(reasonOf(cause)));
      return shot;
    });
  }

  /** Whether an error of the compiler is about a shot that could not be read. */
  isAboutMissingShot({ fix }: Diagnostic): boolean {
    return this.#failures.has(fix);
  }

  /** The shot's file as a report names it. */
  nameOf(src: string): string {
    const path = this.paths.pathOf(src);
    return path === undefined ? src.replace(/,.*/s, ',…') : displayPath(path);
  }

  async #read(src: string): Promise<unknown> {
    const { text } = await decodeText(await this.#readBytes(src));
    this.texts.set(src, text);
    return parseDocument(text, src);
  }

  async #readBytes(src: string): Promise<Uint8Array> {
    if (/^data:/i.test(src)) return new Uint8Array(await (await fetch(src)).arrayBuffer());
    const path = this.paths.pathOf(src);
    if (path === undefined) throw new Failure('The command reads only files on this disk. Give a path to a copy.');
    if (!isFile(path)) throw new Failure(this.paths.explainAbsence(src, path, 'shot'));
    // A syntax error would quote a part of the file.
    if (isSecret(path)) throw new Failure('A file of this kind may hold secrets, so it is not read. Name a document.');
    return readWhole(path);
  }
}
