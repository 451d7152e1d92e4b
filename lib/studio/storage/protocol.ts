/** What the editor and a server that keeps its file say to each other, as JSON. Each request has `?document=PATH`. */

/** The paths that follow it are `file`, `draft` and `asset`. */
export const API = '/.twopop/api/';

/** The answer to a GET of `file`, and to a PUT of it that is refused with 409. With `&tag=`, no change is 304. */
export interface FileState {
  /** Null if there is no such file. */
  readonly text: string | null;
  /** Differs for other content. */
  readonly tag: string;
  /** Differs for another file, and is sent back as `&id=`: another server may come to have the same port. */
  readonly id: string;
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
