import { get, set } from 'idb-keyval';
import { browserShelf } from './drafts.js';
import type { Save } from './protocol.js';
import type { Store } from './store.js';

/** A file that the page cannot write. A save is a download, and a file that is added stays in the browser. */
export class DownloadStore implements Store {
  readonly isDirect = false;
  readonly drafts = [];
  readonly #files = new Map<string, File>();
  readonly #addresses = new Map<string, string>();

  private constructor(
    readonly id: string,
    readonly name: string,
    readonly opened: string,
  ) {}

  static async open(id: string, name: string, text: string): Promise<DownloadStore> {
    const store = new DownloadStore(id, name, text);
    const kept = await Promise.resolve()
      .then(() => get<Map<string, File>>(store.#key, browserShelf()))
      .catch(() => undefined); // the browser has no storage, which the first draft reports
    // One that the file itself names has been put in its place since.
    for (const [src, file] of kept ?? []) if (!text.includes(JSON.stringify(src))) store.#keep(src, file);
    return store;
  }

  poll(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  save({ text }: Save): Promise<undefined> {
    download(this.name, text);
    return Promise.resolve(undefined);
  }

  async add(file: File): Promise<string> {
    const name = file.name.replace(/[%#?:\\]/g, encodeURIComponent);
    const isTaken = (src: string): boolean => {
      const other = this.#files.get(src);
      return other
        ? other.size !== file.size || other.lastModified !== file.lastModified
        : this.opened.includes(JSON.stringify(src));
    };
    let src = name;
    for (let count = 2; isTaken(src); count++) src = name.replace(/(\.[^.]*)?$/, `-${count}$1`);
    this.#keep(src, file);
    await set(this.#key, this.#files, browserShelf()).catch(() => undefined); // it still plays until a reload
    return src;
  }

  addressOf(src: string): string | undefined {
    return this.#addresses.get(src);
  }

  get #key(): string {
    return `files ${this.id}`;
  }

  #keep(src: string, file: File): void {
    this.#files.set(src, file);
    this.#addresses.set(src, URL.createObjectURL(file));
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
