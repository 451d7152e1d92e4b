import { createHash } from 'node:crypto';
import { hasUnsavedWork, parseDraft } from '../../studio/storage/draft-format.js';
import type { DraftState, ServerState } from '../../studio/storage/server-protocol.js';
import { createQueue } from '../../studio/storage/task-queue.js';

/** Reads and writes the stored draft. Undefined stands for no draft. */
export interface DraftFile {
  read(): Buffer | undefined;
  write(draft: Buffer | undefined): Promise<void>;
}

/** A page's last request. `turn` counts the requests of all pages. */
interface Poll {
  readonly turn: number;
  readonly atMs: number;
  readonly tag: string | null;
}

/** A page that has not polled for this long counts as closed. */
const ABSENT_MS = 3000;

/** A short hash of some content. */
export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

/**
 * The server's copy of the draft (the unsaved edits), shared by all pages that edit one document. A page may replace
 * the draft only if it sends the tag (a hash) of the current one. It gets its answer once the new draft is on disk. A
 * draft with no unsaved work is kept only in memory.
 */
export class SharedDraft {
  #state: DraftState = { text: null, tag: '' };
  #hasWork = false;
  #isStored = true;
  /** What the file held when it was last read or written. */
  #stored: Buffer | undefined;
  #turn = 0;
  readonly #queue = createQueue();
  readonly #polls = new Map<string, Poll>();

  constructor(private readonly file: DraftFile) {}

  /** Answers the poll of a page. `tag` is the tag of the draft that the page already has. */
  read(page: string, tag: string | null): Promise<Omit<ServerState, 'file'>> {
    return this.#inTurn(async () => {
      const atMs = Date.now();
      const previous = this.#polls.get(page);
      for (const [each, poll] of this.#polls) if (atMs - poll.atMs > ABSENT_MS) this.#polls.delete(each);
      this.#polls.set(page, { turn: ++this.#turn, atMs, tag });
      // The draft file is removed only when every page has seen the last save. Otherwise, after a restart of the
      // server, a page would mistake its own older state for unsaved work.
      const isSeenByAll = [...this.#polls.values()].every((poll) => poll.tag === this.#state.tag);
      if (this.#stored && !this.#hasWork && isSeenByAll) await this.#store(undefined);
      const isShared = previous !== undefined && previous.turn < this.#turn - 1;
      return { draft: tag === this.#state.tag ? undefined : this.#state, isStored: this.#isStored, isShared };
    });
  }

  /** Replaces the draft and returns its new tag. Returns undefined if `tag` is not the tag of the current draft. */
  replace(tag: string, draft: Buffer): Promise<string | undefined> {
    return this.#inTurn(async () => {
      if (tag !== this.#state.tag) return undefined;
      this.#hold(draft);
      if (this.#hasWork || this.#stored) await this.#store(draft);
      return this.#state.tag;
    });
  }

  /** Runs requests one at a time. Each first reads the file, which the user or another server may have changed. */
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
    // A draft that cannot be parsed counts as unsaved work, so that it is never removed.
    this.#hasWork = typeof draft !== 'object' || hasUnsavedWork(draft);
  }

  async #store(draft: Buffer | undefined): Promise<void> {
    try {
      await this.file.write(draft);
      this.#stored = draft;
      this.#isStored = true;
    } catch {
      this.#isStored = false; // The pages then rely on their browser's storage, and warn if that fails too.
    }
  }
}
