import type { BrowserTab } from './browser-tab.js';
import { parseDraft, printDraft, VERSION_1_SERIES } from './draft-format.js';
import { tryToOpen } from './open-document.js';
import type { Revision } from './revision.js';
import type { Store, StoreState } from './file-store.js';

/** The shared state and the file, read together. */
export interface StoredState extends Omit<StoreState, 'draft'> {
  readonly draft: Revision | undefined;
}

/** The text of a draft, and the revision in it. */
interface Parsed {
  readonly text?: string;
  readonly draft?: Revision;
}

const NEWER = 'It is from a newer twopop. Update the package to get it back.';

/**
 * Reads and writes the draft, which is the stored copy of the latest revision. The server's copy is the main one, and
 * the browser keeps a backup. With no server, the browser's copy is the main one. A draft that cannot be opened is left
 * untouched, and the next place is used instead: the server, then the browser, then this page's memory.
 */
export class DraftStorage {
  /** Why a stored draft cannot be opened. */
  openError: string | undefined;
  #usesServer: boolean;
  #usesBrowser = true;
  #latest: Parsed = {};
  #backup: Parsed = {};

  constructor(
    private readonly store: Store,
    private readonly tab: BrowserTab,
  ) {
    this.#usesServer = store.replaceDraft !== undefined;
  }

  /** Rejects if the server does not answer. */
  async read(): Promise<StoredState> {
    // The file is read last. Otherwise it could be older than the draft, and look like a change on disk.
    if (!this.#usesServer) await this.readBackup();
    const state = await this.store.read(this.tab.page);
    if (!this.#usesServer) return { ...state, draft: this.#backup.draft, isStored: this.#usesBrowser };
    const parsed = this.#parse(state.draft, this.#latest);
    if (parsed) return { ...state, draft: (this.#latest = parsed).draft };
    this.#usesServer = false;
    return this.read();
  }

  /** Replaces the draft that was last read. Returns false if another page has replaced it first. */
  async replace(revision: Revision): Promise<boolean> {
    const next = { text: printDraft(revision), draft: revision };
    if (!(await (this.#usesServer ? this.store.replaceDraft!(next.text) : this.#replaceInBrowser(next)))) return false;
    this.#latest = next;
    this.tab.announce();
    return true;
  }

  async readBackup(): Promise<Revision | undefined> {
    if (this.#usesBrowser) {
      const parsed = await this.tab.readDraft().then(
        (text) => this.#parse(text, this.#backup),
        () => undefined,
      );
      this.#usesBrowser = parsed !== undefined;
      this.#backup = parsed ?? this.#backup;
    }
    return this.#backup.draft;
  }

  /** Copies the server's draft into the browser. Returns whether the browser has that revision or a later one. */
  async backUp(): Promise<boolean> {
    const revision = this.#latest.draft!;
    while (this.#usesServer) {
      const old = await this.readBackup();
      if (old?.series === revision.series && old.number >= revision.number) break;
      if (await this.#replaceInBrowser(this.#latest)) break;
    }
    return this.#usesBrowser;
  }

  async #replaceInBrowser(next: Parsed): Promise<boolean> {
    try {
      if (this.#usesBrowser && !(await this.tab.replaceDraft(this.#backup.text, next.text!))) return false;
    } catch {
      this.#usesBrowser = false;
    }
    this.#backup = next;
    return true;
  }

  /** Parses a draft, or returns undefined if it cannot be opened. `known` is the last draft from the same storage. */
  #parse(text: string | undefined, known: Parsed): Parsed | undefined {
    const same = [known, this.#latest].find((parsed) => parsed.text === text);
    if (same) return same;
    const draft = parseDraft(text ?? '');
    if (draft === 'newer') return void (this.openError = NEWER);
    // A later revision of a known series needs no check, because the page that wrote it had its text open.
    const isTrusted = draft?.series === known.draft?.series && draft?.series !== VERSION_1_SERIES;
    const { error } = draft && !isTrusted ? tryToOpen(draft.text, this.store.name) : {};
    return error === undefined ? { text, draft } : void (this.openError = error);
  }
}
