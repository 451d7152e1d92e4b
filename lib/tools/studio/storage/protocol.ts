/** What the editor and a server that keeps its file say to each other, as JSON. Each request has `?document=PATH`. */

/** The paths that follow it are `state`, `file`, `draft` and `asset`. */
export const API = '/.twopop/api/';

/** The answer to a GET of `file`, and to a PUT of it. A PUT that is refused has the status 409. */
export interface FileState {
  /** Null if there is no such file. */
  readonly text: string | null;
  /** Differs for other content. */
  readonly tag: string;
  /** Differs for another file, and is sent back as `&id=`: another server may come to have the same port. */
  readonly id: string;
}

/** The draft that holds the latest revision. A PUT of `draft` replaces it if `&tag=` is its tag, and gives the new tag. */
export interface DraftState {
  /** Null if there is none. */
  readonly text: string | null;
  readonly tag: string;
}

/**
 * The answer to a GET of `state`, which each page asks for several times a second. The request has `&page=`, and the
 * tags that the page knows as `&file=` and `&draft=`. What has the same tag is left out.
 */
export interface ServerState {
  readonly file?: FileState;
  readonly draft?: DraftState;
  /** False if the draft could not be written, and is only in the server's memory. */
  readonly isStored: boolean;
  /** Whether another page has asked since this one last did. */
  readonly isShared: boolean;
}

/** The body of a PUT of `file`. It is written only if the file still holds `base`. */
export interface Save {
  readonly base: string | null;
  readonly text: string;
}

/** The answer to a POST of `asset`, which has `&name=` and the bytes. */
export interface Stored {
  readonly src: string;
}

/** The body of every refusal. */
export interface Refused {
  readonly error: string;
}

/** What the command's page is told, at `/.twopop/setup.json`. */
export interface PageSetup {
  readonly documentUrl: string;
  readonly language: string | undefined;
  readonly ownTracks: readonly string[];
}

/** Under this, the command serves the document's folder. */
export const FILES = '/files/';
