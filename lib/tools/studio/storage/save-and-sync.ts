import { computed, effect, signal, untracked } from '@preact/signals';
import { reasonOf } from '../../../core/index.js';
import { DocumentSource, startingText } from '../../../formats/index.js';
import type { Editor } from '../editor.js';
import { BrowserTab } from './browser-tab.js';
import { hasUnsavedWork } from './draft-format.js';
import { DiskWatcher } from './disk-watcher.js';
import { Questions } from './merge-questions.js';
import { createQueue } from './task-queue.js';
import { fingerprintOf, nextRevision, type Revision, startingFrom } from './revision.js';
import { SharedDocument } from './shared-document.js';
import type { Store } from './file-store.js';

/** How often the page polls for changes. Pages of one browser also notify each other at once. */
const POLL_MS = { server: 250, browser: 1000 };
/** The delay before an edit is stored. It lets the edit be drawn first, and limits the writes during a drag. */
const STORE_MS = { edit: 20, drag: 200 };
/** How many downloads are remembered. The user may replace the file with any one of them. */
const MOST_SAVES = 50;

/** The warnings that the user has confirmed for a save. */
interface Consent {
  /** Whether the document may be saved although a game could not play it. */
  readonly hasErrors?: boolean;
  /** The text of the file, which could not be merged, that the save may overwrite. */
  readonly over?: string | null;
}

/** Saves the document, and keeps it in sync with the other pages and the file. Its signals drive the banners. */
export class Saving {
  readonly isDirty = signal(false);
  /** Whether there is no file yet. */
  readonly isNew = computed(() => this.#shared.confirmed.value.baseText === null);
  readonly isBusy = signal(false);
  /** `kept` once the latest edit is in the server's draft or in the browser's storage. */
  readonly draftState = signal<'kept' | 'writing' | 'failed'>('kept');
  /** Why the last save failed, why the server cannot be reached, or why a draft cannot be opened. */
  readonly error = signal<string | undefined>(undefined);
  /** Whether this page is the only one open, has started from unsaved work, and has yet to tell the user. */
  readonly isRecovered = signal(false);
  /** Whether a save is waiting for confirmation, because a game could not play the document. */
  readonly isSaveHeld = signal(false);
  readonly conflict;
  readonly disk: DiskWatcher;
  readonly questions: Questions;

  readonly #shared: SharedDocument;
  #consent: Consent = {};
  #downloaded: string | undefined;
  #isStored = true;
  /** Why the last save or poll failed. */
  #failure: { readonly message: string; readonly lastsUntil: 'poll' | 'save' } | undefined;
  readonly #enqueue = createQueue();
  #nextSync: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #disposers: (() => void)[] = [];

  constructor(
    private readonly editor: Editor,
    readonly store: Store,
    /** Shows a message in the status bar, for as long as `holds` is true. */
    private readonly say: (message: string, holds?: () => boolean) => void,
    readonly tab = new BrowserTab(store.id),
  ) {
    this.#shared = new SharedDocument(editor, store, tab);
    this.disk = new DiskWatcher(editor, this.#shared.merger, store, say);
    this.conflict = this.disk.conflict;
    this.questions = new Questions(editor, this.#shared.questions, store.name);
  }

  /** Joins the shared state, and starts to follow the editor, the other pages and the file. */
  async start(): Promise<void> {
    const { editor, tab, store } = this;
    const shared = this.#shared;
    await this.sync();
    this.isRecovered.value = hasUnsavedWork(shared.confirmed.peek()) && (await tab.otherPages()).length === 0;

    let seen = shared.confirmed.peek();
    const poll = setInterval(() => void this.sync(), store.writesFile ? POLL_MS.server : POLL_MS.browser);
    this.#disposers.push(
      effect(() => {
        const [source, questions, gesture] = [editor.source.value, shared.questions.value, editor.gesture.value];
        const [before, confirmed] = [seen, (seen = shared.confirmed.value)];
        // A new revision arrives during a sync, and that sync goes on until it has sent this page's edits.
        if (confirmed !== before) untracked(() => this.disk.report(before, confirmed));
        else this.#timer ??= setTimeout(() => this.flush(), gesture ? STORE_MS.drag : STORE_MS.edit);
        if (source === confirmed.source && questions.length === confirmed.questions.length) return;
        this.isDirty.value = true;
        this.draftState.value = 'writing';
      }),
      editor.state.subscribe(({ errors }) => errors.length > 0 || (this.isSaveHeld.value = false)),
      // Reverting to the file would drop new edits too, so stop offering it after the first edit.
      editor.past.subscribe((steps) => steps.length === 0 || (this.isRecovered.value = false)),
      this.questions.watch(),
      () => clearInterval(poll),
    );
    tab.listen(() => {
      this.isRecovered.value = false;
      void this.sync();
    });
    tab.announce();
  }

  /** Stores the latest edits at once. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { work } = this.#shared;
    void this.#shared.storeUnsent().then((isStored) => {
      if (isStored && work === this.#shared.work && this.#isStored) this.draftState.value = 'kept';
    });
    this.#updateSignals();
    void this.sync();
  }

  /** Called as the page closes. The next page that polls sends the edits that this page could not. */
  leave(): void {
    this.flush();
    this.tab.leave();
  }

  /** Resolves when this page has tried once more to catch up with the other pages and the file. */
  sync(): Promise<void> {
    return (this.#nextSync ??= this.#enqueue(async () => {
      this.#nextSync = undefined;
      try {
        await this.#catchUp();
        if (this.#failure?.lastsUntil === 'poll') this.#failure = undefined;
      } catch (error) {
        if (this.#failure?.lastsUntil !== 'poll') this.#failure = { message: reasonOf(error), lastsUntil: 'poll' };
        await this.#keepOffline();
      }
      this.#updateSignals();
    }));
  }

  /** Resolves to whether the file now holds the editor's text. */
  save(consent: Consent = {}): Promise<boolean> {
    this.#consent = consent;
    this.editor.gesture.peek()?.finish();
    this.isBusy.value = true;
    return this.#enqueue(async () => {
      try {
        const isSaved = await this.#save(consent);
        this.#failure = undefined;
        return isSaved;
      } catch (error) {
        const isReachable = await this.store.read(this.tab.page).then(Boolean, () => false);
        const message = `${this.store.name} was not saved. ${reasonOf(error)}`;
        this.#failure = { message, lastsUntil: isReachable ? 'save' : 'poll' };
        return false;
      } finally {
        this.#updateSignals();
        this.isBusy.value = false;
      }
    });
  }

