import { batch, effect, signal } from '@preact/signals';
import { reasonOf } from '../../time/warning.js';
import type { Editor } from '../editor.js';
import { Source, startingText } from '../text/source.js';
import { markOf } from './draft.js';
import type { Drafts } from './drafts.js';
import type { Store } from './store.js';

/** The file as someone else has left it. */
export interface Conflict {
  /** Null if it has been deleted. */
  readonly text: string | null;
  /** Undefined if it cannot be opened, which `fault` then explains. */
  readonly source: Source | undefined;
  readonly fault: string | undefined;
}

const POLL_MS = 1000;
/** How long after an edit its draft is written: once the edit has been drawn, and during a drag only now and then. */
const DRAFT_MS = { edit: 60, drag: 300 };

/** Keeps the editor's text, its draft and its file in step. Nothing is written over a text that the editor has not seen. */
export class Saving {
  readonly isDirty = signal(false);
  /** Whether there is no file yet. */
  readonly isNew = signal(false);
  readonly isBusy = signal(false);
  readonly conflict = signal<Conflict | undefined>(undefined);
  /** Why the last save failed, why the file cannot be watched, or why a draft cannot be opened. */
  readonly fault = signal<string | undefined>(undefined);
  /** Whether the editor has started from a draft, and the user has yet to hear of that. */
  readonly isRecovered = signal(false);

  /** The file's text, as the editor last took it or left it. */
  #base: string | null = null;
  /** Its mark. After a recovery that may be of a text which the file has no more, and `#base` then counts for nothing. */
  #mark = '';
  #isBaseLost = false;
  /** A text that may have been written although no answer came, or that has been downloaded. */
  #sent: string | undefined;
  #isUnreachable = false;
  #queue: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #ends: (() => void)[] = [];

  constructor(
    private readonly editor: Editor,
    readonly store: Store,
    readonly drafts: Drafts,
    private readonly say: (message: string) => void,
  ) {
    this.#rebase(store.opened);
    this.isNew.value = store.opened === null;
  }

  /** Takes up any draft, and starts to watch the editor and the file. */
  async start(): Promise<void> {
    await this.recover();

    let seen = this.editor.source.peek();
    const watch = effect(() => {
      const [source, gesture] = [this.editor.source.value, this.editor.gesture.value];
      if (source === seen) return;
      seen = source;
      this.isDirty.value = true;
      this.drafts.expect();
      this.#timer ??= setTimeout(() => void this.#keep(), gesture ? DRAFT_MS.drag : DRAFT_MS.edit);
    });
    let isPolling = false;
    const poll = setInterval(() => {
      if (isPolling) return;
      isPolling = true;
      void this.#inTurn(() => this.#poll()).finally(() => (isPolling = false));
    }, POLL_MS);
    this.#ends.push(watch, () => clearInterval(poll));
  }

