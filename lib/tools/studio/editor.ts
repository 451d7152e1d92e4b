import { batch, computed, signal } from '@preact/signals';
import type { Diagnostic } from '../../core/index.js';
import type { Compiler } from './document/compiler.js';
import { newConflicts } from './document/conflicts.js';
import { DocumentState } from './document/document-state.js';
import { idsOf, type Item, type Lane } from './document/lane.js';
import { newFaults } from './document/new-faults.js';
import { type Change, Refusal } from './edits/items.js';
import { type Extent, revert, type Transition } from './merge/revert.js';
import { type Fields, idOf } from './text/fields.js';
import type { Source } from './text/source.js';

/** Works out a change from the state that it is made to. It may throw a {@link Refusal}. */
export type Edit = (edition: DocumentState) => Change | Fields;

/** Edits that make one step of undo, as those of a drag do. Each starts from the state before the first. */
export interface Gesture {
  /** Gives why the edit was not made, if it was not. The state is then that of the last one that was. */
  update(edit: Edit, refuses?: (fault: Diagnostic) => boolean): string | undefined;
  finish(): void;
  cancel(): void;
}

/** The document and what is selected in it. */
interface State {
  readonly source: Source;
  readonly selection: ReadonlySet<number>;
  readonly laneId: string | undefined;
}

/** An edit of this page's, with the selection from before it. */
interface Step extends Transition, Omit<State, 'source'> {
  readonly label: string;
}

/** What came of an undo or a redo. */
export interface Travel {
  readonly label: string;
  readonly extent: Extent;
}

/** The document that is being edited, what is selected in it, and the history of this page's own edits. */
export class Editor {
  readonly source;
  readonly edition;
  readonly selection = signal<ReadonlySet<number>>(new Set());
  /** The current lane. With none, the inspector shows the document. */
  readonly laneId = signal<string | undefined>(undefined);
  readonly selected = computed((): readonly Item[] => this.edition.value.itemsWith(this.selection.value));
  readonly lane = computed((): Lane | undefined => this.edition.value.lane(this.laneId.value));
  readonly past = signal<readonly Step[]>([]);
  readonly future = signal<readonly Step[]>([]);
  readonly gesture = signal<Gesture | undefined>(undefined);
  /** How often the document has been changed by another page or by the file. */
  receivedCount = 0;

  constructor(
    source: Source,
    private readonly compiler: Compiler,
  ) {
    this.source = signal(source);
    this.edition = signal(new DocumentState(source.document, compiler));
  }

  /** Makes one edit. Unless `refuses` says otherwise, none is made that would add a fault; it then gives why. */
  edit(label: string, edit: Edit, refuses?: (fault: Diagnostic) => boolean): string | undefined {
    return batch(() => {
      const gesture = this.begin(label);
      try {
        return gesture.update(edit, refuses);
      } finally {
        gesture.finish();
      }
    });
  }

  begin(label: string): Gesture {
    this.gesture.peek()?.finish();
    const before = this.#state();
    const edition = this.edition.peek();
    const end = (): boolean => {
      if (this.gesture.peek() !== gesture) return false;
      this.gesture.value = undefined;
      return true;
    };
    const gesture: Gesture = {
      update: (edit, refuses = () => true) => {
        if (this.gesture.peek() !== gesture) return undefined;
        try {
          const result = edit(edition);
          const change = isChange(result, edition) ? result : { document: result };
          const next = edition.with(change.document);
          const fault = newFaults(edition, next).find(refuses);
          if (fault) return adviceOf(fault);
          const [conflict] = newConflicts(edition, next);
          if (conflict) return conflict.message;
          this.#show(before.source.with(change.document), next, change);
          return undefined;
        } catch (error) {
          if (error instanceof Refusal) return error.message;
          throw error;
        }
      },
      finish: () =>
        batch(() => {
          if (end() && this.source.peek() !== before.source) this.#record(label, before);
        }),
      cancel: () =>
        batch(() => {
          if (end()) this.#restore(before);
        }),
    };
    return (this.gesture.value = gesture);
  }

  /** Changes to another text of the document, as one step. */
  replace(label: string, source: Source): void {
    batch(() => {
      this.gesture.peek()?.finish();
      const before = this.#state();
      this.#restore({ ...before, source });
      this.#record(label, before);
    });
  }

  /** Shows changes that were made elsewhere. They are no step of undo. It must not be called during a gesture. */
  receive(source: Source): void {
    this.receivedCount++;
    batch(() => this.#restore({ ...this.#state(), source }));
  }

  /** Each gives undefined if there is no step. */
  undo(): Travel | undefined {
    return this.#travel(this.past, this.future);
  }

  redo(): Travel | undefined {
    return this.#travel(this.future, this.past);
  }

  /** Compiles the same document again, when a file has loaded or the language has changed. */
  refresh(): void {
    this.edition.value = new DocumentState(this.source.peek().document, this.compiler);
  }

  /** The current lane is by default that of the last item, and none with null. */
  select(items: readonly Item[], lane: Lane | null | undefined = items.at(-1)?.lane ?? this.lane.peek()): void {
    batch(() => {
      this.selection.value = idsOf(items);
      this.laneId.value = lane?.id;
    });
  }

  #state(): State {
    return { source: this.source.peek(), selection: this.selection.peek(), laneId: this.laneId.peek() };
  }

  /** The step that has led from a state to the present one. */
  #stepFrom({ source, selection, laneId }: State, label: string): Step {
    return { label, before: source, after: this.source.peek(), selection, laneId };
  }

  #record(label: string, before: State): void {
    this.past.value = [...this.past.peek(), this.#stepFrom(before, label)];
    this.future.value = [];
  }

  #travel(from: Editor['past'], to: Editor['past']): Travel | undefined {
    return batch(() => {
      this.gesture.peek()?.finish();
      const step = from.peek().at(-1);
      if (!step) return undefined;
      from.value = from.peek().slice(0, -1);
      const present = this.#state();
      const { source, extent } = revert(step, present.source, this.edition.peek());
      if (extent !== 'none') {
        this.#restore({ ...step, source });
        to.value = [...to.peek(), this.#stepFrom(present, step.label)];
      }
      return { label: step.label, extent };
    });
  }

  #restore({ source, selection, laneId }: State): void {
    this.source.value = source;
    this.edition.value = this.edition.peek().with(source.document);
    this.selection.value = selection;
    this.laneId.value = laneId;
  }

  #show(source: Source, edition: DocumentState, { selects, track }: Change): void {
    batch(() => {
      this.source.value = source;
      this.edition.value = edition;
      if (!selects) return;
      const lane = track && edition.lanes.find((each) => each.track === track);
      this.select(edition.itemsWith(new Set(selects.map(idOf))), lane);
    });
  }
}

/** A fault's message without its place and its value in the file, which is not what the user has been looking at. */
function adviceOf({ message, fix = message }: Diagnostic): string {
  return fix
    .replace(' A number has no quotes.', '')
    .replace(/,? in quotes/, '')
    .replace(/ dilation\[\d+\],/, '');
}

/** A document has a version, and a change has none. */
function isChange(result: Change | Fields, edition: DocumentState): result is Change {
  return result !== edition.document && !('version' in result);
}
