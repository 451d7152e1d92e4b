import { type ReadonlySignal, signal } from '@preact/signals';
import type { Editor } from '../editor.js';
import { revert, type Transition } from '../merge/revert.js';
import { isSame } from '../text/fields.js';
import { hasUnsavedWork } from './draft.js';
import type { Confirmed } from './shared-document.js';

/**
 * The last change that came from the file. It is no page's edit, so Undo leaves it. It can still be taken back, since
 * another program may have saved an old copy over the designer's work.
 */
export class FileChange {
  readonly last = signal<Transition | undefined>(undefined);

  constructor(
    private readonly editor: Editor,
    private readonly name: string,
    private readonly say: (message: string) => void,
  ) {}

  /** Reports each such change. It gives a function that stops this. */
  watch(revisions: ReadonlySignal<Confirmed>): () => void {
    let seen = revisions.peek();
    return revisions.subscribe((after) => {
      const before = seen;
      seen = after;
      if (after.base !== before.base) this.last.value = undefined;
      const isNext = after.series === before.series && after.number === before.number + 1;
      if (!after.isFromFile || !isNext || isSame(before.source.document, after.source.document)) return;
      this.last.value = { before: before.source, after: after.source };
      const outcome = hasUnsavedWork(after) ? 'merged with the unsaved work' : 'reloaded';
      this.say(`${this.name} changed on disk, and was ${outcome}.`);
    });
  }

  /** Takes the change out of the document, as an edit of this page's. */
  reject(): void {
    const { editor } = this;
    const { source, extent } = revert(this.last.peek()!, editor.source.peek(), editor.edition.peek());
    this.last.value = undefined;
    if (extent !== 'none') editor.replace('Undo the change on disk', source);
    const rest = extent === 'all' ? '' : ' What has been edited since then stays as it is.';
    this.say(extent === 'none' ? rest.trim() : `The change on disk is undone here. Save to write that.${rest}`);
  }
}
