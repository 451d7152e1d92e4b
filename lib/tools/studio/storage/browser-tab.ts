import { get, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { database, readDraft, replaceDraft } from './indexed-db.js';
import { readLocal, writeLocal } from './local-storage.js';
import { newId, type Unsent, unsentSchema } from './revision.js';

/**
 * This page's link to the other pages of this browser that have the same document open, and to their shared storage. A
 * method rejects if the browser allows no storage. Each open page holds a Web Lock, which the browser releases even
 * after a crash. A page outside a secure context has no locks.
 */
export class BrowserTab {
  /** The id of this page. */
  readonly page = newId();
  readonly #lockPrefix: string;
  /** The start of the key of each page's unsent edits. The 1 is the version of their format. */
  readonly #unsentPrefix: string;
  readonly #channel: BroadcastChannel;
  readonly #locks = navigator.locks as LockManager | undefined;
  readonly #isLocked: Promise<void>;
  #release = (): void => undefined;
  #hasLeft = false;
  #unsent: Unsent | undefined;

  /** `id` is the id of the document. */
  constructor(readonly id: string) {
    this.#lockPrefix = `twopop-studio ${id} `;
    this.#unsentPrefix = `unsent-1 ${id} `;
    this.#channel = new BroadcastChannel(this.#lockPrefix);
    const isReleased = new Promise<void>((resolve) => (this.#release = resolve));
    this.#isLocked = new Promise((resolve) => {
      const request = this.#locks?.request(this.#lockPrefix + this.page, () => (resolve(), isReleased));
      Promise.resolve(request).then(resolve, () => resolve());
    });
  }

  /**
   * Reads the draft once this page has its lock. A page reads the draft before it stores any edits, so other pages
   * never mistake those edits for a closed page's.
   */
  readDraft(): Promise<string | undefined> {
    return this.#isLocked.then(() => readDraft(this.id));
  }

  replaceDraft(old: string | undefined, draft: string): Promise<boolean> {
    return replaceDraft(this.id, old, draft);
  }

  /** Stores a page's unsent edits. Passing undefined removes them. */
  async writeUnsent(page: string, unsent: Unsent | undefined): Promise<void> {
    if (page === this.page) this.#unsent = unsent;
    if (this.#hasLeft || !unsent) this.#writeLocally(page, unsent);
    await database()('readwrite', (store) => {
      if (unsent) store.put(unsent, this.#unsentPrefix + page);
      else store.delete(this.#unsentPrefix + page);
      // Without an explicit commit, the transaction of a closing page would be lost.
      store.transaction.commit();
      return promisifyRequest(store.transaction);
    });
  }

  /** The unsent edits of pages that were closed or reloaded, or that crashed, by the ids of those pages. */
  async readAbandoned(): Promise<ReadonlyMap<string, Unsent>> {
    const prefix = this.#unsentPrefix;
    const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
    const keys = await database()('readonly', (store) => promisifyRequest(store.getAllKeys(range)));
    const pages = keys.map((key) => (key as string).slice(prefix.length)).filter((page) => page !== this.page);
    const open = pages.length > 0 ? await this.otherPages() : [];
    const abandoned = new Map<string, Unsent>();
    for (const page of pages.filter((each) => !open.includes(each))) {
      const unsent = await get<unknown>(prefix + page, database());
      if (v.is(unsentSchema, unsent)) abandoned.set(page, unsent);
    }
    return new Map([...abandoned, ...readLocal(`twopop-${prefix}`, unsentSchema)].filter(([id]) => id !== this.page));
  }

  /** The ids of the other open pages. */
  async otherPages(): Promise<string[]> {
    const { held = [] } = (await this.#locks?.query()) ?? {};
    const names = held.map(({ name = '' }) => name).filter((name) => name.startsWith(this.#lockPrefix));
    return names.map((name) => name.slice(this.#lockPrefix.length)).filter((page) => page !== this.page);
  }

  /** Calls the listener of each other page. */
  announce(): void {
    this.#channel.postMessage(null);
  }

  listen(listener: () => void): void {
    this.#channel.addEventListener('message', listener);
  }

  /**
   * Marks this page as closed, and releases its lock. The browser would release the lock too, but maybe only after the
   * reloaded page has checked which pages are open.
   */
  leave(): void {
    this.#hasLeft = true;
    this.#writeLocally(this.page, this.#unsent);
    this.#release();
  }

  close(): void {
    this.#channel.close();
    this.#release();
  }

  /** Writes unsent edits to `localStorage`, because a browser may drop an IndexedDB write during a page's unload. */
  #writeLocally(page: string, unsent: Unsent | undefined): void {
    writeLocal(`twopop-${this.#unsentPrefix}${page}`, unsent);
  }
}