  /** Takes up the work that another page has left, unless this one has some of its own. */
  recover(): Promise<void> {
    return this.#inTurn(async () => {
      const { editor, store } = this;
      const work = await this.drafts.read((text) => Source.open(text, store.name));
      const { obstacle } = this.drafts;
      if (obstacle !== undefined)
        this.fault.value ??= `There is unsaved work on ${store.name} that cannot be opened, and is left as it is. ${obstacle}`;
      if (!work || this.isDirty.peek() || editor.gesture.peek()) return;
      work.takeUp();
      if (work.text !== this.#base) {
        editor.replace('Recover unsaved work', work.source);
        this.isRecovered.value = true;
        this.#isBaseLost = work.base !== this.#mark;
        this.#mark = work.base;
        await this.#meet(this.#base);
      }
      void this.#keep();
    });
  }

  /** Resolves to whether the file now holds the editor's text. */
  save(): Promise<boolean> {
    this.editor.gesture.peek()?.finish();
    this.isBusy.value = true;
    return this.#inTurn(() => this.#save()).finally(() => (this.isBusy.value = false));
  }

  /** Ends a conflict by saving over the other text. */
  overwrite(): Promise<boolean> {
    this.#rebase(this.conflict.peek()!.text);
    this.conflict.value = undefined;
    return this.save();
  }

  /** Ends a conflict by taking the other text. Undo brings the editor's own back. */
  takeTheirs(): void {
    const { text, source } = this.conflict.peek()!;
    this.#take(text, source!);
  }

  /** Goes back to the file. Undo brings the work back. */
  async revert(): Promise<void> {
    const { name } = this.store;
    this.editor.replace(`Go back to ${name}`, await Source.open(startingText(this.#base), name));
    this.isRecovered.value = false;
  }

  dispose(): void {
    for (const end of this.#ends) end();
    if (this.#timer !== undefined) void this.#keep();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #save(): Promise<boolean> {
    const { store } = this;
    if (this.conflict.peek()) return false;
    const { text } = this.editor.source.peek();
    try {
      // An earlier save may have been written with no answer.
      const state = this.#sent === undefined ? undefined : await store.poll();
      if (state) await this.#meet(state.text);
      if (this.conflict.peek()) return false;
      this.#sent = text;
      const other = await store.save({ base: this.#base, text });
      this.fault.value = undefined;
      if (other) await this.#meet(other.text);
      else if (store.isDirect) this.#rebase(text);
      if (store.isDirect) this.#sent = undefined;
      if (other && other.text !== text) return false;
      this.isRecovered.value = false;
      await this.#keep();
      this.say(store.isDirect ? `Saved ${store.name}.` : `Downloaded ${store.name}. Put it in place of the game's.`);
      return true;
    } catch (error) {
      this.fault.value = `${store.name} was not saved. ${reasonOf(error)}`;
      return false;
    }
  }

  async #poll(): Promise<void> {
    try {
      const state = await this.store.poll();
      if (state) await this.#meet(state.text);
      if (!this.#isUnreachable) return;
      this.#isUnreachable = false;
      this.fault.value = undefined;
      await this.drafts.retry();
    } catch (error) {
      if (!this.#isUnreachable) this.fault.value ??= reasonOf(error);
      this.#isUnreachable = true;
    }
  }

  /** Deals with the file's text, which may be news. */
  async #meet(text: string | null): Promise<void> {
    const { editor, store } = this;
    const isKnown = !this.#isBaseLost && text === this.#base;
    if (isKnown || text === this.#sent || text === editor.source.peek().text) {
      const isNews = !isKnown || this.conflict.peek();
      this.#rebase(text);
      if (store.isDirect && !isKnown) this.#sent = undefined;
      this.conflict.value = undefined;
      if (isNews) void this.#keep();
      return;
    }
    let source: Source | undefined;
    let fault: string | undefined;
    try {
      source = text === null ? undefined : await Source.open(text, store.name);
    } catch (error) {
      fault = reasonOf(error);
    }
    const isUntouched = editor.source.peek().text === startingText(this.#base) && !editor.gesture.peek();
    if (source && isUntouched && !this.#isBaseLost) {
      this.#take(text, source);
      this.say(`${store.name} changed on disk, and was reloaded.`);
      return;
    }
    this.conflict.value = { text, source, fault };
    void this.#keep();
  }

  #take(text: string | null, source: Source): void {
    this.#rebase(text);
    this.#sent = undefined;
    batch(() => {
      this.conflict.value = undefined;
      this.isRecovered.value = false;
      this.editor.replace(`Reload ${this.store.name}`, source);
    });
  }

  /** A download leaves the draft, since only the file itself can show that the download has taken its place. */
  #keep(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { text } = this.editor.source.peek();
    const conflict = this.conflict.peek();
    // The text of a file that has been deleted is nowhere else.
    const isWork = text !== startingText(this.#base) || this.#isBaseLost || conflict?.text === null;
    this.isNew.value = this.#base === null;
    this.isDirty.value = conflict !== undefined || (isWork && (this.store.isDirect || text !== this.#sent));
    return this.drafts.keep(isWork ? { base: this.#mark, text } : undefined);
  }

  #rebase(text: string | null): void {
    this.#base = text;
    this.#mark = markOf(text);
    this.#isBaseLost = false;
  }
}
