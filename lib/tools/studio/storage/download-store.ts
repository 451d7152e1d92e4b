import { DroppedFiles } from './dropped-files.js';
import type { Save } from './protocol.js';
import type { Store, StoreState } from './store.js';

/** A file that the page cannot write. A save is a download, and a file that is added stays in the browser. */
export class DownloadStore implements Store {
  readonly isDirect = false;

  private constructor(
    readonly id: string,
    readonly name: string,
    readonly opened: string,
    readonly files: DroppedFiles,
  ) {}

  static async open(id: string, name: string, text: string): Promise<DownloadStore> {
    // A file that the document named when it was opened is beside the document.
    const isInPlace = (src: string): boolean => text.includes(JSON.stringify(src));
    return new DownloadStore(id, name, text, await DroppedFiles.open(id, isInPlace));
  }

  read(): Promise<StoreState> {
    return Promise.resolve({ file: this.opened, draft: undefined, isStored: false, isShared: false });
  }

  save({ text }: Save): Promise<boolean> {
    download(this.name, text);
    return Promise.resolve(true);
  }

  add(file: File): Promise<string> {
    return this.files.add(file);
  }

  discard(src: string): Promise<void> {
    return this.files.discard(src);
  }

  addressOf(src: string): string | undefined {
    return this.files.addressOf(src);
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
