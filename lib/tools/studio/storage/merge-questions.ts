import { computed, effect, type Signal } from '@preact/signals';
import { DocumentSource } from '../../../formats/index.js';
import type { Editor } from '../editor.js';
import { versionsOf } from '../merge/merge-without-new-errors.js';
import { combine, type Difference, differencesOf, type Versions } from '../merge/three-way-merge.js';
import { type Question, questionsFor } from './revision.js';

/** A merge conflict, with the places where the document still differs from the version that was left out. */
export interface OpenQuestion {
  readonly question: Question;
  readonly differences: readonly Difference[];
}

interface Sides {
  readonly base: DocumentSource;
  readonly other: DocumentSource;
}

/** Compares the open merge conflicts with the editor's present document, and takes the user's answers. */
export class Questions {
  readonly asked = computed((): readonly OpenQuestion[] =>
    this.list.value.map((question) => ({ question, differences: differencesOf(this.#versions(question)) })),
  );
  /** The two parsed texts of each question, by its id. Their objects share ids with the editor's document. */
  readonly #sides = new Map<string, Sides>();

  constructor(
    private readonly editor: Editor,
    private readonly list: Signal<Question[]>,
    private readonly name: string,
  ) {}

  /** Removes each question once the document has all its left-out changes. Returns a function that stops watching. */
  watch(): () => void {
    return effect(() => {
      const settled = this.asked.value.filter(({ differences }) => differences.length === 0);
      if (settled.length > 0 && !this.editor.gesture.value) this.#replace(settled.map(({ question }) => question));
    });
  }

  /** Applies the left-out change at `index`, or all of them, as one undo step. Returns the reason if it is rejected. */
  take({ question }: OpenQuestion, index?: number): string | undefined {
    const document = combine(this.#versions(question), (each) => each === (index ?? each));
    const rejects = (): boolean => index !== undefined;
    return this.editor.edit('Take the other change', () => document, rejects);
  }

  /** Declines the left-out change at `index`, or all of them. Any remaining changes become a new question. */
  keep({ question, differences }: OpenQuestion, index?: number): void {
    if (index === undefined || differences.length <= 1) {
      this.#replace([question]);
      return;
    }
    const base = this.editor.source.peek();
    const document = combine(this.#versions(question), (each) => each !== index);
    const other = base.with(document, this.#open(question).other);
    const remainder = questionsFor(question.from, base.text, other.text);
    for (const { id } of remainder) this.#sides.set(id, { base, other });
    this.#replace([question], ...remainder);
  }

  #replace(old: readonly Question[], ...added: readonly Question[]): void {
    for (const { id } of old) this.#sides.delete(id);
    this.list.value = [...this.list.peek().filter(({ id }) => !old.some((each) => each.id === id)), ...added];
  }

  #open({ id, kept, other }: Question): Sides {
    if (!this.#sides.has(id)) {
      const base = DocumentSource.open(kept, this.name, this.editor.source.peek());
      this.#sides.set(id, { base, other: DocumentSource.open(other, this.name, base) });
    }
    return this.#sides.get(id)!;
  }

  #versions(question: Question): Versions {
    return versionsOf({ ...this.#open(question), own: this.editor.source.value }, this.editor.state.value);
  }
}
