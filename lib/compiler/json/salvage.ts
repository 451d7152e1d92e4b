import { copyData, type Diagnostic, DocumentError, type DocumentPath, isRecord } from '../../core/index.js';
import { DOCUMENT_VERSION } from '../fields.js';

type Holder = Record<string | number, unknown>;

/** What takes the place of a faulty field that cannot be left out. Any other is left out. */
const STAND_INS = new Map<unknown, unknown>(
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
  }),
);
/** It takes a round for a field, one for its track, and more for whatever needed that track. Each compiles the document. */
const MOST_ROUNDS = 20;

/**
 * Gets past a document's faults, so that the problems behind them are found in the same run. A faulty field is given a
 * stand-in and, where that does not help, so is its whole track. Everything else keeps its path.
 */
export class Salvage {
  /** The faults, without those that a stand-in next to them caused. */
  readonly problems: Diagnostic[] = [];
  readonly #patched: Set<string>;
  readonly #patchedHolders: Set<string>;
  #document: unknown;

  /** `earlier` is the salvage that the document came out of. */
  constructor(
    private readonly original: unknown,
    earlier?: Salvage,
  ) {
    this.#document = original;
    this.#patched = new Set(earlier && earlier.#patched);
    this.#patchedHolders = new Set(earlier && earlier.#patchedHolders);
  }

  /** The result of `work` on the document, with as many stand-ins as that takes; undefined if none help. */
  attempt<Result>(work: (document: unknown) => Result): Result | undefined {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      try {
        return work(this.#document);
      } catch (error) {
        if (!(error instanceof DocumentError)) throw error;
        const faults = error.problems.map((problem) => ({ problem, isEcho: this.isNearPatch(problem.path) }));
        this.problems.push(...faults.filter(({ isEcho }) => !isEcho).map(({ problem }) => problem));
        if (!isRecord(this.#document) || isOfNewerFormat(this.#document)) return undefined;
        if (this.#document === this.original) this.#document = copyData(this.original);
        const replaced = new Set(this.#patched);
        for (const { problem, isEcho } of faults) this.#patch(problem, isEcho, replaced);
      }
    }
    return undefined;
  }

  /** Whether a place holds a stand-in, or lies inside one. */
  isPatched(path: DocumentPath): boolean {
    return path.some((_, index) => this.#patched.has(keyOf(path.slice(0, index + 1))));
  }

  /** Whether what is wrong at a place may be the doing of a stand-in. */
  isNearPatch(path: DocumentPath): boolean {
    return this.isPatched(path) || [path, path.slice(0, -1)].some((near) => this.#patchedHolders.has(keyOf(near)));
  }

  /** `replaced` holds the places that had a stand-in before this round. */
  #patch({ path, code }: Diagnostic, hasFailedBefore: boolean, replaced: ReadonlySet<string>): void {
    const isInTrack = path[0] === 'tracks' && path.length > 1;
    const top = path.slice(0, isInTrack ? 2 : 1);
    const last = path.at(-1);
    const place = hasFailedBefore || typeof last !== 'string' || last === 'type' ? top : path;
    const holder = place.slice(0, -1).reduce(fieldOf, this.#document) as Holder | undefined;
    const key = place.at(-1);
    if (key === undefined || typeof holder !== 'object' || !(isRecord(holder) || Array.isArray(holder))) return;

    if (place === top && isInTrack) holder[key] = standInTrack(replaced.has(keyOf(top)) ? undefined : holder[key]);
    else if (STAND_INS.has(key) && code !== 'unknown-field') holder[key] = STAND_INS.get(key);
    else Reflect.deleteProperty(holder, key);
    this.#patched.add(keyOf(place));
    // A field that does not belong is missed by nothing.
    if (place !== top && place.length > 1 && code !== 'unknown-field')
      this.#patchedHolders.add(keyOf(place.slice(0, -1)));
  }
}

function keyOf(path: DocumentPath): string {
  return JSON.stringify(path);
}

function fieldOf(holder: unknown, key: string | number): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
    ? (holder as Holder)[key]
    : undefined;
}

/** Its fields would all be reported as mistakes. */
function isOfNewerFormat({ version }: Holder): boolean {
  return typeof version === 'number' && version > DOCUMENT_VERSION;
}

/** A track that does nothing, but keeps the names that other parts of the document may refer to. */
function standInTrack(track: unknown): unknown {
  const names = (holder: unknown, ...keys: string[]): Holder =>
    Object.fromEntries(
      keys.map((key) => [key, fieldOf(holder, key)]).filter(([, name]) => name && typeof name === 'string'),
    ) as Holder;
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
