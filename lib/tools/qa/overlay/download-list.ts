import { button, make } from './dom.js';

/** Files are held in memory, so only this many entries are kept that are downloaded or automatic. */
const SPARE_ENTRIES_KEPT = 5;

export interface EntryOptions {
  /** Whether the overlay made the files unasked. Such files may be dropped before they are downloaded. */
  readonly isAutomatic?: boolean;
  /** Whether the caption tells of a failure. */
  readonly isFailure?: boolean;
}

interface Entry {
  readonly element: HTMLElement;
  readonly links: readonly HTMLAnchorElement[];
  /** The links whose files the tester has asked for and not yet downloaded. */
  readonly unsaved: Set<HTMLAnchorElement>;
}

/** The files that the overlay has made, as links to download them by. The newest come first. */
export class DownloadList {
  readonly element = make('section', { id: 'files' });
  #entries: Entry[] = [];

  /** `onChange` is called whenever `hasUnsavedFiles` may have changed. */
  constructor(private readonly onChange: () => void) {}

  get hasUnsavedFiles(): boolean {
    return this.#entries.some(({ unsaved }) => unsaved.size > 0);
  }

  /** Adds an entry, and returns the link of each file. */
  add(caption: string, files: readonly File[], { isAutomatic, isFailure }: EntryOptions = {}): HTMLAnchorElement[] {
    const links = files.map((file) => make('a', { href: URL.createObjectURL(file), download: file.name }, file.name));
    const discard = button('Discard', 'Delete these files from the list', () => this.#remove(entry));
    const element = make(
      'div',
      {},
      make('p', { className: isFailure ? 'bad' : '' }, caption),
      make('div', { className: 'row' }, ...links, discard),
    );
    const entry: Entry = { element, links, unsaved: new Set(isAutomatic ? [] : links) };
    for (const link of links) link.addEventListener('click', () => this.#noteDownload(entry, link));
    this.element.prepend(element);
    this.#entries.unshift(entry);
    const spare = this.#entries.filter(({ unsaved }) => unsaved.size === 0);
    for (const old of spare.slice(SPARE_ENTRIES_KEPT)) this.#remove(old);
    this.onChange();
    return links;
  }

  #noteDownload({ unsaved }: Entry, link: HTMLAnchorElement): void {
    unsaved.delete(link);
    link.title = 'Downloaded';
    link.style.opacity = '0.6';
    this.onChange();
  }

  #remove(entry: Entry): void {
    for (const { href } of entry.links) URL.revokeObjectURL(href);
    entry.element.remove();
    this.#entries = this.#entries.filter((other) => other !== entry);
    this.onChange();
  }
}
