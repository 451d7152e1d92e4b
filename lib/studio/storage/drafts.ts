import { signal } from '@preact/signals';
import { createStore, get, set, type UseStore } from 'idb-keyval';
import * as v from 'valibot';
import { isRecord } from '../../timeline/fields.js';
import type { DraftPlace, Store } from './store.js';

/** A draft is the document's text under one more comment, so that it can be opened as it is if all else fails. */
const HEADER = /^\/\/ twopop-draft (.*)\n/;
const DRAFT_VERSION = 1;

const headerSchema = /* @__PURE__ */ v.object({
  version: v.literal(DRAFT_VERSION),
  /** In milliseconds since 1970. */
  date: v.number(),
  /** Null if all is saved. */
  base: v.nullable(v.string()),
});

/** Unsaved work. */
export interface Work {
  /** The {@link markOf} the file that it started from. */
  readonly base: string;
  readonly text: string;
}

interface Draft {
  readonly date: number;
  readonly work: Work | undefined;
}

/** Tells a file's text from others: its length, and its 32-bit FNV-1a hash by UTF-16 units. */
export function markOf(text: string | null): string {
  if (text === null) return 'none';
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(16)}`;
}

let shelf: UseStore | undefined;

export function browserShelf(): UseStore {
  return (shelf ??= createStore('twopop-studio', 'drafts'));
}

export function inBrowser(id: string): DraftPlace {
  return {
    read: async () => get<string>(id, browserShelf()),
    // A note that all is saved outdates a draft that a server which was down could not be told to remove.
    write: async (draft) => set(id, draft ?? printDraft(undefined), browserShelf()),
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
  async read(): Promise<{ readonly work: Work | undefined; readonly isForeign: boolean }> {
    const drafts = await Promise.all(this.#writers.map((writer) => writer.read()));
    const [newest] = drafts.flatMap((draft) => draft ?? []).sort((a, b) => b.date - a.date);
    return { work: newest?.work, isForeign: this.#writers.some(({ isForeign }) => isForeign) };
  }

  /** There is newer work than any that is being written. */
  expect(): void {
    this.#count++;
    this.state.value = 'writing';
  }

  /** Resolves when every place has been tried. */
  async keep(work: Work | undefined): Promise<void> {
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
      const draft = (await this.place.read()) ?? '';
      const [line = '', json = 'null'] = HEADER.exec(draft) ?? [];
      const header: unknown = JSON.parse(json);
      this.isForeign = isRecord(header) && typeof header.version === 'number' && header.version > DRAFT_VERSION;
      if (!v.is(headerSchema, header)) return undefined;
      const { date, base } = header;
      return { date, work: base === null ? undefined : { base, text: draft.slice(line.length) } };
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

function printDraft(work: Work | undefined): string {
  const header = { version: DRAFT_VERSION, date: Date.now(), base: work?.base ?? null };
  return `// twopop-draft ${JSON.stringify(header)}\n${work?.text ?? ''}`;
}
