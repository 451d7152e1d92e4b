import { signal } from '@preact/signals';
import { createStore, get, set, type UseStore } from 'idb-keyval';
import * as v from 'valibot';
import { isRecord } from '../../timeline/fields.js';
import type { Save } from './protocol.js';
import type { DraftPlace, Store } from './store.js';

const DRAFT_FORMAT = 'twopop-draft';
const DRAFT_VERSION = 1;

const draftSchema = /* @__PURE__ */ v.object({
  format: v.literal(DRAFT_FORMAT),
  version: v.literal(DRAFT_VERSION),
  /** In milliseconds since 1970. */
  date: v.number(),
  /** The file's text that the work started from, and the text that it has come to. Null if all is saved. */
  work: v.nullable(v.object({ base: v.nullable(v.string()), text: v.string() })),
});

type Draft = v.InferOutput<typeof draftSchema>;

let shelf: UseStore | undefined;

export function browserShelf(): UseStore {
  return (shelf ??= createStore('twopop-studio', 'drafts'));
}

export function inBrowser(id: string): DraftPlace {
  return {
    read: async () => get<string>(id, browserShelf()),
    // A note that all is saved outdates a draft that a server which was down could not be told to remove.
    write: async (draft) => set(id, draft ?? printDraft(null), browserShelf()),
  };
}

/** Unsaved work, kept in every place there is, so that it survives the loss of the page, the browser or the server. */
export class Drafts {
  /** `kept` once the latest work is in at least one place. */
  readonly state = signal<'kept' | 'writing' | 'failed'>('kept');
  readonly #writers: Writer[];
  #count = 0;

  constructor(places: Store['drafts']) {
    this.#writers = places.map((place) => new Writer(place));
  }

  /** The newest work. `isForeign` if a place holds a draft that this release cannot read; that place is then left alone. */
  async read(): Promise<{ readonly work: Save | undefined; readonly isForeign: boolean }> {
    const drafts = await Promise.all(this.#writers.map((writer) => writer.read()));
    const [newest] = drafts.flatMap((draft) => draft ?? []).sort((a, b) => b.date - a.date);
    return { work: newest?.work ?? undefined, isForeign: this.#writers.some(({ isForeign }) => isForeign) };
  }

  /** Resolves when every place has been tried. */
  async keep(work: Save | undefined): Promise<void> {
    const count = ++this.#count;
    const draft = work && printDraft(work);
    const settle = (state: 'kept' | 'failed'): void => {
      if (count === this.#count) this.state.value = state;
    };
    this.state.value = work ? 'writing' : 'kept';
    const writes = this.#writers.map((writer) => writer.write(draft));
    Promise.any(writes).then(
      () => settle('kept'),
      () => settle(work ? 'failed' : 'kept'),
    );
    await Promise.allSettled(writes);
  }
}

/** Writes to one place in order, and skips what is outdated before its turn. */
class Writer {
  isForeign = false;
  #last: Promise<unknown> = Promise.resolve();
  #count = 0;

  constructor(private readonly place: DraftPlace) {}

  async read(): Promise<Draft | undefined> {
    try {
      const draft: unknown = JSON.parse((await this.place.read()) ?? 'null');
      this.isForeign = isRecord(draft) && typeof draft.version === 'number' && draft.version > DRAFT_VERSION;
      return v.is(draftSchema, draft) ? draft : undefined;
    } catch {
      return undefined; // the other place may have it
    }
  }

  write(draft: string | undefined): Promise<void> {
    if (this.isForeign) return Promise.reject(new Error('It holds a newer draft.'));
    const count = ++this.#count;
    const write = this.#last.then(() => (count === this.#count ? this.place.write(draft) : undefined));
    this.#last = write.catch(() => undefined);
    return write;
  }
}

function printDraft(work: Save | null): string {
  return JSON.stringify({ format: DRAFT_FORMAT, version: DRAFT_VERSION, date: Date.now(), work } satisfies Draft);
}
