import { batch, signal } from '@preact/signals';
import { DocumentSource, startingText } from '../../../formats/index.js';
import type { Editor } from '../editor.js';
import { merge } from '../merge/merge-without-new-errors.js';
import type { BrowserTab } from './browser-tab.js';
import { DraftStorage, type StoredState } from './draft-storage.js';
import { hasUnsavedWork, VERSION_1_SERIES } from './draft-format.js';
import { tryToOpen } from './open-document.js';
import { RevisionMerger } from './revision-merger.js';
import {
  firstRevision,
  mergeQuestions,
  nextRevision,
  type Question,
  questionsFor,
  type Revision,
  withIncluded,
  type Work,
} from './revision.js';
import type { Store } from './file-store.js';

/** Work with its parsed text. The objects in `source` share their ids with the editor's document. */
interface OpenWork extends Work {
  readonly source: DocumentSource;
}

/** The last revision that a page has seen. */
export interface Confirmed extends Revision, OpenWork {}

/**
 * Keeps one editor in sync with all other pages that have the same document open. Their shared state is a series of
 * numbered revisions, and a revision is stored only if it follows the latest one. A page that is behind merges its
 * edits with the latest revision, and tries again. Until its edits are in a revision, it keeps them in the browser.
 */
export class SharedDocument {
  readonly drafts: DraftStorage;
  readonly merger: RevisionMerger;
  readonly confirmed;
  /** This page's open questions. A change to this list is sent like an edit. */
  readonly questions = signal<Question[]>([]);
  #sent: { readonly count: number; readonly work: OpenWork }[] = [];
  #sendCount = 0;
  #hasStoredUnsent = false;
  #isBackedUp = true;
  #work: OpenWork;

