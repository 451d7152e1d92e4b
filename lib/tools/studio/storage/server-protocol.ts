/** The JSON messages between the editor and the server of its file. Each request has `?document=PATH`. */

/** The start of every request's path. It is followed by `state`, `file`, `draft`, `asset` or `versions`. */
export const API = '/.twopop/api/';

/** The answer to a GET or a PUT of `file`. A PUT whose `base` is out of date gets the status 409. */
export interface FileState {
  /** Null if there is no such file. */
  readonly text: string | null;
  /** Changes when the content changes. */
  readonly tag: string;
  /** Identifies the file. The page sends it back as `&id=`, because another server may later use the same port. */
  readonly id: string;
}

/** The draft of the latest revision. A PUT of `draft` replaces it if `&tag=` matches, and returns the new tag. */
export interface DraftState {
  /** Null if there is none. */
  readonly text: string | null;
  readonly tag: string;
}

/**
 * The answer to a GET of `state`, which each page polls. The request has `&page=`, and the tags that the page knows as
 * `&file=` and `&draft=`. A part whose tag has not changed is left out.
 */
export interface ServerState {
  readonly file?: FileState;
  readonly draft?: DraftState;
  /** False if the draft could not be written, and is only in the server's memory. */
  readonly isStored: boolean;
  /** Whether another page has polled since this page last did. */
  readonly isShared: boolean;
}

/** The body of a PUT of `file`. It is written only if the file still holds `base`. */
export interface SaveRequest {
  readonly base: string | null;
  readonly text: string;
}

/** The answer to a POST of `asset`, which has `&name=` and the bytes. */
export interface AssetResponse {
  readonly src: string;
}

/** The body of every error response. */
export interface ErrorResponse {
  readonly error: string;
}

/** The settings of the page that `twopop studio` serves, at `/.twopop/setup.json`. */
export interface PageSetup {
  readonly documentUrl: string;
  readonly language: string | undefined;
  readonly ownTracks: readonly string[];
}

/** The path under which `twopop studio` serves the document's folder. */
export const FILES = '/files/';
