import { type Diagnostic, type DocumentPath, placeOf } from './diagnostic.js';

const ERRORS_SHOWN = 20;
const CHARACTERS_SHOWN = 60;

/** A document that cannot be played. The message lists each error with its path, its value and the fix. */
export class DocumentError extends Error {
  /** Tells it from other errors. */
  override readonly name = 'DocumentError';

  constructor(
    /** Every error that was found. The code of each is `unknown-field` or `invalid`. */
    readonly problems: readonly Diagnostic[],
    /** The URL of the document, when it came from one. */
    readonly file?: string,
  ) {
    const lines = problems.slice(0, ERRORS_SHOWN).map(({ message, file: shot, line, column }) => {
      const place = [shot ?? [], line === undefined ? [] : `line ${line}, column ${column ?? 1}`].flat().join(', ');
      return place === '' ? message : `${place}: ${message}`;
    });
    if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
    super([`${file ?? 'The cinematic document'} cannot be played:`, ...lines].join('\n  '));
  }
}

/** Writes a path as in JavaScript, such as `tracks[0].keys[2].at`. */
export function formatPath(path: DocumentPath): string {
  const parts = placeOf(path).path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return parts.join('').replace(/^\./, '') || 'The document';
}

/** An error at a place in a document. */
export function errorAt(path: DocumentPath, message: string): Diagnostic {
  return { severity: 'error', code: 'invalid', ...placeOf(path), message };
}

/**
 * An error for a wrong value. Its message gives the path, the value and then the fix. `fileHint` is further advice that
 * helps in a text file but not in a form, so it is left out of the `fix`.
 */
export function invalidValue(path: DocumentPath, value: unknown, fix: string, fileHint = ''): Diagnostic {
  return { ...errorAt(path, `${formatPath(path)} is ${formatValue(value)}. ${fix}${fileHint}`), fix };
}

function formatValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (typeof value === 'number') return String(value);
  try {
    const text = JSON.stringify(value);
    return text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
  } catch {
    return `of type ${typeof value}`; // The value is circular, or JSON cannot write it.
  }
}
