/** Keeps one page's typed text in `localStorage`, which can be written while the page unloads. */
import * as v from 'valibot';
import { OWNER_KINDS } from './field-owner.js';

/** The number is the version of the stored format, so that an older release leaves a newer release's records alone. */
const PREFIX = 'twopop-typing-1';

const recordSchema = v.object({
  isClosed: v.boolean(),
  texts: v.array(
    v.object({
      kind: v.picklist(OWNER_KINDS),
      title: v.string(),
      parts: v.array(v.object({ content: v.string(), path: v.string() })),
      field: v.string(),
      label: v.string(),
      text: v.string(),
      reason: v.optional(v.string()),
    }),
  ),
});

type StoredRecord = v.InferOutput<typeof recordSchema>;
export type StoredText = StoredRecord['texts'][number];

/**
 * Each page has a record of its own, and holds a Web Lock of that name while it lives. A new page takes over the
 * records of the pages that have closed or crashed, and leaves those of the open ones alone.
 */
export class TypedTextStorage {
  readonly #prefix: string;
  readonly #key: string;
  #isLocked = false;

  constructor(documentId: string) {
    this.#prefix = `${PREFIX} ${JSON.stringify(documentId)} `;
    this.#key = this.#prefix + Math.random().toString(36).slice(2);
  }

  /** If the browser allows no storage, the text stays in the page, and the toolbar still shows "Unsaved". */
  write(texts: StoredText[], isClosed: boolean): void {
    try {
      if (texts.length === 0) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify({ isClosed, texts } satisfies StoredRecord));
    } catch {
      return;
    }
    if (this.#isLocked || texts.length === 0) return;
    this.#isLocked = true;
    locks()
      ?.request(this.#key, () => new Promise(() => undefined))
      .catch(() => undefined);
  }

  /** Removes and returns the text that closed or crashed pages have left. */
  async takeAbandoned(): Promise<StoredText[]> {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix) && key !== this.#key);
      const held = keys.length > 0 ? ((await locks()?.query())?.held ?? []) : [];
      return keys.flatMap((key) => {
        const record = read(key);
        if (!record || (!record.isClosed && held.some(({ name }) => name === key))) return [];
        localStorage.removeItem(key);
        return record.texts;
      });
    } catch {
      return []; // The browser allows no storage.
    }
  }
}

/** Web Locks exist only in a secure context. */
function locks(): LockManager | undefined {
  return (navigator as Partial<Navigator>).locks;
}

function read(key: string): StoredRecord | undefined {
  try {
    return v.parse(recordSchema, JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}
