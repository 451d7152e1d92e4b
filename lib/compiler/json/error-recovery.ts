import { copyData, type Diagnostic, DocumentError, type DocumentPath, isRecord } from '../../core/index.js';
import { DOCUMENT_VERSION } from '../fields.js';
import { fieldOf, textAt, valueAt } from './immutable-json.js';

type Holder = Record<string | number, unknown>;

/** The placeholders for required fields that have an error. Any other field with an error is removed. */
const PLACEHOLDERS = new Map<unknown, unknown>(
  Object.entries({
    version: DOCUMENT_VERSION,
    fps: 60,
    at: 0,
    text: '',
    name: '?',
    src: '?',
    clip: '?',
    target: '?',
    camera: '?',
    goTo: 0,
  }),
);
/**
 * The most times that the document is compiled. Patching a field takes one round, replacing its track takes another,
 * and patching whatever refers to that track takes more.
 */
const MOST_ROUNDS = 20;

/**
 * Works around a document's errors, so that the errors behind them are found in the same run. A wrong field is replaced
 * by a placeholder and, if that does not help, so is its whole track. Everything else keeps its path.
 */
export class ErrorRecovery {
  /** The errors, without those that a placeholder caused. */
  readonly problems: Diagnostic[] = [];
  readonly #patched: Set<string>;
  readonly #patchedHolders: Set<string>;
  #document: unknown;

  /** If the document came from another `ErrorRecovery` and still holds its placeholders, pass that one as `earlier`. */
  constructor(
    private readonly original: unknown,
    earlier?: ErrorRecovery,
  ) {
    this.#document = original;
    this.#patched = new Set(earlier && earlier.#patched);
    this.#patchedHolders = new Set(earlier && earlier.#patchedHolders);
  }

  /**
   * Runs `work` on the document. After a `DocumentError`, puts in placeholders and tries again. Returns undefined if
   * `work` never succeeds.
   */
  attempt<Result>(work: (document: unknown) => Result): Result | undefined {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      try {
        return work(this.#document);
      } catch (error) {
        if (!(error instanceof DocumentError)) throw error;
        const errors = error.problems.map((diagnostic) => ({
          diagnostic,
          isFromPatch: diagnostic.file === undefined && this.isNearPatch(diagnostic.path),
        }));
        this.problems.push(...errors.filter(({ isFromPatch }) => !isFromPatch).map(({ diagnostic }) => diagnostic));
        // An error inside a shot cannot be patched here, because the shot is another document.
        if (error.problems.some(({ file }) => file !== undefined)) return undefined;
        if (!isRecord(this.#document) || isOfNewerFormat(this.#document)) return undefined;
        if (this.#document === this.original) this.#document = copyData(this.original);
        const replaced = new Set(this.#patched);
        for (const { diagnostic, isFromPatch } of errors) this.#patch(diagnostic, isFromPatch, replaced);
      }
    }
    return undefined;
  }

  /** Whether a place holds a placeholder, or lies inside one. */
  isPatched(path: DocumentPath): boolean {
    return path.some((_, index) => this.#patched.has(keyOf(path.slice(0, index + 1))));
  }

  /** Whether a placeholder may have caused an error at a place. */
  isNearPatch(path: DocumentPath): boolean {
    return this.isPatched(path) || [path, path.slice(0, -1)].some((near) => this.#patchedHolders.has(keyOf(near)));
  }

  /**
   * Replaces or removes the field that has an error. If a placeholder caused the error, replaces the whole track
   * instead. `replaced` holds the places that had a placeholder before this round.
   */
  #patch({ path, code }: Diagnostic, hasFailedBefore: boolean, replaced: ReadonlySet<string>): void {
    const isInTrack = path[0] === 'tracks' && path.length > 1;
    const top = path.slice(0, isInTrack ? 2 : 1);
    const last = path.at(-1);
    const place = hasFailedBefore || typeof last !== 'string' || last === 'type' ? top : path;
    const holder = valueAt(this.#document, place.slice(0, -1)) as Holder | null;
    const key = place.at(-1);
    if (key === undefined || typeof holder !== 'object' || holder === null) return;

    if (place === top && isInTrack) holder[key] = placeholderTrack(replaced.has(keyOf(top)) ? undefined : holder[key]);
    else if (PLACEHOLDERS.has(key) && code !== 'unknown-field') holder[key] = PLACEHOLDERS.get(key);
    else Reflect.deleteProperty(holder, key);
    this.#patched.add(keyOf(place));
    // Removing an unknown field cannot cause errors in the fields beside it.
    if (place !== top && place.length > 1 && code !== 'unknown-field')
      this.#patchedHolders.add(keyOf(place.slice(0, -1)));
  }
}

function keyOf(path: DocumentPath): string {
  return JSON.stringify(path);
}

/** Recovery gives up on a newer format, because every new field would be reported as an error. */
function isOfNewerFormat({ version }: Holder): boolean {
  return typeof version === 'number' && version > DOCUMENT_VERSION;
}

/** A track that does nothing, but keeps the names that other parts of the document may refer to. */
function placeholderTrack(track: unknown): unknown {
  const names = (holder: unknown, ...keys: string[]): Holder =>
    Object.fromEntries(keys.flatMap((key) => (textAt(holder, key) ? [[key, textAt(holder, key)]] : [])));
  const items = (key: string): unknown[] => [fieldOf(track, key) ?? []].flat();
  switch (fieldOf(track, 'type')) {
    case 'audio':
      return { type: 'audio', ...names(track, 'name'), clips: [] };
    case 'dialogue': {
      const lines = items('lines').map((line) => ({ at: 0, text: '', ...names(line, 'id', 'speaker') }));
      return { type: 'dialogue', ...names(track, 'name', 'speaker'), lines };
    }
    case 'marker':
      return {
        type: 'marker',
        markers: items('markers').map((mark) => ({ at: 0, name: '?', ...names(mark, 'name') })),
      };
    default:
      return { type: 'cue', cues: [] };
  }
}