  constructor(
    private readonly editor: Editor,
    private readonly store: Store,
    private readonly tab: BrowserTab,
  ) {
    this.drafts = new DraftStorage(store, tab);
    this.merger = new RevisionMerger(editor, store.name);
    const source = editor.source.peek();
    const { text } = source;
    const file = startingText(store.opened) === text ? store.opened : text;
    this.confirmed = signal<Confirmed>((this.#work = { ...firstRevision(text, file), source }));
  }

  /** What the editor holds now. */
  get work(): OpenWork {
    const [source, questions] = [this.editor.source.peek(), this.questions.peek()];
    if (source !== this.#work.source || questions !== this.#work.questions)
      this.#work = { source, questions, text: source.text };
    return this.#work;
  }

  /** Whether the shared state has all that the editor holds. */
  get isSent(): boolean {
    const [work, confirmed] = [this.work, this.confirmed.peek()];
    const idsOf = ({ questions }: Work): string => String(questions.map(({ id }) => id));
    return this.#sent.length === 0 && work.text === confirmed.text && idsOf(work) === idsOf(confirmed);
  }

  /** Stores the edits that are not in a revision yet, and returns whether that worked. It may be called at any time. */
  storeUnsent(): Promise<boolean> {
    const plain = ({ text, questions }: Work): Work => ({ text, questions });
    const sent = this.#sent.map(({ count, work }) => ({ count, work: plain(work) }));
    const unsent = this.isSent ? undefined : { base: plain(this.confirmed.peek()), work: plain(this.work), sent };
    if (!unsent && !this.#hasStoredUnsent) return Promise.resolve(true);
    this.#hasStoredUnsent = unsent !== undefined;
    return this.tab.writeUnsent(this.tab.page, unsent).then(
      () => true,
      () => false,
    );
  }

  /**
   * Receives the changes of other pages, and sends this page's. `latest` is undefined if the editor differs from the
   * latest revision because of a drag. Rejects if the server does not answer. Calls must not overlap.
   */
  async exchange(): Promise<Omit<StoredState, 'draft'> & { readonly latest: Revision | undefined }> {
    let hasSent = false;
    for (;;) {
      const { draft, ...stored } = await this.drafts.read();
      const latest = draft?.series === VERSION_1_SERIES ? undefined : draft;
      const next = latest ? await this.#recover(latest) : await this.#start(draft, stored.file);
      if (next) {
        await this.drafts.replace(next);
        continue;
      }
      const isShown = await this.#receive(latest!);
      const isStored = stored.isStored || this.#isBackedUp;
      if (isShown && this.isSent) return { ...stored, isStored, latest };
      // A drag changes the document continuously, so its state is sent only once for each call.
      if (!isShown || (hasSent && this.editor.gesture.peek())) return { ...stored, isStored, latest: undefined };
      await this.#send(latest!);
      hasSent = true;
    }
  }

  /** Merges the edits that other pages of this browser had not sent when they closed. */
  async adoptAbandoned(): Promise<void> {
    const abandoned = await this.tab.readAbandoned().catch(() => []);
    for (const [page, unsent] of abandoned) {
      const { error } = tryToOpen(unsent.work.text, this.store.name);
      this.drafts.openError ??= error;
      if (error !== undefined) continue;
      for (;;) {
        const { latest } = await this.exchange();
        if (!latest) return;
        const next = this.merger.withUnsent(latest, page, unsent);
        if (!next) break;
        await this.drafts.replace(next);
      }
      await this.tab.writeUnsent(page, undefined);
    }
  }

  /** The first revision of a series. It holds the file's text, or the newest draft of version 1. */
  async #start(draft: Revision | undefined, file: string | null): Promise<Revision> {
    const drafts = [draft, await this.drafts.readBackup()].filter((each) => each?.series === VERSION_1_SERIES);
    const [newest] = drafts.sort((a, b) => b!.number - a!.number);
    const start = file && tryToOpen(file, this.store.name).source ? file : (this.confirmed.peek().baseText ?? null);
    const first = firstRevision(startingText(start), start);
    if (!newest) return first;
    const { text, base, baseText } = hasUnsavedWork(newest) ? newest : first;
    return { ...first, text, base, baseText, included: { [VERSION_1_SERIES]: newest.number } };
  }

  /** The next revision, if this page or this browser knows of unsaved work that the server has lost. */
  async #recover(latest: Revision): Promise<Revision | undefined> {
    const confirmed = this.confirmed.peek();
    if (latest.series === confirmed.series && latest.number >= confirmed.number) return undefined;
    for (const earlier of [await this.drafts.readBackup(), confirmed]) {
      const next = earlier && this.merger.withEarlierWork(latest, earlier);
      if (next) return next;
    }
    return undefined;
  }

  /** Merges a revision into the editor. Returns false if that has to wait for the end of a drag. */
  async #receive(latest: Revision): Promise<boolean> {
    const { editor } = this;
    const confirmed = this.confirmed.peek();
    if (latest.series === confirmed.series && latest.number === confirmed.number && latest.text === confirmed.text)
      return true;
    this.#isBackedUp = await this.drafts.backUp();
    const base = this.#sent.find(({ count }) => count === latest.included[this.tab.page])?.work ?? confirmed;
    const isUnchanged = latest.text === base.text;
    if (!isUnchanged && editor.gesture.peek()) return false;

    const source = isUnchanged ? base.source : DocumentSource.open(latest.text, this.store.name, base.source);
    const own = this.work;
    const questions = mergeQuestions(base, own, latest);
    const sources = { base: base.source, own: own.source, other: source };
    const { kept, alternative } = isUnchanged ? { kept: own.source } : merge(sources, editor.state.peek(), 'other');
    if (alternative) questions.push(...questionsFor('page', kept.text, alternative.text));
    this.#sent = [];
    batch(() => {
      if (kept !== own.source) editor.receive(kept);
      this.questions.value = questions;
      this.confirmed.value = { ...latest, source };
    });
    await this.storeUnsent();
    return true;
  }

  /**
   * Sends this page's work as the next revision. The response may get lost, so the page learns whether the work was
   * accepted from the next revision that it reads.
   */
  async #send(latest: Revision): Promise<void> {
    const { work } = this;
    if (this.#sent.at(-1)?.work !== work) this.#sent.push({ count: ++this.#sendCount, work });
    await this.storeUnsent();
    const included = withIncluded(latest, this.tab.page, this.#sendCount);
    await this.drafts.replace(nextRevision(latest, { text: work.text, questions: work.questions, included }));
  }
}
