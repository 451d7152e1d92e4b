import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText, decodeUtf8, decodeWith } from '../../files/decode-text.js';
import type { FileState, Save } from '../../studio/storage/protocol.js';
import { MOST_TEXT_BYTES } from '../../timeline/limits.js';
import { Failure, unreadable } from '../failure.js';
import { OutputFiles } from '../output-files.js';
import type { Folder } from './folder.js';

/** A save holds two texts, with their quotes escaped. */
export const MOST_BODY_BYTES = 4 * MOST_TEXT_BYTES;

class Outdated extends Error {}

/** A document on disk, and the draft of its unsaved work. Their paths are checked at each use, as a link may come between. */
export class DocumentFile {
  readonly id: string;

  constructor(
    readonly folder: Folder,
    readonly path: string,
    /** Gives the checked path of the draft. */
    private readonly draftPath: (id: string) => string,
  ) {
    this.id = digest(path);
  }

  read(): FileState {
    return this.#stateOf(this.#bytes());
  }

  /** Writes the whole text or nothing, in the encoding that the file has. `isSaved` is false if it does not hold `base`. */
  async save({ base, text }: Save): Promise<{ readonly isSaved: boolean; readonly state: FileState }> {
    const old = this.#bytes();
    const state = this.#stateOf(old);
    const holds = (other: string | null): boolean =>
      other === state.text || (other !== null && old?.equals(encodeLike(old, other)) === true);
    if (holds(text) || !holds(base)) return { isSaved: holds(text), state };
    const bytes = encodeLike(old, text);
    if (bytes.length > MOST_TEXT_BYTES)
      throw new Failure('The document is larger than one may be. Split the cinematic.');
    try {
      await new OutputFiles([this.folder.confine(this.path)], []).write(
        ([append]) => append!(bytes),
        () => {
          if (this.read().tag !== state.tag) throw new Outdated();
        },
      );
      return { isSaved: true, state: this.#stateOf(bytes) };
    } catch (error) {
      if (error instanceof Outdated) return { isSaved: false, state: this.read() };
      throw error;
    }
  }

  readDraft(): Buffer | undefined {
    return readIfThere(this.draftPath(this.id), MOST_BODY_BYTES);
  }

  async writeDraft(draft: Buffer | undefined): Promise<void> {
    const path = this.draftPath(this.id);
    if (draft) await new OutputFiles([path], []).write(([append]) => append!(draft));
    else rmSync(path, { force: true });
  }

  #bytes(): Buffer | undefined {
    return readIfThere(this.folder.confine(this.path), MOST_TEXT_BYTES);
  }

  #stateOf(bytes: Buffer | undefined): FileState {
    return { id: this.id, text: bytes ? decodeText(bytes) : null, tag: bytes ? digest(bytes) : '' };
  }
}

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

function readIfThere(path: string, mostBytes: number): Buffer | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is a folder, a device or a pipe. Name a file');
    if (stats && stats.size > mostBytes) throw new Error('it is too large for a document. Check the name');
    return stats && readFileSync(path);
  } catch (cause) {
    throw unreadable(basename(path), cause);
  }
}

/** In the encoding that {@link decodeText} takes `old` to have, so that no byte which an edit has left alone changes. */
function encodeLike(old: Buffer | undefined, text: string): Buffer {
  const [first, second] = old ?? [];
  const mark = first !== undefined && first >= 0xef ? '\uFEFF' : '';
  if (first === 0xff || (first !== 0 && second === 0)) return Buffer.from(mark + text, 'utf16le');
  if (first === 0xfe || first === 0) return Buffer.from(mark + text, 'utf16le').swap16();
  return old && decodeUtf8(old) === undefined ? inCodePage(text) : Buffer.from(mark + text);
}

/** What Windows-1252 lacks can only have been typed into a string, where JSON has an escape for it. */
function inCodePage(text: string): Buffer {
  const letters = decodeWith(
    new TextDecoder('windows-1252'),
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  const toByte = (letter: string): string =>
    letters.includes(letter)
      ? String.fromCharCode(letters.indexOf(letter))
      : `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(text.replace(/[\u0080-\uffff]/g, toByte), 'latin1');
}
