import { computed, signal } from '@preact/signals';
import * as v from 'valibot';
import type { Editor } from '../editor.js';
import type { BrowserTab } from '../storage/browser-tab.js';
import { readLocal, writeLocal } from '../storage/local-storage.js';
import { describeOwner, type FieldOwner, findOwnerIds, OWNER_KINDS, showOwner } from './field-owner.js';

const typedSchema = v.object({
  /** The id of the field's element, or its label if it has none. */
  field: v.string(),
  label: v.string(),
  text: v.string(),
  /** The reason, if the text was rejected. */
  reason: v.optional(v.string()),
});

/** What each page keeps in `localStorage`. Every later release has to read it. */
const recordSchema = v.object({
  isClosed: v.boolean(),
  texts: v.array(
    v.object({
      ...typedSchema.entries,
      kind: v.picklist(OWNER_KINDS),
      title: v.string(),
      parts: v.array(v.object({ content: v.string(), path: v.string() })),
    }),
  ),
});

/** Text that has been typed into a field and is not in the document. */
export type TypedText = v.InferOutput<typeof typedSchema> & { readonly owner: FieldOwner };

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
  /** The start of the key of each page's record. The 1 is the version of the record's format. */
  readonly #prefix: string;

  constructor(
    private readonly editor: Editor,
    private readonly tab: BrowserTab,
  ) {
    this.#prefix = `twopop-typing-1 ${JSON.stringify(tab.id)} `;
  }

  /** Restores the text that closed or crashed pages have left, and selects what the last text was typed for. */
  async restore(): Promise<void> {
    const open = [this.tab.page, ...(await this.tab.otherPages().catch(() => []))];
    const left = readLocal(this.#prefix, recordSchema).filter(([id, { isClosed }]) => isClosed || !open.includes(id));
    for (const [page] of left) writeLocal(this.#prefix + page, undefined);
    const stored = left.flatMap(([, { texts }]) => texts);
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

  /** Applies the focused field's text to the document. Rejected text stays in the field. */
  enter(): void {
    this.focused.peek()?.enter();
  }

  /** Call this when the page closes. Applies the focused field's text, and stores other text for the next page. */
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
    const texts = [...this.texts.peek().values()].map(({ owner, ...typed }) => ({
      ...typed,
      kind: owner.kind,
      title: owner.title,
      parts: describeOwner(state, owner),
    }));
    const record: v.InferOutput<typeof recordSchema> = { isClosed, texts };
    writeLocal(this.#prefix + this.tab.page, texts.length > 0 ? record : undefined);
  }
}
