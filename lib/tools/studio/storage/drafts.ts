import { signal } from '@preact/signals';
import { reasonOf } from '../../../core/index.js';
import { Source } from '../text/source.js';
import type { Browser } from './browser.js';
import { parseDraft, printDraft, VERSION_1_SERIES } from './draft.js';
import type { Revision } from './revision.js';
import type { Store, StoreState } from './store.js';

/** The shared state and the file, as they were found together. */
export interface Found extends Omit<StoreState, 'draft'> {
  readonly draft: Revision | undefined;
}

/** A stored text, and what it was read as. */
interface Parsed {
  readonly text: string | undefined;
  readonly draft: Revision | undefined;
}

const NOTHING: Parsed = { text: undefined, draft: undefined };
const NEWER = 'It is from a newer twopop. Update the package to get it back.';

/**
 * The places where the shared state is stored. The server's copy is the authority, and the browser has a backup of it.
 * With no server, the browser's copy is the authority. A draft that cannot be opened is left as it is, and the next
 * place takes over. The last one is this page's memory.
 */
export class Drafts {
  /** Why a draft that was found cannot be opened. */
  readonly obstacle = signal<string | undefined>(undefined);
  #usesServer: boolean;
  #usesBrowser = true;
  #latest = NOTHING;
  #backup = NOTHING;

  constructor(
    private readonly store: Store,
    private readonly browser: Browser,
  ) {
    this.#usesServer = store.replaceDraft !== undefined;
  }

  /** It rejects if the server does not answer. */
  async read(): Promise<Found> {
    // The file is read last. Otherwise it could be older than the draft, and be taken for a change.
    if (!this.#usesServer) await this.readBackup();
    const state = await this.store.read(this.browser.page);
    if (!this.#usesServer) return { ...state, draft: this.#backup.draft, isStored: this.#usesBrowser };
    const parsed = this.#parse(state.draft, this.#latest);
    if (parsed) return { ...state, draft: (this.#latest = parsed).draft };
    this.#usesServer = false;
    return this.read();
  }

  /** Replaces the draft that was last read. It gives false if another page has done so first. */
  async replace(revision: Revision): Promise<boolean> {
    const next = { text: printDraft(revision), draft: revision };
    if (!(await (this.#usesServer ? this.store.replaceDraft!(next.text) : this.#replaceInBrowser(next)))) return false;
    this.#latest = next;
    this.browser.announce();
    return true;
  }

  async readBackup(): Promise<Revision | undefined> {
    if (this.#usesBrowser) {
      const parsed = await this.browser.readDraft().then(
        (text) => this.#parse(text, this.#backup),
        () => undefined,
      );
      this.#usesBrowser = parsed !== undefined;
      this.#backup = parsed ?? this.#backup;
    }
    return this.#backup.draft;
  }

  /** Copies the server's draft into the browser. It gives whether the browser has that revision or a later one. */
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
      if (this.#usesBrowser && !(await this.browser.replaceDraft(this.#backup.text, next.text!))) return false;
    } catch {
      this.#usesBrowser = false;
    }
    this.#backup = next;
    return true;
  }

  /** Gives undefined for a draft that cannot be opened. `known` is what the same place held before. */
  #parse(text: string | undefined, known: Parsed): Parsed | undefined {
    const same = [known, this.#latest].find((parsed) => parsed.text === text);
    if (same) return same;
    try {
      const draft = parseDraft(text ?? '');
      if (draft === 'newer') throw new Error(NEWER);
      // A later revision of a known series was written by a page that had its text open.
      const isTrusted = draft?.series === known.draft?.series && draft?.series !== VERSION_1_SERIES;
      if (draft && !isTrusted) Source.open(draft.text, this.store.name);
      return { text, draft };
    } catch (error) {
      this.obstacle.value = reasonOf(error);
      return undefined;
    }
  }
}
