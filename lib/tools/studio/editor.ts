import { batch, computed, signal } from '@preact/signals';
import { type Fields, idOf, isSameInAnyOrder } from '../../compiler/index.js';
import type { Diagnostic } from '../../core/index.js';
import type { DocumentSource } from '../../formats/index.js';
import type { Compiler } from './document/incremental-compiler.js';
import { DocumentState } from './document/document-state.js';
import { idsOf, type Item, type Lane } from './document/lane.js';
import { blockingConflict, newErrors } from './document/new-diagnostics.js';
import { type Change, reasonForRejection } from './edits/basic-edits.js';
import { type Extent, revert } from './merge/revert-edit.js';

/** Works out a change to a state of the document. It may throw an `EditError`. */
export type Edit = (state: DocumentState) => Change | Fields;

/** Decides whether a new error stops an edit. By default, every new error does. */
export type Rejects = (error: Diagnostic) => boolean;

/** A series of edits that makes one undo step, such as a drag. Each edit starts from the state before the first. */
export interface Gesture {
  /** Returns the reason if the edit is rejected. The result of the last accepted edit then stays. */
  update(edit: Edit, rejects?: Rejects): string | undefined;
  finish(): void;
  cancel(): void;
}

/** What an undo restores. */
interface Snapshot {
  readonly source: DocumentSource;
  readonly selection: ReadonlySet<number>;
  readonly laneId: string | undefined;
}

interface UndoStep {
  readonly label: string;
  readonly before: Snapshot;
  readonly after: DocumentSource;
}

type UndoResult = { readonly label: string; readonly extent: Extent } | undefined;

/** The document that is being edited, its selection, and the undo history of this page's own edits. */
export class Editor {
  readonly source;
  readonly state;
  readonly selection = signal<ReadonlySet<number>>(new Set());
  /** The current lane. With none, the inspector shows the document. */
  readonly laneId = signal<string | undefined>(undefined);
  readonly selected = computed((): readonly Item[] => this.state.value.itemsWith(this.selection.value));
  readonly lane = computed((): Lane | undefined => this.state.value.lane(this.laneId.value));
  readonly past = signal<readonly UndoStep[]>([]);
  readonly future = signal<readonly UndoStep[]>([]);
  readonly gesture = signal<Gesture | undefined>(undefined);
  /** How often the document has been changed by another page or by the file. */
  receivedCount = 0;

  constructor(
    source: DocumentSource,
    private readonly compiler: Compiler,
  ) {
    this.source = signal(source);
    this.state = signal(new DocumentState(source.document, compiler));
  }

  /** Makes one edit. Returns the reason if the edit is rejected. */
  edit(label: string, edit: Edit, rejects?: Rejects): string | undefined {
    return batch(() => {
      const gesture = this.begin(label);
      try {
        return gesture.update(edit, rejects);
      } finally {
        gesture.finish();
      }
    });
  }

  begin(label: string): Gesture {
    this.gesture.peek()?.finish();
    const [before, state] = [this.#snapshot(), this.state.peek()];
    const end = (isKept: boolean): void =>
      batch(() => {
        if (this.gesture.peek() !== gesture) return;
        this.gesture.value = undefined;
        if (!isKept) this.#restore(before);
        else if (this.source.peek() !== before.source) this.#record(label, before);
      });
    const gesture: Gesture = {
      update: (edit, rejects = () => true) =>
        this.gesture.peek() === gesture ? this.#apply(edit, before.source, state, rejects) : undefined,
      finish: () => end(true),
      cancel: () => end(false),
    };
    return (this.gesture.value = gesture);
  }

  /** Replaces the whole text of the document, as one undo step. */
  replace(label: string, source: DocumentSource): void {
    batch(() => {
      this.gesture.peek()?.finish();
      this.#record(label, this.#snapshot(), source);
      this.#restore({ ...this.#snapshot(), source });
    });
  }

  /** Shows changes from another page or from the file, with no undo step. It must not be called during a gesture. */
  receive(source: DocumentSource): void {
    this.receivedCount++;
    batch(() => this.#restore({ ...this.#snapshot(), source }));
  }

  /** Returns undefined if there is no step to undo. */
  undo(): UndoResult {
    return batch(() => this.#revertStep(this.past, this.future));
  }

  redo(): UndoResult {
    return batch(() => this.#revertStep(this.future, this.past));
  }

  /** Compiles the same document again, when a file has loaded or the language has changed. */
  refresh(): void {
    this.state.value = new DocumentState(this.source.peek().document, this.compiler);
  }

  /** `lane` becomes the current lane. By default it is the lane of the last item, and null means none. */
  select(items: readonly Item[], lane: Lane | null | undefined = items.at(-1)?.lane ?? this.lane.peek()): void {
    batch(() => {
      this.selection.value = idsOf(items);
      this.laneId.value = lane?.id;
    });
  }

  #apply(edit: Edit, source: DocumentSource, state: DocumentState, rejects: Rejects): string | undefined {
    try {
      const { document, selects, track } = changeMadeBy(edit, state);
      const next = state.with(document);
      const error = newErrors(state, next).find(rejects) ?? blockingConflict(state, next);
      // Prefer `fix`. The `message` also quotes the path and the value in the file, which the user does not see.
      if (error) return error.fix ?? error.message;
      batch(() => {
        this.source.value = source.with(document);
        this.state.value = next;
        const lane = track && next.lanes.find((each) => each.track === track);
        if (selects) this.select(next.itemsWith(new Set(selects.map(idOf))), lane);
      });
      return undefined;
    } catch (error) {
      return reasonForRejection(error);
    }
  }

  #snapshot(): Snapshot {
    return { source: this.source.peek(), selection: this.selection.peek(), laneId: this.laneId.peek() };
  }

  #record(label: string, before: Snapshot, after = this.source.peek()): void {
    this.past.value = [...this.past.peek(), { label, before, after }];
    this.future.value = [];
  }

  /** Reverts the last step on the stack `from`, and pushes the opposite step onto the stack `to`. */
  #revertStep(from: Editor['past'], to: Editor['past']): UndoResult {
    this.gesture.peek()?.finish();
    const step = from.peek().at(-1);
    if (!step) return undefined;
    from.value = from.peek().slice(0, -1);
    const { label, before, after } = step;
    const present = this.#snapshot();
    const { source, extent } = revert(before.source, after, present.source, this.state.peek());
    if (extent !== 'none') {
      this.#restore({ ...before, source });
      to.value = [...to.peek(), { label, before: present, after: source }];
    }
    return { label, extent };
  }

  #restore({ source, selection, laneId }: Snapshot): void {
    this.source.value = source;
    this.state.value = this.state.peek().with(source.document);
    this.selection.value = selection;
    this.laneId.value = laneId;
  }
}

function changeMadeBy(edit: Edit, state: DocumentState): Change {
  const result = edit(state);
  // A document has a `version`, and a `Change` has none.
  const change = 'version' in result ? { document: result } : (result as Change);
  // An equal copy of the document would make an undo step that undoes nothing.
  const isCopy = change.document !== state.document && isSameInAnyOrder(change.document, state.document);
  return isCopy ? { document: state.document } : change;
}
