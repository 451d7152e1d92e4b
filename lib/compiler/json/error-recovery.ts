import { copyData, type Diagnostic, DocumentError, type DocumentPath, isRecord, pathOfFile } from '../../core/index.js';
import { DOCUMENT_VERSION } from '../fields.js';
import { ShotLimitError } from '../shots/gather-shots.js';
import { shotClipsOf } from '../shots/load-shots.js';
import { srcFrom } from '../shots/shot-src.js';
import { fieldOf, type Fields, recordsAt, textAt, valueAt } from './immutable-json.js';
import { EMPTY_SHOT, placeholderField, placeholderTrack, UNKNOWN } from './placeholders.js';

type Holder = Record<string | number, unknown>;

/** A shot's `src` from the main document, or undefined for the main document. */
type File = string | undefined;

/**
 * The most times that the document is compiled. Patching a field takes one round, replacing its track takes another,
 * and patching whatever refers to that track takes more.
 */
const MOST_ROUNDS = 20;

/** A placeholder in a track of one of these types may change where the branches lead. */
const BRANCHING_TYPES: readonly unknown[] = ['sequence', 'wait', 'jump', 'marker'];
const TIME_FIELDS: readonly unknown[] = ['at', 'from', 'to', 'goTo', 'duration'];
const BRANCH_WARNINGS = ['unreachable-branch', 'endless-loop'];
const TIMING_WARNINGS = ['out-of-order', 'unreachable-clip', 'unreachable-cue'];

/**
 * Works around the errors of a document and its shots, so that the errors behind them are found in the same run. A
 * wrong field is replaced by a placeholder and, if that does not help, so is its whole track. A shot that cannot be read
 * is replaced by an empty one. Everything else keeps its path. A path into a shot starts with `pathOfFile`.
 */
export class ErrorRecovery {
  /** The errors, without those that a placeholder caused. */
  readonly problems: Diagnostic[] = [];

  readonly #patched: Set<string>;
  readonly #patchedHolders: Set<string>;
  /** The files in which a whole track has been replaced, each with the names of the waits that this has removed. */
  readonly #lostWaits: Map<File, Set<unknown>>;
  /** The codes of the warnings that the placeholders may cause anywhere. */
  readonly #doubtfulCodes: Set<string>;
  /** The documents that have been copied in order to be patched. */
  readonly #copies = new Map<File, Holder>();
  #shots: Fields;

  /**
   * `shots` is the compiler's option `documents`. If the documents came from another `ErrorRecovery` and still hold its
   * placeholders, pass that one as `earlier`.
   */
  constructor(
    private readonly original: unknown,
    shots: Fields = {},
    earlier?: ErrorRecovery,
  ) {
    this.#shots = shots;
    this.#patched = new Set(earlier && earlier.#patched);
    this.#patchedHolders = new Set(earlier && earlier.#patchedHolders);
    this.#lostWaits = new Map(earlier && earlier.#lostWaits);
    this.#doubtfulCodes = new Set(earlier && earlier.#doubtfulCodes);
  }

  /** The shots with their placeholders. It is the object that the constructor got, until something is patched. */
  get shots(): Fields {
    return this.#shots;
  }

