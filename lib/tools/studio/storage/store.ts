import type { AskServer } from '../sound/file-version.js';
import type { Save, ServerState } from './protocol.js';

/** What a store holds at one moment. */
export interface StoreState extends Pick<ServerState, 'isStored' | 'isShared'> {
  /** The file's text. It is null if there is no file. With no server, it is the text that the page loaded. */
  readonly file: string | null;
  readonly draft: string | undefined;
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
  /** `page` is the id of the page that asks. */
  read(page: string): Promise<StoreState>;
  /**
   * Replaces the draft that was last read or written here. It gives false if another page has replaced that one first.
   * A store with no server has no such method.
   */
  replaceDraft?(draft: string): Promise<boolean>;
  /** Gives false, and saves nothing, if the file does not hold `base`. */
  save(save: Save): Promise<boolean>;
  /** Puts a file where the document can name it, and gives the `src`. */
  add(file: File): Promise<string>;
  /** Takes back an `add` whose edit was refused. A file that was there before stays. */
  discard(src: string): Promise<void>;
  /** Which version of each audio file is on disk. A store with no server cannot say. */
  readonly versionsOf?: AskServer;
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
