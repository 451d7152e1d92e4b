import { computed, signal } from '@preact/signals';
import type { Editor } from '../editor.js';
import { describeOwner, type FieldOwner, findOwnerIds, showOwner } from './field-owner.js';
import type { TypedTextStorage } from './typed-text-storage.js';

/** Text that has been typed into a field and is not in the document. */
export interface TypedText {
  readonly owner: FieldOwner;
  /** The id of the field's element, or its label if it has none. */
  readonly field: string;
  readonly label: string;
  readonly text: string;
  /** The reason, if the text was rejected. */
  readonly reason?: string;
}

export function keyOfField({ kind, ids }: FieldOwner, field: string): string {
  return `${kind} ${String(ids)} ${field}`;
}

/** Holds all typed text until it is entered or discarded, so that it survives the removal of its field and a reload. */
export class TypedTexts {
  /** By {@link keyOfField}. */
  readonly texts = signal<ReadonlyMap<string, TypedText>>(new Map());
  readonly hasText = computed(() => this.texts.value.size > 0);
  /** The field that has the focus. */
  readonly focused = signal<{ readonly key: string; enter(): void } | undefined>(undefined);

  constructor(
    private readonly editor: Editor,
    private readonly storage: TypedTextStorage,
  ) {}

  /** Restores the text that closed pages have left, and selects the owner of the last text. */
  async restore(): Promise<void> {
    const stored = await this.storage.takeAbandoned();
    const state = this.editor.state.peek();
    const texts = new Map(this.texts.peek());
    for (const { kind, title, parts, ...typed } of stored) {
      const owner = { kind, title, ids: findOwnerIds(state, kind, parts) };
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

  /** Enters the text of the focused field. Text that is rejected stays. */
  enter(): void {
    this.focused.peek()?.enter();
  }

  /** Call this when the page closes. It enters what can be entered, and stores the rest for the next page. */
  close(): void {
    this.enter();
    this.#store(true);
  }

  #change(texts: ReadonlyMap<string, TypedText>): void {
    this.texts.value = texts;
    this.#store(false);
  }

  #store(isClosed: boolean): void {
    const state = this.editor.state.peek();
    const stored = [...this.texts.peek().values()].map(({ owner, ...typed }) => ({
      ...typed,
      kind: owner.kind,
      title: owner.title,
      parts: describeOwner(state, owner),
    }));
    this.storage.write(stored, isClosed);
  }
}
