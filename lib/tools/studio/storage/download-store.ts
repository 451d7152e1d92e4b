import { signal } from '@preact/signals';
import { get, update } from 'idb-keyval';
import { haveSameBytes } from '../import/file-bytes.js';
import { database } from './indexed-db.js';
import type { SaveRequest } from './server-protocol.js';
import type { Store, StoreState } from './file-store.js';

/** Dropped files, by their `src`. */
type Files = ReadonlyMap<string, File>;
/** Tells the other pages that a file has been added or removed. */
type Message = readonly [src: string, file: File | undefined];

/**
 * The store for a document whose file the page cannot write. A save is a download. Dropped files stay in the browser,
 * and every page on the document has them.
 */
export class DownloadStore implements Store {
  readonly writesFile = false;
  /** Counts the files that other pages have added or removed. The document has to be compiled again after each. */
  readonly changes = signal(0);
  readonly #files = new Map<string, { readonly file: File; readonly address: string }>();
  /** The files that this page has added, and that no later drop has reused. */
  readonly #discardable = new Set<string>();
  readonly #key: string;
  readonly #channel: BroadcastChannel;

  private constructor(
    readonly id: string,
    readonly name: string,
    readonly opened: string,
  ) {
    this.#key = `files-1 ${id}`;
    this.#channel = new BroadcastChannel(`twopop-${this.#key}`);
    this.#channel.onmessage = ({ data: [src, file] }: MessageEvent<Message>) => {
      this.#set(src, file);
      this.changes.value++;
    };
  }

  static async open(id: string, name: string, text: string): Promise<DownloadStore> {
    const store = new DownloadStore(id, name, text);
    try {
      for (const [src, file] of (await get<Files>(store.#key, database())) ?? [])
        if (!store.#isOnDisk(src)) store.#set(src, file);
    } catch {
      // If the browser gives no storage, the user is told when the first draft fails.
    }
    return store;
  }

  read(): Promise<StoreState> {
    return Promise.resolve({ file: this.opened, draft: undefined, isStored: false, isShared: false });
  }

  save({ text }: SaveRequest): Promise<boolean> {
    download(this.name, text);
    return Promise.resolve(true);
  }

  /** Keeps a dropped file in the browser under an unused `src`. A file with the same name and bytes is reused. */
  async add(dropped: File): Promise<string> {
    for (const [src, { file }] of this.#files) {
      if (file.name !== dropped.name || !(await haveSameBytes(file, dropped).catch(() => false))) continue;
      this.#discardable.delete(src);
      return src;
    }
    // A dropped file refers to the disk, and becomes unreadable when it changes there, so its bytes are copied.
    const file = new File([await new Response(dropped.stream()).blob()], dropped.name);
    let src = this.#unusedSrc(file, new Map());
    await this.#changeStored((old) => {
      src = this.#unusedSrc(file, old);
      return new Map([...old].filter(([each]) => !this.#isOnDisk(each))).set(src, file);
    });
    this.#discardable.add(src);
    this.#publish(src, file);
    return src;
  }

  async discard(src: string): Promise<void> {
    if (!this.#discardable.delete(src)) return;
    this.#publish(src, undefined);
    await this.#changeStored((old) => new Map([...old].filter(([each]) => each !== src)));
  }

  addressOf(src: string): string | undefined {
    return this.#files.get(src)?.address;
  }

  /** Stops following the other pages. The addresses stay valid, because the game keeps playing from them. */
  dispose(): void {
    this.#channel.onmessage = null;
  }

  /**
   * Whether the document named `src` when it was opened. That file must be on disk, so the browser need not keep it.
   */
  #isOnDisk(src: string): boolean {
    return this.opened.includes(JSON.stringify(src));
  }

  /** Changes the stored files in one transaction, because another page may be adding files too. */
  async #changeStored(change: (old: Files) => Files): Promise<void> {
    try {
      await update<Files>(this.#key, (old = new Map()) => change(old), database());
    } catch {
      // Without storage, a dropped file still plays until the page is reloaded.
    }
  }

  #unusedSrc(file: File, stored: Files): string {
    const name = file.name.replace(/[%#?:\\]/g, encodeURIComponent);
    let src = name;
    for (let count = 2; stored.has(src) || this.#files.has(src) || this.#isOnDisk(src); count++)
      src = name.replace(/(\.[^.]*)?$/, `-${count}$1`);
    return src;
  }

  #publish(src: string, file: File | undefined): void {
    this.#set(src, file);
    this.#channel.postMessage([src, file] satisfies Message);
  }

  #set(src: string, file: File | undefined): void {
    const old = this.#files.get(src);
    if (old) URL.revokeObjectURL(old.address);
    if (file) this.#files.set(src, { file, address: URL.createObjectURL(file) });
    else this.#files.delete(src);
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