  /** Confirms a save that is waiting because the document has errors. */
  saveAnyway(): Promise<boolean> {
    return this.save({ ...this.#consent, hasErrors: true });
  }

  /** Ends a conflict by saving over the file. */
  overwrite(): Promise<boolean> {
    return this.save({ over: this.conflict.peek()!.text });
  }

  /** Ends a conflict by loading the file's text. Undo brings the editor's own text back. */
  takeTheirs(): void {
    this.editor.replace(`Load ${this.store.name}`, this.conflict.peek()!.source!);
  }

  /** Goes back to the file. Undo brings the work back. */
  async revert(): Promise<void> {
    const { editor, store } = this;
    await this.sync();
    if (!this.isRecovered.peek()) return;
    const text = startingText(this.#shared.confirmed.peek().baseText ?? null);
    editor.replace(`Go back to ${store.name}`, DocumentSource.open(text, store.name, editor.source.peek()));
    this.isRecovered.value = false;
  }

  dispose(): void {
    for (const dispose of this.#disposers) dispose();
    this.flush();
    void this.#enqueue(() => this.tab.close());
  }

  /** Syncs with the other pages and the file. Returns the latest revision, or undefined if a drag is in progress. */
  async #catchUp(): Promise<Revision | undefined> {
    const shared = this.#shared;
    await shared.adoptAbandoned();
    for (;;) {
      const { latest, file, isStored, isShared } = await shared.exchange();
      if (isShared) this.isRecovered.value = false;
      this.#isStored = isStored || (latest !== undefined && !hasUnsavedWork(latest));
      if (shared.isSent) this.draftState.value = this.#isStored ? 'kept' : 'failed';
      const next = latest && this.disk.follow(latest, file);
      if (!next) return latest;
      await shared.drafts.replace(next);
    }
  }

  /** Stores new edits in the browser, which is the only place for them while the server cannot be reached. */
  async #keepOffline(): Promise<void> {
    if (this.draftState.peek() !== 'writing') return;
    const { work } = this.#shared;
    const isStored = await this.#shared.storeUnsent();
    if (work === this.#shared.work) this.draftState.value = isStored ? 'kept' : 'failed';
  }

  async #save({ hasErrors = false, over }: Consent): Promise<boolean> {
    const { store, editor } = this;
    for (;;) {
      editor.gesture.peek()?.finish();
      const latest = await this.#catchUp();
      if (!latest) continue;
      const conflict = this.conflict.peek();
      if ((conflict && conflict.text !== over) || this.#shared.questions.peek().length > 0) {
        this.say(
          `${store.name} was not saved. Answer the question above the picture first.`,
          () => this.conflict.value !== undefined || this.#shared.questions.value.length > 0,
        );
        return false;
      }
      const { text, baseText } = latest;
      this.isSaveHeld.value = !hasErrors && text !== baseText && editor.state.peek().errors.length > 0;
      if (this.isSaveHeld.peek()) return false;
      // The other pages are told first. Otherwise they would mistake the saved text for a change on disk.
      const saves = [...latest.saves.slice(-MOST_SAVES), fingerprintOf(text)];
      const announcement = nextRevision(latest, {
        saves,
        lastSave: text,
        ...(conflict?.source && startingFrom(conflict.text)),
      });
      const isAnnounced = text === baseText || (await this.#shared.drafts.replace(announcement));
      if (!isAnnounced || !(await store.save({ base: conflict ? conflict.text : baseText!, text }))) continue;
      if (!store.writesFile) this.#downloaded = text;
      this.isRecovered.value = false;
      await this.#catchUp().catch(() => undefined); // The file is saved. The next poll reports a lost server.
      this.say(store.writesFile ? `Saved ${store.name}.` : `Downloaded ${store.name}. Put it in place of the game's.`);
      return true;
    }
  }

  #updateSignals(): void {
    const { work, confirmed, drafts } = this.#shared;
    const { text, questions } = work;
    const isWork = hasUnsavedWork({ ...confirmed.peek(), text, questions });
    this.isDirty.value = this.conflict.peek() !== undefined || (isWork && text !== this.#downloaded);
    if (!isWork) this.isRecovered.value = false;
    const unopened =
      drafts.openError &&
      `There is unsaved work on ${this.store.name} that cannot be opened, and is left as it is. ${drafts.openError}`;
    this.error.value = this.#failure?.message ?? unopened;
  }
}