  /**
   * Runs `work` on the document and its shots. After a `DocumentError`, puts in placeholders and tries again. Returns
   * undefined if `work` never succeeds.
   */
  attempt<Result>(work: (document: unknown, shots: Fields) => Result): Result | undefined {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      try {
        return work(this.#documentOf(undefined), this.#shots);
      } catch (error) {
        if (!(error instanceof DocumentError)) throw error;
        const errors = error.problems.map((diagnostic) => ({
          diagnostic,
          isFromPatch: this.#isNearPatch(diagnostic),
          isFromLoss: this.#namesLostWait(diagnostic) || this.#lostShotOf(diagnostic) !== undefined,
        }));
        for (const { diagnostic, isFromPatch, isFromLoss } of errors)
          if (!isFromPatch && !isFromLoss) this.problems.push(diagnostic);
        if (!isPatchable(this.#documentOf(undefined))) return undefined;
        this.#shots = { ...this.#shots, [UNKNOWN]: EMPTY_SHOT };
        // No one clip is to blame for too many shots, and to compile nearly as many would be slow.
        if (error instanceof ShotLimitError) this.#leaveOutShots(() => true);
        else {
          const replaced = new Set(this.#patched);
          for (const { diagnostic, isFromPatch } of errors) this.#patch(diagnostic, isFromPatch, replaced);
        }
      }
    }
    return undefined;
  }

  /** Whether a place holds a placeholder, or lies inside one. */
  isPatched(path: DocumentPath): boolean {
    return path.some((_, index) => this.#patched.has(keyOf(path.slice(0, index + 1))));
  }

  /** Whether a placeholder may have caused a warning. */
  mayHaveCaused(warning: Diagnostic): boolean {
    return this.#doubtfulCodes.has(warning.code) || this.#isNearPatch(warning);
  }

  #isNearPatch({ file, path: inFile }: Diagnostic): boolean {
    const path = [...pathOfFile(file), ...inFile];
    return this.isPatched(path) || [path, path.slice(0, -1)].some((near) => this.#patchedHolders.has(keyOf(near)));
  }

  /** Whether an error is about a `goTo` that names a wait which a placeholder has removed. */
  #namesLostWait({ file, path }: Diagnostic): boolean {
    return path.at(-1) === 'goTo' && this.#lostWaits.get(file)?.has(valueAt(this.#documentOf(file), path)) === true;
  }

  /** If an error is about a time such as `s1/warn`, and a placeholder may have removed `warn`: the id `s1`. */
  #lostShotOf({ file, path }: Diagnostic): string | undefined {
    const find = (parent: File, time: string): string | undefined =>
      shotClipsOf(this.#documentOf(parent)).find(({ id, src }) => {
        if (id === undefined || !time.startsWith(`${id}/`)) return false;
        const shot = srcFrom(parent, src);
        return src === UNKNOWN || this.#lostWaits.has(shot) || find(shot, time.slice(id.length + 1)) !== undefined;
      })?.id;
    const time = valueAt(this.#documentOf(file), path);
    const isTime = path.slice(-2).some((field) => TIME_FIELDS.includes(field));
    return isTime && typeof time === 'string' ? find(file, time.trim()) : undefined;
  }

  #documentOf(file: File): unknown {
    return this.#copies.get(file) ?? (file === undefined ? this.original : fieldOf(this.#shots, file));
  }

  #copyOf(file: File): Holder {
    if (!this.#copies.has(file)) {
      this.#copies.set(file, copyData(this.#documentOf(file)) as Holder);
      // `attempt` has made `#shots` a copy.
      if (file !== undefined) (this.#shots as Holder)[file] = this.#copies.get(file);
    }
    return this.#copies.get(file)!;
  }

  /**
   * Replaces or removes the field that has an error. If a placeholder caused the error, replaces the whole track
   * instead. `replaced` holds the places that had a placeholder before this round.
   */
  #patch(error: Diagnostic, hasFailedBefore: boolean, replaced: ReadonlySet<string>): void {
    const { file, path, code } = error;
    if (!isPatchable(this.#documentOf(file))) {
      this.#leaveOutShots((src) => src === file);
      return;
    }
    const document = this.#copyOf(file);
    const isInTrack = path[0] === 'tracks' && path.length > 1;
    const top = path.slice(0, isInTrack ? 2 : 1);
    const track = isInTrack ? valueAt(document, top) : undefined;
    const last = path.at(-1);
    const place = hasFailedBefore || typeof last !== 'string' || last === 'type' ? top : path;
    const holder = valueAt(document, place.slice(0, -1)) as Holder | null;
    const key = place.at(-1);
    if (key === undefined || typeof holder !== 'object' || holder === null) return;

    const keyIn = (inFile: DocumentPath): string => keyOf([...pathOfFile(file), ...inFile]);
    const isUnknownField = code === 'unknown-field';
    if (BRANCHING_TYPES.includes(fieldOf(track, 'type'))) this.#doubt(BRANCH_WARNINGS);
    if (fieldOf(track, 'type') === 'sequence' && key === 'src' && place.length === 5) {
      const shot = srcFrom(file, textAt(holder, 'src') ?? UNKNOWN);
      // The compiler reports a missing shot only at its first use.
      if (!isPatchable(this.#documentOf(shot))) this.#leaveOutShots((src) => src === shot);
      this.#leaveOutShot(file, place.slice(0, -1));
      return;
    }
    if (place === top && isInTrack) {
      const waits = recordsAt(track, ['waits']).map(({ name }) => name);
      this.#lostWaits.set(file, new Set([...(this.#lostWaits.get(file) ?? []), ...waits]));
      holder[key] = placeholderTrack(replaced.has(keyIn(top)) ? undefined : track);
    } else {
      // A time inside a lost shot stays with that shot, so that the parts around it still play in their order.
      const shot = this.#lostShotOf(error);
      const placeholder = isUnknownField
        ? undefined
        : shot === undefined
          ? placeholderField(holder, key)
          : `${shot}.end`;
      if (placeholder === undefined) Reflect.deleteProperty(holder, key);
      else holder[key] = placeholder;
    }
    this.#patched.add(keyIn(place));
    // Removing an unknown field cannot cause errors in the fields beside it.
    if (place !== top && place.length > 1 && !isUnknownField) this.#patchedHolders.add(keyIn(place.slice(0, -1)));
  }

  /** Gives the empty shot to each clip, in any document, whose `src` from the main document passes a test. */
  #leaveOutShots(test: (src: string) => boolean): void {
    for (const file of [undefined, ...Object.keys(this.#shots)])
      for (const { src, path } of shotClipsOf(this.#documentOf(file)))
        if (test(srcFrom(file, src))) this.#leaveOutShot(file, path);
  }

  #leaveOutShot(file: File, clipPath: DocumentPath): void {
    (valueAt(this.#copyOf(file), clipPath) as Holder).src = UNKNOWN;
    this.#patched.add(keyOf([...pathOfFile(file), ...clipPath, 'src']));
    this.#doubt([...BRANCH_WARNINGS, ...TIMING_WARNINGS]);
  }

  #doubt(codes: readonly string[]): void {
    for (const code of codes) this.#doubtfulCodes.add(code);
  }
}

function keyOf(path: DocumentPath): string {
  return JSON.stringify(path);
}

/** Recovery gives up on a newer format, because every new field would be reported as an error. */
function isPatchable(document: unknown): boolean {
  if (!isRecord(document) || document instanceof Error) return false;
  return !(typeof document.version === 'number' && document.version > DOCUMENT_VERSION);
}
