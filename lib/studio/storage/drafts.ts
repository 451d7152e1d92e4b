import { signal } from '@preact/signals';
import { reasonOf } from '../../time/warning.js';
import type { Source } from '../text/source.js';
import { type Draft, parseDraft, printDraft, type Work } from './draft.js';
import type { DraftPlace, Store } from './store.js';

/** Unsaved work that another page has left. `takeUp` makes it this page's own. */
interface Found extends Work {
  readonly source: Source;
  takeUp(): void;
}

const NEWER = 'It is from a newer twopop. Update the package to get it back.';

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

  /** Why the work in some place cannot be opened, if there is any such. That place is left alone. */
  get obstacle(): string | undefined {
    return this.#writers.find(({ obstacle }) => obstacle !== undefined)?.obstacle;
  }

  /** The newest work that can be opened, unless this page has it already. */
  async read(open: (text: string) => Promise<Source>): Promise<Found | undefined> {
    // The places mostly hold the same.
    const sources = new Map<string, Promise<Source>>();
    const openOnce = (text: string): Promise<Source> => sources.get(text) ?? sources.set(text, open(text)).get(text)!;
    const drafts = await Promise.all(
      this.#writers.map((writer) =>
        writer.read(({ date, work }) => (work && date !== this.#date ? openOnce(work.text) : undefined)),
      ),
    );
    const [newest] = drafts.flatMap((draft) => draft ?? []).sort((a, b) => b.date - a.date);
    if (!newest?.work || newest.date <= this.#date) return undefined;
    const takeUp = (): void => void (this.#date = Math.max(this.#date, newest.date));
    return { ...newest.work, source: await openOnce(newest.work.text), takeUp };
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
    const date = this.#date;
    // A note that all is saved comes after this page's last work, and before its next.
    const draft = printDraft({ work, date: work ? date : date + 1 });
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
  /** Why the draft there cannot be opened. It is then neither written over nor removed. */
  obstacle: string | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #owed: (() => Promise<void>) | undefined;

  constructor(private readonly place: DraftPlace) {}

  /** `check` rejects for a draft that cannot be opened. A place that does not answer has none, since another may. */
  async read(check: (draft: Draft) => unknown): Promise<Draft | undefined> {
    const text = await this.place.read().catch(() => null);
    if (text === null) return undefined;
    try {
      const draft = parseDraft(text ?? '');
      if (draft === 'newer') throw new Error(NEWER);
      if (draft) await check(draft);
      this.obstacle = undefined;
      return draft;
    } catch (error) {
      this.obstacle = reasonOf(error);
      return undefined;
    }
  }

  write(draft: string): Promise<void> {
    return this.#inTurn(() => this.place.write(draft));
  }

  /** Removes a draft that is no newer than a date. */
  remove(date: number, note: string): Promise<void> {
    return this.#inTurn(async () => {
      if (date === 0) return;
      const draft = parseDraft((await this.place.read()) ?? '');
      if (draft === 'newer') this.obstacle = NEWER;
      else if ((draft?.date ?? 0) <= date) await this.place.remove(note);
    });
  }

  retry(): Promise<void> {
    return this.#owed ? this.#inTurn(this.#owed) : Promise.resolve();
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    if (this.obstacle !== undefined) return Promise.reject(new Error(this.obstacle));
    this.#owed = job;
    const done = this.#last.then(async () => {
      if (this.#owed !== job) return;
      await job();
      if (this.#owed === job) this.#owed = undefined;
    });
    this.#last = done.catch(() => undefined);
    return done;
  }
}
