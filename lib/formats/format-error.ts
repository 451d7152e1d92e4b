/** A file that cannot be read. The message names the file, the place and the fix. */
export class FormatError extends Error {
  /** Tells it from other errors. */
  override readonly name = 'FormatError';
  /** The name of the file, if one was given. */
  readonly file: string | undefined;
  /** The line of the fault, from 1, in a text file. */
  readonly line: number | undefined;
  /** What is wrong and how to mend it, in whole sentences and without the place. */
  readonly reason: string;

  /** The message is the reason, after the place if there is one. */
  constructor(reason: string, { file, line }: { readonly file?: string; readonly line?: number } = {}) {
    const place = [file, line === undefined ? undefined : `line ${line}`].filter(Boolean).join(', ');
    super(place ? `${place}: ${reason}` : reason);
    this.file = file;
    this.line = line;
    this.reason = reason;
  }
}

/** Readers do not know their file's name, so it is added to their errors on the way out. */
export function inFile(error: unknown, file: string | undefined): unknown {
  return error instanceof FormatError ? new FormatError(error.reason, { file, line: error.line }) : error;
}
