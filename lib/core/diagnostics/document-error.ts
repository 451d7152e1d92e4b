/** The keys and indices that lead from the top of a document to one place in it. */
export type DocumentPath = readonly (string | number)[];

/** One fault in a document. */
export interface Problem {
  /** Where it is. */
  readonly path: DocumentPath;
  /** The path, the value found there and the fix, as a sentence or two. */
  readonly message: string;
  /** Its line in the file, from 1, when the document came from one. */
  readonly line?: number;
  /** Its column in the file, from 1. */
  readonly column?: number;
}

const PROBLEMS_SHOWN = 20;
const CHARACTERS_SHOWN = 60;

/** A document that cannot be played. The message lists each problem with its path, its value and the fix. */
export class DocumentError extends Error {
  /** Tells it from other errors. */
  override readonly name = 'DocumentError';

  constructor(
    /** Every problem found. */
    readonly problems: readonly Problem[],
    /** The URL of the document, when it came from one. */
    readonly file?: string,
  ) {
    const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ message, line, column }) => {
      return line === undefined ? message : `line ${line}, column ${column ?? 1}: ${message}`;
    });
    if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
    super([`${file ?? 'The cinematic document'} cannot be played:`, ...lines].join('\n  '));
  }
}

/** Such as `tracks[0].keys[2].at`. */
export function formatPath(path: DocumentPath): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return parts.join('').replace(/^\./, '') || 'The document';
}

export function problem(path: DocumentPath, value: unknown, fix: string): Problem {
  return { path, message: `${formatPath(path)} is ${formatValue(value)}. ${fix}` };
}

function formatValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (typeof value === 'number') return String(value);
  try {
    const text = JSON.stringify(value);
    return text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
  } catch {
    return `of type ${typeof value}`; // circular, or nothing that JSON can write
  }
}
