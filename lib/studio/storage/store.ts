import type { FileState, Save } from './protocol.js';

/** Somewhere to keep unsaved work. */
export interface DraftPlace {
  read(): Promise<string | undefined>;
  write(draft: string): Promise<void>;
  /** `note` says that all is saved. Left in the browser, it outdates a draft on a server that could not be told. */
  remove(note: string): Promise<void>;
}

/** Where the document's file is. Each method rejects with a message for the user. */
export interface Store {
  readonly name: string;
  /** What the browser keeps its draft under. */
  readonly id: string;
  /** Whether `save` reaches the file. If not, it is a download. */
  readonly isDirect: boolean;
  /** The file's text when the store was opened; null if there was none. */
  readonly opened: string | null;
  readonly drafts: readonly DraftPlace[];
  /** The file's state, if that may have changed since it was last given. */
  poll(): Promise<Pick<FileState, 'text'> | undefined>;
  /** Gives the file's state instead of saving, if that is not `base`. */
  save(save: Save): Promise<Pick<FileState, 'text'> | undefined>;
  /** Puts a file where the document can name it, and gives the `src`. */
  add(file: File): Promise<string>;
  /** Takes back an `add` whose edit was refused. A file that was there before stays. */
  discard(src: string): Promise<void>;
  /** Where a file that was added is, if that is not where its `src` says. */
  addressOf(src: string): string | undefined;
}

/** The name of the file at an address. */
export function nameAt({ pathname }: URL): string {
  const name = pathname.replace(/^.*\//, '');
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
