/** A file that cannot be read. The message names the file, the place and the fix. */
export class FormatError extends Error {
  /** Tells this error from others. */
  override readonly name = 'FormatError';
  /** The name of the file, if one was given. */
  readonly file: string | undefined;
  /** The line of the error in a text file, from 1. */
  readonly line: number | undefined;
  /** What is wrong and how to fix it, in whole sentences and without the place. */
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

/** Throws the error for a row or a cell of a text file. */
export function refuse(reason: string, { line }: { readonly line: number }): never {
  throw new FormatError(reason, { line });
}

export function refuseOption(option: string, value: unknown, wanted: string): never {
  const given = typeof value === 'number' ? value : JSON.stringify(value);
  throw new RangeError(`The value of ${option} must be ${wanted}, but it is ${given}.`);
}

/** Adds the file's name to an error from a reader, since readers do not know the name. */
export function inFile(error: unknown, file: string | undefined): unknown {
  return error instanceof FormatError ? new FormatError(error.reason, { file, line: error.line }) : error;
}
