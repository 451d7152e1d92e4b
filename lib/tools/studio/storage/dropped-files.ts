import { signal } from '@preact/signals';
import { haveSameBytes } from '../import/same-bytes.js';
import { changeDropped, type Dropped, readDropped } from './browser-storage.js';

/** Tells the other pages that a file has been added under a `src`, or that it has been removed. */
type Message = readonly [src: string, file: File | undefined];

/** The files that were dropped on a document with no server. The browser keeps them, and every page on it has them. */
export class DroppedFiles {
  /** Counts the files that other pages have added or removed. The document has to be compiled again after each. */
  readonly changes = signal(0);
  readonly #files = new Map<string, { readonly file: File; readonly address: string }>();
  /** The files that this page has added, and that no later drop has been given. */
  readonly #discardable = new Set<string>();
  readonly #channel: BroadcastChannel;

  private constructor(
    private readonly id: string,
    private readonly isInPlace: (src: string) => boolean,
  ) {
    this.#channel = new BroadcastChannel(`twopop-files-1 ${id}`);
    this.#channel.onmessage = ({ data: [src, file] }: MessageEvent<Message>) => {
      this.#set(src, file);
      this.changes.value++;
    };
  }

  /** `isInPlace` says whether a `src` names a file that is beside the document already, and so needs no keeping. */
  static async open(id: string, isInPlace: (src: string) => boolean): Promise<DroppedFiles> {
    const files = new DroppedFiles(id, isInPlace);
    const kept = await readDropped(id).catch(() => undefined); // the first draft reports a browser with no storage
    for (const [src, file] of kept ?? []) if (!isInPlace(src)) files.#set(src, file);
    return files;
  }

  /** Keeps a file, and gives its `src`. It replaces no other file, and keeps none twice. */
  async add(dropped: File): Promise<string> {
    for (const [src, { file }] of this.#files) {
      if (file.name !== dropped.name || !(await haveSameBytes(file, dropped).catch(() => false))) continue;
      this.#discardable.delete(src);
      return src;
    }
    // A dropped file refers to the disk, and cannot be read once it has been exported again.
    const file = new File([await new Response(dropped.stream()).blob()], dropped.name);
    let src = this.#unusedSrc(file, new Map());
    await changeDropped(this.id, (old) => {
      src = this.#unusedSrc(file, old);
      return new Map([...old].filter(([each]) => !this.isInPlace(each))).set(src, file);
    }).catch(() => undefined); // it still plays until a reload
    this.#discardable.add(src);
    this.#publish(src, file);
    return src;
  }

  /** Takes back an `add` whose edit was refused. A file that was here before that `add` stays. */
  async discard(src: string): Promise<void> {
    if (!this.#discardable.delete(src)) return;
    this.#publish(src, undefined);
    await changeDropped(this.id, (old) => new Map([...old].filter(([each]) => each !== src))).catch(() => undefined);
  }

  addressOf(src: string): string | undefined {
    return this.#files.get(src)?.address;
  }

  /** Stops following the other pages. The addresses stay valid, because the game plays on from them. */
  dispose(): void {
    this.#channel.onmessage = null;
  }

  #unusedSrc(file: File, stored: Dropped): string {
    const name = file.name.replace(/[%#?:\\]/g, encodeURIComponent);
    let src = name;
    for (let count = 2; stored.has(src) || this.#files.has(src) || this.isInPlace(src); count++)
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
