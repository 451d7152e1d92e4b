import { readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { MOST_TEXT_BYTES } from '../../../compiler/index.js';
import { type DecodedText, decodeText } from '../../../formats/index.js';
import type { FileState, SaveRequest } from '../../studio/storage/server-protocol.js';
import { Failure, tryOrFail } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import { isSecret } from '../files/secret-files.js';
import { versionTagOf } from '../http-server.js';
import type { ConfinedFolder } from './confined-folder.js';
import { digest, SharedDraft } from './shared-draft.js';

/** The request for a save or a draft holds two texts, each with its quotes escaped. */
export const MOST_BODY_BYTES = 4 * MOST_TEXT_BYTES;
export const TOO_LARGE_TO_SAVE = 'The document is larger than one may be. Split the cinematic.';

class Outdated extends Error {}

interface Content extends Pick<DecodedText, 'encodeJson'> {
  readonly state: FileState;
}

/**
 * A document on disk and its draft (the unsaved edits). Their paths are checked at each use, because either file could
 * be replaced by a link that leads out of the folder.
 */
export class DocumentFile {
  readonly id: string;
  readonly draft: SharedDraft;
  /** The last result of `read`. Pages poll several times a second, and mostly the file has not changed. */
  #last: { readonly bytes: Buffer; readonly content: Content } | undefined;

  constructor(
    readonly folder: ConfinedFolder,
    readonly path: string,
    /** Gives the checked path of the draft. */
    draftPath: (id: string) => string,
  ) {
    this.id = digest(path);
    this.draft = new SharedDraft({
      read: () => readIfThere(draftPath(this.id), MOST_BODY_BYTES),
      write: async (draft) => {
        if (draft) await new OutputFiles([draftPath(this.id)], []).writeAll([draft]);
        else rmSync(draftPath(this.id), { force: true });
      },
    });
  }

  async read(): Promise<FileState> {
    return (await this.#contentOf(this.#bytes())).state;
  }

  /**
   * Writes `text` atomically, in the file's own encoding. `base` is the text that the page expects on disk. If the file
   * holds anything else, nothing is written.
   */
  async save({ base, text }: SaveRequest): Promise<{ readonly isSaved: boolean; readonly state: FileState }> {
    const old = this.#bytes();
    const { state, encodeJson } = await this.#contentOf(old);
    const holds = (other: string | null): boolean =>
      other === state.text || (other !== null && old?.equals(encodeJson(other)) === true);
    if (holds(text) || !holds(base)) return { isSaved: holds(text), state };
    const bytes = Buffer.from(encodeJson(text));
    if (bytes.length > MOST_TEXT_BYTES) throw new Failure(TOO_LARGE_TO_SAVE);
    try {
      await new OutputFiles([this.folder.confine(this.path)], []).writeAll([bytes], () => {
        const now = this.#bytes();
        if ((now ? digest(now) : '') !== state.tag) throw new Outdated();
      });
      return { isSaved: true, state: (await this.#contentOf(bytes)).state };
    } catch (error) {
      if (error instanceof Outdated) return { isSaved: false, state: await this.read() };
      throw error;
    }
  }

  /**
   * Tells which version of an audio file is on disk, and how long ago it changed. `urlPath` and `documentUrl` are the
   * paths of URLs. It throws or gives undefined for a file that is missing, hidden or outside the folder.
   */
  versionOf(urlPath: string, documentUrl: string): { readonly tag: string; readonly ageMs: number } | undefined {
    const relative = decodeURIComponent(posix.relative(posix.dirname(documentUrl), urlPath));
    const path = this.folder.confine(join(dirname(this.path), relative));
    if (!this.folder.holdsVisibly(path) || isSecret(path)) return undefined;
    const stats = statSync(path);
    return { tag: versionTagOf(stats), ageMs: Date.now() - stats.ctimeMs };
  }

  #bytes(): Buffer | undefined {
    return readIfThere(this.folder.confine(this.path), MOST_TEXT_BYTES);
  }

  async #contentOf(bytes: Buffer | undefined): Promise<Content> {
    if (!bytes) return { state: { id: this.id, text: null, tag: '' }, encodeJson: (json) => Buffer.from(json) };
    if (this.#last?.bytes.equals(bytes)) return this.#last.content;
    const { text, encodeJson } = await decodeText(bytes);
    this.#last = { bytes, content: { state: { id: this.id, text, tag: digest(bytes) }, encodeJson } };
    return this.#last.content;
  }
}

function readIfThere(path: string, mostBytes: number): Buffer | undefined {
  return tryOrFail(`${basename(path)} cannot be read`, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is a folder, a device or a pipe. Name a file');
    if (stats && stats.size > mostBytes) throw new Error('it is too large for a document. Check the name');
    return stats && readFileSync(path);
  });
}
