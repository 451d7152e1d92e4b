import { signal } from '@preact/signals';
import { reasonOf } from '../../../core/index.js';
import type { Editor } from '../editor.js';
import { Source } from '../text/source.js';
import type { Merger } from './merger.js';
import { markOf, nextRevision, type Revision, startingFrom } from './revision.js';
import type { Store } from './store.js';

/** A state of the file that cannot be merged with the document. */
export interface Conflict {
  /** Null if the file has been deleted. */
  readonly text: string | null;
  /** Undefined if it cannot be opened, which `fault` then explains. */
  readonly source: Source | undefined;
  readonly fault: string | undefined;
}

/** Compares the file with the text that the shared state started from. */
export class FileWatch {
  readonly conflict = signal<Conflict | undefined>(undefined);
  /** With no server, a page knows the file only from when it loaded. Another page may know a later one. */
  #isOutdated = false;

  constructor(
    private readonly editor: Editor,
    private readonly merger: Merger,
    private readonly store: Pick<Store, 'name' | 'isDirect'>,
  ) {}

  /** The revision that takes account of the file's text. Undefined if there is nothing to do, or a conflict. */
  follow(latest: Revision, file: string | null): Revision | undefined {
    const { baseText, saves, isFileGone } = latest;
    if (this.#isOutdated || (file === baseText && !isFileGone)) {
      this.#isOutdated = !this.store.isDirect;
      return (this.conflict.value = undefined);
    }
    const mark = markOf(file);
    if (file === latest.text || mark === latest.base || saves.includes(mark)) {
      this.conflict.value = undefined;
      const later = saves.slice(saves.lastIndexOf(mark) + 1);
      const lastSave = later.length > 0 ? latest.lastSave : undefined;
      return nextRevision(latest, { ...startingFrom(file), saves: later, lastSave });
    }
    const known = this.conflict.peek();
    const found = known?.text === file ? known : this.#open(file);
    // A draft of version 1 does not hold the text that it started from, so it cannot be merged.
    const isMergeable = found.source !== undefined && baseText !== undefined;
    this.conflict.value = isMergeable ? undefined : found;
    if (isMergeable) return this.merger.withFile(latest, file!);
    return file === null && !isFileGone ? nextRevision(latest, { isFileGone: true }) : undefined;
  }

  #open(text: string | null): Conflict {
    try {
      const source = text === null ? undefined : Source.open(text, this.store.name, this.editor.source.peek());
      return { text, source, fault: undefined };
    } catch (error) {
      return { text, source: undefined, fault: reasonOf(error) };
    }
  }
}
