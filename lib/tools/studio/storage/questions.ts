import { computed, effect, type Signal } from '@preact/signals';
import type { Editor } from '../editor.js';
import { combine, type Difference, differencesOf, type Versions } from '../merge/combine.js';
import { versionsOf } from '../merge/merge.js';
import { Source } from '../text/source.js';
import { type Question, questionOf } from './revision.js';

/** A question, with the things in which the document still differs from its other side. */
export interface Asked {
  readonly question: Question;
  readonly differences: readonly Difference[];
}

interface Sides {
  readonly base: Source;
  readonly other: Source;
}

/** Shows the questions of the shared state against the editor's present document, and takes the answers. */
export class Questions {
  readonly asked = computed((): readonly Asked[] =>
    this.list.value.map((question) => ({ question, differences: differencesOf(this.#versions(question)) })),
  );
  /** By the id of the question. Their objects keep their ids in the editor's document through later edits. */
  readonly #sides = new Map<string, Sides>();

  constructor(
    private readonly editor: Editor,
    private readonly list: Signal<readonly Question[]>,
    private readonly name: string,
  ) {}

  /** Removes each question as soon as the document agrees with its other side. It gives a function that stops this. */
  watch(): () => void {
    return effect(() => {
      const settled = this.asked.value.filter(({ differences }) => differences.length === 0);
      if (settled.length > 0 && !this.editor.gesture.value) this.#replace(settled.map(({ question }) => question));
    });
  }

  /** Takes the other side of one difference, or of all. It is a step of undo, and gives why it was refused, if it was. */
  take({ question, differences }: Asked, index?: number): string | undefined {
    const versions = this.#versions(question);
    const document = combine(versions, index === undefined ? differences.keys() : [index]);
    return this.editor.edit(
      'Take the other change',
      () => document,
      () => index !== undefined,
    );
  }

  /** Keeps the document's side of one difference, or of all. */
  keep({ question, differences }: Asked, index?: number): void {
    const rest = index === undefined ? [] : [...differences.keys()].filter((each) => each !== index);
    if (rest.length === 0) {
      this.#replace([question]);
      return;
    }
    const base = this.editor.source.peek();
    const other = base.with(combine(this.#versions(question), rest), this.#open(question).other);
    const remainder = questionOf(question.from, base.text, other.text);
    this.#sides.set(remainder.id, { base, other });
    this.#replace([question], remainder);
  }

  #replace(old: readonly Question[], ...added: readonly Question[]): void {
    for (const { id } of old) this.#sides.delete(id);
    this.list.value = [...this.list.peek().filter(({ id }) => !old.some((each) => each.id === id)), ...added];
  }

  #open({ id, kept, other }: Question): Sides {
    if (!this.#sides.has(id)) {
      const base = Source.open(kept, this.name, this.editor.source.peek());
      this.#sides.set(id, { base, other: Source.open(other, this.name, base) });
    }
    return this.#sides.get(id)!;
  }

  #versions(question: Question): Versions {
    return versionsOf({ ...this.#open(question), own: this.editor.source.value }, this.editor.edition.value);
  }
}
