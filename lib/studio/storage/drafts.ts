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
  const write = async (draft: string): Promise<void> => set(id, draft, browserShelf());
  return { read: async () => get<string>(id, browserShelf()), write, remove: write };
}

/** Unsaved work, kept in every place there is, so that it survives the loss of the page, the browser or the server. */
export class Drafts {
  /** `kept` once the latest work is in at least one place. */
  readonly state = signal<'kept' | 'writing' | 'failed'>('kept');
  readonly #writers: Writer[];
  #count = 0;
  /** That of the last draft which this page has written or taken up. */
  #date = 0;

  constructor(places: Store['drafts']) {
    this.#writers = places.map((place) => new Writer(place));
  }

  /** Whether a place holds a draft that this release cannot read. That place is left alone. */
  get isForeign(): boolean {
    return this.#writers.some(({ isForeign }) => isForeign);
  }

  /** The newest work, if another page has left it. `takeUp` makes it this page's own. */
  async read(): Promise<(Work & { takeUp(): void }) | undefined> {
    const drafts = await Promise.all(this.#writers.map((writer) => writer.read()));
    const [newest] = drafts.flatMap((draft) => draft ?? []).sort((a, b) => b.date - a.date);
    if (!newest?.work || newest.date <= this.#date) return undefined;
    return { ...newest.work, takeUp: () => (this.#date = Math.max(this.#date, newest.date)) };
  }

  /** There is newer work than any that is being written. */
  expect(): void {
    this.#count++;
    this.state.value = 'writing';
  }

  /** With no work, it removes this page's own drafts, and no newer one. Resolves when every place has been tried. */
  async keep(work: Work | undefined): Promise<void> {
    const count = ++this.#count;
    const settle = (state: 'kept' | 'failed'): void => {
      if (count === this.#count) this.state.value = state;
    };
    this.state.value = work ? 'writing' : 'kept';
    if (work) this.#date = Math.max(Date.now(), this.#date + 2);
    const [date, draft] = [this.#date, printDraft(work, work ? this.#date : this.#date + 1)];
    const writes = this.#writers.map((writer) => (work ? writer.write(draft) : writer.remove(date, draft)));
    Promise.any(writes).then(
      () => settle('kept'),
      () => settle(work ? 'failed' : 'kept'),
    );
    await Promise.allSettled(writes);
  }

  /** Does again what has failed in a place that may be back. */
  async retry(): Promise<void> {
    await Promise.allSettled(this.#writers.map((writer) => writer.retry()));
  }
}

/** Writes to one place in order, and skips what is outdated before its turn. */
class Writer {
  isForeign = false;
  #last: Promise<unknown> = Promise.resolve();
  #owed: (() => Promise<void>) | undefined;

  constructor(private readonly place: DraftPlace) {}

  /** One that cannot be read counts as none, since the other place may have it. */
  read(): Promise<Draft | undefined> {
    return this.#read().catch(() => undefined);
  }

  write(draft: string): Promise<void> {
    return this.#inTurn(() => this.place.write(draft));
  }

  /** Removes a draft that is no newer than a date. */
  remove(date: number, note: string): Promise<void> {
    return this.#inTurn(async () => {
      const draft = date > 0 ? await this.#read() : undefined;
      if (date > 0 && !this.isForeign && (draft?.date ?? 0) <= date) await this.place.remove(note);
    });
  }

  retry(): Promise<void> {
    return this.#owed ? this.#inTurn(this.#owed) : Promise.resolve();
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    if (this.isForeign) return Promise.reject(new Error('It holds a newer draft.'));
    this.#owed = job;
    const done = this.#last.then(async () => {
      if (this.#owed !== job) return;
      await job();
      if (this.#owed === job) this.#owed = undefined;
    });
    this.#last = done.catch(() => undefined);
    return done;
  }

  async #read(): Promise<Draft | undefined> {
    const draft = (await this.place.read()) ?? '';
    const [line = '', json = 'null'] = HEADER.exec(draft) ?? [];
    const header: unknown = JSON.parse(json);
    this.isForeign = isRecord(header) && typeof header.version === 'number' && header.version > DRAFT_VERSION;
    if (!v.is(headerSchema, header)) return undefined;
    const { date, base } = header;
    return { date, work: base === null ? undefined : { base, text: draft.slice(line.length) } };
  }
}

function printDraft(work: Work | undefined, date: number): string {
  const header = { version: DRAFT_VERSION, date, base: work?.base ?? null };
  return `// twopop-draft ${JSON.stringify(header)}\n${work?.text ?? ''}`;
}
