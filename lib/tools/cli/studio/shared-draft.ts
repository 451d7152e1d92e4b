import { createHash } from 'node:crypto';
import { hasUnsavedWork, parseDraft } from '../../studio/storage/draft.js';
import type { DraftState, ServerState } from '../../studio/storage/protocol.js';
import { createQueue } from '../../studio/storage/queue.js';

/** Where a draft is stored. Undefined stands for no draft. */
export interface DraftFile {
  read(): Buffer | undefined;
  write(draft: Buffer | undefined): Promise<void>;
}

/** A page's last request. `turn` counts the requests of all pages. */
interface Visit {
  readonly turn: number;
  readonly atMs: number;
  readonly tag: string | null;
}

/** A page that has not asked for this long counts as closed. */
const ABSENT_MS = 3000;

/** A short name for some content. */
export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

/**
 * The authoritative copy of what the pages on one document share. It is replaced only by a page that knows the present
 * one, and it is on disk before that page is answered. A draft with no unsaved work stays in memory alone.
 */
export class SharedDraft {
  #state: DraftState = { text: null, tag: '' };
  #hasWork = false;
  #isStored = true;
  /** What the file held when it was last read or written. */
  #stored: Buffer | undefined;
  #turn = 0;
  readonly #queue = createQueue();
  readonly #visits = new Map<string, Visit>();

  constructor(private readonly file: DraftFile) {}

  /** `tag` is that of the draft which the page knows. */
  read(page: string, tag: string | null): Promise<Omit<ServerState, 'file'>> {
    return this.#inTurn(async () => {
      const atMs = Date.now();
      const previous = this.#visits.get(page);
      for (const [each, visit] of this.#visits) if (atMs - visit.atMs > ABSENT_MS) this.#visits.delete(each);
      this.#visits.set(page, { turn: ++this.#turn, atMs, tag });
      // A page that missed the last save would take its own older state for unsaved work, if the server then stopped.
      const isSeenByAll = [...this.#visits.values()].every((visit) => visit.tag === this.#state.tag);
      if (this.#stored && !this.#hasWork && isSeenByAll) await this.#store(undefined);
      const isShared = previous !== undefined && previous.turn < this.#turn - 1;
      return { draft: tag === this.#state.tag ? undefined : this.#state, isStored: this.#isStored, isShared };
    });
  }

  /** Gives the new tag, or undefined if the present draft does not have `tag`. */
  replace(tag: string, draft: Buffer): Promise<string | undefined> {
    return this.#inTurn(async () => {
      if (tag !== this.#state.tag) return undefined;
      this.#hold(draft);
      if (this.#hasWork || this.#stored) await this.#store(draft);
      return this.#state.tag;
    });
  }

  /** Another server on the same document, or the user, may have changed the file since the last request. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue(() => {
      const stored = this.file.read();
      if (stored && this.#stored ? !stored.equals(this.#stored) : stored !== this.#stored) this.#hold(stored);
      this.#stored = stored;
      return work();
    });
  }

  #hold(bytes: Buffer | undefined): void {
    const text = bytes ? new TextDecoder().decode(bytes) : null;
    this.#state = { text, tag: bytes ? digest(bytes) : '' };
    const draft = parseDraft(text ?? '');
    // What is not understood is never removed.
    this.#hasWork = typeof draft !== 'object' || hasUnsavedWork(draft);
  }

  async #store(draft: Buffer | undefined): Promise<void> {
    try {
      await this.file.write(draft);
      this.#stored = draft;
      this.#isStored = true;
    } catch {
      this.#isStored = false; // the pages then rely on their browsers, and warn if those fail too
    }
  }
}
