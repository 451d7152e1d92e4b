import { changeDropped, type Dropped, readDropped } from './browser-storage.js';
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
    const kept = await readDropped(id).catch(() => undefined); // the browser has no storage, which the first draft reports
    for (const [src, file] of kept ?? []) if (!store.#isInPlace(src)) store.#keep(src, file);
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
      return other ? other.size !== file.size || other.lastModified !== file.lastModified : this.#isInPlace(src);
    };
    let src = name;
    for (let count = 2; isTaken(src); count++) src = name.replace(/(\.[^.]*)?$/, `-${count}$1`);
    this.#keep(src, file);
    const withFile = (old: Dropped): Dropped =>
      new Map([...old].filter(([each]) => !this.#isInPlace(each))).set(src, file);
    await changeDropped(this.id, withFile).catch(() => undefined); // it still plays until a reload
    return src;
  }

  addressOf(src: string): string | undefined {
    return this.#addresses.get(src);
  }

  /** A file that the document named when it was opened is beside that, and needs no keeping. */
  #isInPlace(src: string): boolean {
    return this.opened.includes(JSON.stringify(src));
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
