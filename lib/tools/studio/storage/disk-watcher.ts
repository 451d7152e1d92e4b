import { signal } from '@preact/signals';
import { isSame } from '../../../compiler/index.js';
import type { DocumentSource } from '../../../formats/index.js';
import type { Editor } from '../editor.js';
import { revert } from '../merge/revert-edit.js';
import { hasUnsavedWork } from './draft-format.js';
import { tryToOpen } from './open-document.js';
import type { RevisionMerger } from './revision-merger.js';
import { fingerprintOf, nextRevision, type Revision, startingFrom } from './revision.js';
import type { Confirmed } from './shared-document.js';
import type { Store } from './file-store.js';

/** A text of the file that cannot be merged with the document. */
export interface FileConflict {
  /** Null if the file has been deleted. */
  readonly text: string | null;
  /** Missing if the text cannot be opened, which `error` then explains. */
  readonly source?: DocumentSource;
  readonly error?: string;
}

/** Follows the changes that other programs make to the document's file. */
export class DiskWatcher {
  readonly conflict = signal<FileConflict | undefined>(undefined);
  /**
   * The last change that came from the file. Undo skips it, because no page made it. The user can still revert it,
   * because another program may have saved an old copy over their work.
   */
  readonly lastChange = signal<readonly [before: DocumentSource, after: DocumentSource] | undefined>(undefined);
  /** With no server, a page knows the file only as it was when the page loaded. Another page may know a later text. */
  #isOutdated = false;

  constructor(
    private readonly editor: Editor,
    private readonly merger: RevisionMerger,
    private readonly store: Store,
    private readonly say: (message: string) => void,
  ) {}

  /** The next revision, with the file's text merged in. Undefined if nothing has changed, or if there is a conflict. */
  follow(latest: Revision, file: string | null): Revision | undefined {
    const { baseText, saves, isFileGone } = latest;
    if (this.#isOutdated || (file === baseText && !isFileGone)) {
      this.#isOutdated = !this.store.writesFile;
      return (this.conflict.value = undefined);
    }
    const fingerprint = fingerprintOf(file);
    if (file === latest.text || fingerprint === latest.base || saves.includes(fingerprint)) {
      this.conflict.value = undefined;
      const later = saves.slice(saves.lastIndexOf(fingerprint) + 1);
      const lastSave = later.length > 0 ? latest.lastSave : undefined;
      return nextRevision(latest, { ...startingFrom(file), saves: later, lastSave });
    }
    const known = this.conflict.peek();
    const opened: FileConflict =
      known?.text === file
        ? known
        : { text: file, ...(file !== null && tryToOpen(file, this.store.name, this.editor.source.peek())) };
    // A draft of version 1 does not hold the text that it started from, so it cannot be merged.
    const isMergeable = opened.source !== undefined && baseText !== undefined;
    this.conflict.value = isMergeable ? undefined : opened;
    if (isMergeable) return this.merger.withFile(latest, file!);
    return file === null && !isFileGone ? nextRevision(latest, { isFileGone: true }) : undefined;
  }

  /** Tells the user if the step from one revision to the next was a change to the file. */
  report(before: Confirmed, after: Confirmed): void {
    if (after.base !== before.base) this.lastChange.value = undefined;
    const isNext = after.series === before.series && after.number === before.number + 1;
    if (!after.isFromFile || !isNext || isSame(before.source.document, after.source.document)) return;
    this.lastChange.value = [before.source, after.source];
    const outcome = hasUnsavedWork(after) ? 'merged with the unsaved work' : 'reloaded';
    this.say(`${this.store.name} changed on disk, and was ${outcome}.`);
  }

  /** Reverts the last change from the file, as an edit of this page. */
  undoLastChange(): void {
    const { editor } = this;
    const { source, extent } = revert(...this.lastChange.peek()!, editor.source.peek(), editor.state.peek());
    this.lastChange.value = undefined;
    if (extent !== 'none') editor.replace('Undo the change on disk', source);
    const rest = extent === 'all' ? '' : ' What has been edited since then stays as it is.';
    this.say(extent === 'none' ? rest.trim() : `The change on disk is undone here. Save to write that.${rest}`);
  }
}
