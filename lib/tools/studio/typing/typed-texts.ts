import { computed, signal } from '@preact/signals';
import type { Editor } from '../editor.js';
import { describeOwner, findOwnerIds, type Owner, showOwner } from './field-owner.js';
import type { TypingStorage } from './typed-text-storage.js';

/** Text that has been typed into a field and is not in the document. */
export interface TypedText {
  readonly owner: Owner;
  /** The id of the field's element, or its label if it has none. */
  readonly field: string;
  readonly label: string;
  readonly text: string;
  /** Why it was refused, if it was. */
  readonly reason?: string;
}

/** The field that has the keyboard. */
interface FocusedField {
  readonly key: string;
  enter(): void;
}

export function keyOfField({ kind, ids }: Owner, field: string): string {
  return `${kind} ${String(ids)} ${field}`;
}

/** Holds all typed text until it is entered or discarded, so that it outlives its field and the page. */
export class Typing {
  /** By {@link keyOfField}. */
  readonly texts = signal<ReadonlyMap<string, TypedText>>(new Map());
  readonly isTyping = computed(() => this.texts.value.size > 0);
  readonly focused = signal<FocusedField | undefined>(undefined);

  constructor(
    private readonly editor: Editor,
    private readonly storage: TypingStorage,
  ) {}

  /** Brings back what closed pages have left, and selects what the last of it belongs to. */
  async restore(): Promise<void> {
    const stored = await this.storage.takeAbandoned();
    const edition = this.editor.edition.peek();
    const texts = new Map(this.texts.peek());
    for (const { kind, title, parts, ...typed } of stored) {
      const owner = { kind, title, ids: findOwnerIds(edition, kind, parts) };
      const key = keyOfField(owner, typed.field);
      // Two pages may have left text for one field.
      texts.set(texts.has(key) ? `${key} ${texts.size}` : key, { ...typed, owner });
      showOwner(this.editor, owner);
    }
    if (stored.length > 0) this.#change(texts);
  }

  set(key: string, typed: TypedText): void {
    this.#change(new Map(this.texts.peek()).set(key, typed));
  }

  discard(key: string): void {
    const texts = new Map(this.texts.peek());
    if (texts.delete(key)) this.#change(texts);
  }

  /** Enters the text of the field that has the keyboard. Text that is refused stays. */
  enter(): void {
    this.focused.peek()?.enter();
  }

  /** For a page that is going away: enters what can be entered, and leaves the rest for the next page. */
  close(): void {
    this.enter();
    this.#store(true);
  }

  #change(texts: ReadonlyMap<string, TypedText>): void {
    this.texts.value = texts;
    this.#store(false);
  }

  #store(isClosed: boolean): void {
    const edition = this.editor.edition.peek();
    const stored = [...this.texts.peek().values()].map(({ owner, ...typed }) => ({
      ...typed,
      kind: owner.kind,
      title: owner.title,
      parts: describeOwner(edition, owner),
    }));
    this.storage.write(stored, isClosed);
  }
}
