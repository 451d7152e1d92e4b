/** Keeps one page's typed text in `localStorage`, which can be written while the page unloads. */
import * as v from 'valibot';
import { OWNER_KINDS } from './field-owner.js';

/** The number is the version of what is stored, so that no release reads or removes that of a later one. */
const PREFIX = 'twopop-typing-1';

const recordSchema = /* @__PURE__ */ (() =>
  v.object({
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
  }))();

type StoredRecord = v.InferOutput<typeof recordSchema>;
export type StoredText = StoredRecord['texts'][number];

/**
 * Each page has a record of its own, and holds a Web Lock of that name while it lives. A new page takes over the
 * records of the pages that have closed or crashed, and leaves those of the open ones alone.
 */
export class TypingStorage {
  readonly #prefix: string;
  readonly #key: string;
  #isLocked = false;

  constructor(documentId: string) {
    this.#prefix = `${PREFIX} ${JSON.stringify(documentId)} `;
    this.#key = this.#prefix + Math.random().toString(36).slice(2);
  }

  /** Where the browser allows no storage, the text is still in the page, and the header still says so. */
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

  /** Removes and returns what other pages have left. */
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

/** A page that is not a secure context has none. */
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
