import type { AskServer } from '../sound/file-version.js';
import type { SaveRequest, ServerState } from './server-protocol.js';

/** What a store holds at one moment. */
export interface StoreState extends Pick<ServerState, 'isStored' | 'isShared'> {
  /** The file's text. It is null if there is no file. With no server, it is the text that the page loaded. */
  readonly file: string | null;
  readonly draft: string | undefined;
}

/** Reads and writes the document's file and the files beside it. Each method rejects with a message for the user. */
export interface Store {
  readonly name: string;
  /** The key of the document's draft in the browser. */
  readonly id: string;
  /** Whether `save` writes the file. If not, it starts a download. */
  readonly writesFile: boolean;
  /** The file's text when the store was opened; null if there was none. */
  readonly opened: string | null;
  /** `page` is the id of the page that asks. */
  read(page: string): Promise<StoreState>;
  /**
   * Replaces the draft that this page last read or wrote. Returns false if another page has replaced it first. A store
   * with no server has no such method.
   */
  replaceDraft?(draft: string): Promise<boolean>;
  /** Saves the text. Returns false, and saves nothing, if the file's current text is not `base`. */
  save(save: SaveRequest): Promise<boolean>;
  /** Copies a file into the project, and returns the `src` by which the document can refer to it. */
  add(file: File): Promise<string>;
  /** Reverts an `add` whose edit was rejected. A file that was there before the `add` stays. */
  discard(src: string): Promise<void>;
  /** Which version of each audio file is on disk. A store with no server cannot say. */
  readonly versionsOf?: AskServer;
  /** The address to load an added file from, if the file cannot be loaded from its `src`. */
  addressOf?(src: string): string | undefined;
}
