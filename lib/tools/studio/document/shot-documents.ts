import { Subject } from 'rxjs';
import { type Fields, MOST_SHOT_FILES, parseDocument, shotClipsOf, srcFrom, textAt } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';
import { decodeText } from '../../../formats/index.js';
import { type AskServer, FileVersions, isMissing } from '../sound/file-version.js';
import { FileWatcher } from '../sound/file-watcher.js';

interface ShotFile {
  /** The parsed text, or the error that says why there is none. */
  readonly document: unknown;
  readonly text?: string;
}

const TIMEOUT_MS = 20_000;

/** Takes the place of a shot that has not arrived yet. The studio does not list it as an error. */
export const STILL_LOADING = /* @__PURE__ */ new Error('The shot is still loading.');

/** Loads the shots of the edited document, and loads each again when it changes on the server. */
export class ShotDocuments {
  /** Emits when a shot has loaded, changed or failed. */
  readonly loaded$ = new Subject<void>();

  /** By address. */
  readonly #files = new Map<string, ShotFile>();
  readonly #loading = new Set<Promise<unknown>>();
  readonly #watcher: FileWatcher;

  constructor(
    /** Turns a `src` from the main document into the address that it is loaded from. */
    private readonly address: (src: string) => string,
    /** The game's option `documents`. These shots are not fetched. */
    private readonly given: Fields = {},
    askServer?: AskServer,
  ) {
    this.#watcher = new FileWatcher(new FileVersions(askServer), (file, needsWhole) => this.#load(file, needsWhole));
  }

  /** The compiler's option `documents` for a document, as far as it is known. Starts to load the other shots. */
  documentsFor(main: Fields): Fields {
    const documents = new Map<string | undefined, unknown>([[undefined, main]]);
    for (const [parent, document] of documents) {
      for (const { src: written } of shotClipsOf(document)) {
        const src = srcFrom(parent, written);
        if (documents.has(src) || documents.size > MOST_SHOT_FILES + 1) continue;
        const key = [src, written].find((each) => Object.hasOwn(this.given, each));
        documents.set(src, key === undefined ? this.#get(this.address(src)).document : this.given[key]);
      }
    }
    documents.delete(undefined);
    return Object.fromEntries(documents) as Fields;
  }

  /** The text of a shot, by its `src` from the main document. */
  textOf(src: string): string | undefined {
    return this.#files.get(this.address(src))?.text;
  }

  /** Resolves when the shots of a document have loaded or failed, at every depth. */
  async settled(main: Fields): Promise<void> {
    for (this.documentsFor(main); this.#loading.size > 0; this.documentsFor(main)) await Promise.all(this.#loading);
  }

  /** Watches the shots of this document, and no others. */
  watch(main: Fields): void {
    const addresses = Object.keys(this.documentsFor(main)).map(this.address);
    if (this.#files.size > 0) this.#watcher.watch(() => addresses.filter((address) => this.#files.has(address)));
  }

  dispose(): void {
    this.#watcher.dispose();
  }

  #get(address: string): ShotFile {
    if (!this.#files.has(address)) {
      this.#files.set(address, { document: STILL_LOADING });
      this.#watcher.add(address, { wasLoadedEarlier: false });
      const loading: Promise<unknown> = this.#load(address, false).finally(() => this.#loading.delete(loading));
      this.#loading.add(loading);
    }
    return this.#files.get(address)!;
  }

  /** With `needsWhole`, this ignores a text that does not parse, because its file may be half written. */
  async #load(address: string, needsWhole: boolean): Promise<boolean> {
    let text: string | undefined;
    let document: unknown;
    try {
      text = await fetchShot(address);
      if (text === this.#files.get(address)!.text) return true;
      document = await parseDocument(text, address);
    } catch (cause) {
      if (needsWhole) return false;
      document = cause;
    }
    this.#files.set(address, { document, text });
    this.loaded$.next();
    return true;
  }
}

async function fetchShot(address: string): Promise<string> {
  const request = { cache: 'no-store', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const response = await fetch(address, request).catch((cause: unknown) => {
    throw new Error(`The shot cannot be fetched: ${reasonOf(cause)}. Check that it is served.`, { cause });
  });
  if (isMissing(response)) throw new Error('The shot is missing. Check the path, which is relative to the document.');
  if (response.ok) return (await decodeText(new Uint8Array(await response.arrayBuffer()))).text;
  // The studio's own server says why it refuses a file.
  const reason = textAt(await response.json().catch(() => undefined), 'error');
  throw new Error(reason ?? `The server answered ${response.status} for the shot. Check that it is served.`);
}
